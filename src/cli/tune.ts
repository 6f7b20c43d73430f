import type { Command } from 'commander';
import { wholeNumber } from './whole-number.js';
import type { TuneFlags } from './tune-steps.js';
import { addRunFlags } from './run.js';
import { RIG_HELP } from './flags.js';

export function addTuneCommand(program: Command): void {
  const command = program
    .command('tune')
    .description("Find the craft's true figures, from a minute of manoeuvres or from a log.")
    .argument('[log]', 'fit this recording, and move nothing')
    .option('--rig <rig>', RIG_HELP)
    .option('--run-thrusters', 'everyone is clear: start the manoeuvres without asking')
    .option('--write', 'update the rig file without asking')
    .option('--no-write', 'only show the figures')
    .option('--out <file>', 'write the tuned rig to this new file, and leave the old one')
    .option('--json', 'print the figures as JSON')
    .option('--sim', 'practise on a simulated craft')
    .option('--seed <number>', 'with --sim: the same seed gives the same craft', wholeNumber(0), 1);
  addRunFlags(command).action(async (log: string | undefined, flags: TuneFlags) => {
    const { runTune } = await import('./tune-steps.js');
    await runTune(log, flags);
  });
}
