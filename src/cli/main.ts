#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { messageOf, UserError } from '../errors.js';
import { packageVersion } from '../package.js';

const program = new Command('twinhelm')
  .description('Drive, simulate and set up a twin-thruster craft.')
  .version(packageVersion())
  .showHelpAfterError('Add --help to see what this command takes.')
  .exitOverride();

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(messageOf(error));
    process.exitCode = error instanceof UserError ? error.exitStatus : 1;
  }
}
