import type { Command } from 'commander';
import { wholeNumber } from './whole-number.js';
import type { TuneFlags } from './tune-steps.js';
import { addRunFlags } from './run.js';
import { RIG_HELP } from './flags.js';

export function addTuneCommand(program: Command): void {
  const command = program
    .command('tune')
    .description(
      "Measure the craft's thrust, drag and delays, from a minute of automatic driving or from a log.",
    )
    .argument('[log]', 'tune from this log, without moving the craft')
    .option('--rig <rig>', RIG_HELP)
    .option('--run-thrusters', 'confirm that everyone is clear, and start driving without asking')
    .option('--write', 'update the rig file without asking')
    .option('--no-write', 'show the values, but do not save them')
    .option('--out <file>', 'write the tuned rig to this new file, and leave the old one unchanged')
    .option('--json', 'print the values as JSON')
    .option('--sim', 'practise on a simulated craft')
    .option('--seed <number>', 'with --sim: the same seed gives the same craft', wholeNumber(0), 1);
  addRunFlags(command).action(async (log: string | undefined, flags: TuneFlags) => {
    const { runTune } = await import('./tune-steps.js');
    await runTune(log, flags);
  });
}
