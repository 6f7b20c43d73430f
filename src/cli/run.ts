import type { Command } from 'commander';
import { addCockpitFlags, addLogFlags, RIG_HELP, DRIVERS_FLAG, JOYSTICK_FLAG, PORT_FLAG } from './flags.js';
import type { DriveFlags } from './drive.js';

/** The flags of every command that drives a real board with the controller. */
export const addRunFlags = (command: Command): Command =>
  addLogFlags(
    addCockpitFlags(
      command
        .option(...DRIVERS_FLAG)
        .option(...PORT_FLAG)
        .option(...JOYSTICK_FLAG)
        .option(
          '--allow-stock-firmata',
          'dangerous: accept StandardFirmata, which cannot stop the craft if this computer crashes',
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
      'a JavaScript or TypeScript file whose function drives the craft in follow mode',
    )
    .option('--json', 'print the status as JSON, ten times a second and at every change');
  addRunFlags(command).action(run);
}

async function run(flags: DriveFlags): Promise<void> {
  const { drive } = await import('./drive.js');
  await drive(flags);
}
