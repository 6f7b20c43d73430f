#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { messageOf, UserError } from '../errors.js';
import { packageVersion } from '../package.js';
import { register as calibrate } from './calibrate.js';
import { register as doctor } from './doctor.js';
import { register as flash } from './flash.js';
import { register as init } from './init.js';
import { register as path } from './path.js';
import { register as replay } from './replay.js';
import { register as run } from './run.js';
import { register as service } from './service.js';
import { register as sim } from './sim.js';
import { register as tune } from './tune.js';

const program = new Command('twinhelm')
  .description('Drive, simulate and set up a twin-thruster craft.')
  .version(packageVersion())
  .showHelpAfterError('Add --help to see what this command takes.')
  .exitOverride();
for (const register of [sim, run, init, flash, doctor, calibrate, tune, service, path, replay])
  register(program);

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
