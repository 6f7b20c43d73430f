import { Command, CommanderError } from 'commander';
import { messageOf, UserError } from '../errors.js';
import { packageVersion } from '../package.js';
import { printable } from '../printable.js';
import { addCalibrateCommand } from './calibrate.js';
import { addCameraCommand } from './camera.js';
import { addDoctorCommand } from './doctor.js';
import { addFlashCommand } from './flash.js';
import { addInitCommand } from './init.js';
import { addMarkerCommand } from './marker.js';
import { addMissionCommand } from './mission.js';
import { addPathCommand } from './path.js';
import { addReplayCommand } from './replay.js';
import { addRunCommand } from './run.js';
import { addServiceCommand } from './service.js';
import { addSimCommand } from './sim.js';
import { addTuneCommand } from './tune.js';

function buildProgram(): Command {
  const program = new Command('twinhelm')
    .description('Drive, simulate and set up a twin-thruster craft.')
    .version(packageVersion())
    .showHelpAfterError('Add --help to see what this command takes.')
    .configureOutput({ outputError: (text, write) => write(printable(text)) })
    .exitOverride();
  addSimCommand(program);
  addRunCommand(program);
  addInitCommand(program);
  addFlashCommand(program);
  addDoctorCommand(program);
  addCalibrateCommand(program);
  addMarkerCommand(program);
  addCameraCommand(program);
  addTuneCommand(program);
  addServiceCommand(program);
  addMissionCommand(program);
  addPathCommand(program);
  addReplayCommand(program);
  return program;
}

/** Tells the user what went wrong, and gives the exit status. */
export function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof UserError) {
    console.error(error.message);
    return error.exitStatus;
  }
  console.error(
    process.env.TWINHELM_DEBUG
      ? error
      : `twinhelm failed unexpectedly: ${messageOf(error)}\nSet TWINHELM_DEBUG=1 to see where, and please report it.`,
  );
  return 1;
}

/** Runs one command line. Its outcome is left in `process.exitCode`. */
export async function runCommand(args: readonly string[]): Promise<void> {
  try {
    await buildProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    process.exitCode = explain(error);
  }
}
