#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { messageOf, UserError } from '../errors.js';
import { packageVersion } from '../package.js';
import { printable } from '../printable.js';
import { addCalibrateCommand } from './calibrate.js';
import { addDoctorCommand } from './doctor.js';
import { addFlashCommand } from './flash.js';
import { addInitCommand } from './init.js';
import { guardConsole } from './lines.js';
import { addPathCommand } from './path.js';
import { addReplayCommand } from './replay.js';
import { addRunCommand } from './run.js';
import { addServiceCommand } from './service.js';
import { addSimCommand } from './sim.js';
import { addTuneCommand } from './tune.js';

guardConsole();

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
addTuneCommand(program);
addServiceCommand(program);
addPathCommand(program);
addReplayCommand(program);

function explain(error: unknown): number {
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

// A running craft has sent its stop pulse before this is called: see runtime/process-guard.ts.
process.on('uncaughtException', (error) => process.exit(explain(error)));
// A reader that has seen enough, such as `head`, is no failure.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = explain(error);
}
