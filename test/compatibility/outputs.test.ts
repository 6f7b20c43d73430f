import { cpSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BOOTLOADER_DIR } from '../../src/sim/board/bootloader.js';
import { CLI, scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { testNeeding } from '../support/programs.js';
import { RELEASES } from './releases.js';
import { firstJsonLine, lostFields } from './samples.js';

const testFlashing = testNeeding('avrdude', 'socat', BOOTLOADER_DIR);

async function outputOf(args, cwd) {
  // It ends only on a signal, so it needs a process of its own.
  if (args[0] === 'run') return firstJsonLine(CLI, args, cwd);
  const { stdout, stderr } = await inProcess(args, { cwd });
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout.split('\n')[0]);
}

describe.each(RELEASES)('the JSON outputs of $version', (release) => {
  for (const [call, fields] of Object.entries(release.json('outputs.json'))) {
    (call.startsWith('flash') ? testFlashing : test)(`${call} has every field`, async () => {
      const copy = scratchDir();
      cpSync(release.path(), copy, { recursive: true });
      expect(lostFields(fields, await outputOf(call.split(' '), copy))).toEqual([]);
    });
  }
});
