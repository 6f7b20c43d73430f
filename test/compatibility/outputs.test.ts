import { cpSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BOOTLOADER_DIR } from '../../src/sim/board/bootloader.js';
import { CLI, scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { RELEASES } from './releases.js';
import { firstJsonLine, lostFields } from './samples.js';

const testFlashing = testNeeding('avrdude', 'socat', BOOTLOADER_DIR);

describe.each(RELEASES)('the JSON outputs of $version', (release) => {
  for (const [call, fields] of Object.entries(release.json('outputs.json'))) {
    (call.startsWith('flash') ? testFlashing : test)(`${call} has every field`, async () => {
      const copy = scratchDir();
      cpSync(release.path(), copy, { recursive: true });
      expect(lostFields(fields, await firstJsonLine(CLI, call.split(' '), copy))).toEqual([]);
    });
  }
});
