#!/usr/bin/env node
import { guardConsole } from './lines.js';
import { explain, runCommand } from './program.js';

guardConsole();

// A running craft has sent its stop pulse before this is called: see runtime/process-guard.ts.
process.on('uncaughtException', (error) => process.exit(explain(error)));
// A reader that has seen enough, such as `head`, is no failure.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

await runCommand(process.argv.slice(2));
