import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { addCockpitFlags, addLogFlags, RIG_HELP, DRIVERS_FLAG } from './flags.js';
import type { RunFlags } from './open-run.js';

/** The flags of every command that drives a real board with the controller. */
export const addRunFlags = (command: Command): Command =>
  addLogFlags(
    addCockpitFlags(
      command
        .option(...DRIVERS_FLAG)
        .option('--port <path>', "the board's serial port, in place of the rig file's")
        .option('--joystick <path>', 'a joydev node or a FIFO (default: the first gamepad)')
        .option(
          '--allow-stock-firmata',
          'accept StandardFirmata, which cannot stop the craft if this computer dies',
        ),
    ),
  );

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('Drive a real craft.')
    .requiredOption('--rig <rig>', RIG_HELP)
    .option('--path <file>', 'waypoints for the path mode')
    .option('--mission <file>', 'a route for the mission mode')
    .option(
      '--behaviour <file>',
      'your own function, in JavaScript or TypeScript, to drive in place of follow',
    )
    .option('--json', 'print the status as JSON, ten times a second and at every change');
  addRunFlags(command).action(run);
}

async function run(flags: RunFlags & { rig: string; json?: boolean }): Promise<void> {
  // V8 would grow its nursery to 32 MB, which a Pi Zero can ill spare and a tick's garbage does not need.
  setFlagsFromString('--semi-space-growth-factor=1');
  const { loadRigAndDrivers } = await import('../run/load-drivers.js');
  const { standoffWarning } = await import('../control/model/stopping.js');
  const { linePrinter } = await import('./lines.js');
  const { openRun } = await import('./open-run.js');
  const { printChanges, printJsonStatus } = await import('./status-lines.js');

  const { rig, drivers } = await loadRigAndDrivers(flags.rig, flags.drivers);
  const { craft, say, ended } = await openRun(rig, drivers, flags);
  const warning = standoffWarning(craft.rig.control);
  if (warning) say(`warning: ${warning}`);
  printChanges(craft, say);
  if (flags.json) printJsonStatus(craft, linePrinter(process.stdout));
  await ended;
}
