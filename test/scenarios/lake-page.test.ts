import { appendFileSync, copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { inProcess } from '../support/in-process.js';

const PAGE = readFileSync('docs/lake.md', 'utf8');
const NEED_HARDWARE = ['doctor', 'calibrate', 'run'];

test('the day at the lake can be rehearsed as its page says', { timeout: 180_000 }, async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'twinhelm-lake-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  copyFileSync('examples/lake.kml', join(cwd, 'lake.kml'));

  for (const [, language, block] of PAGE.matchAll(/```(\w+)\n(.*?)```/gs)) {
    if (language === 'toml') appendFileSync(join(cwd, 'rig.toml'), `\n${block}`);
    for (const [, command] of block.matchAll(/^twinhelm ([^#\n]+)/gm)) {
      const args = command.trim().split(' ');
      if (NEED_HARDWARE.includes(args[0])) continue;
      const { status, stdout, stderr } = await inProcess(args[0] === 'init' ? [...args, '--yes'] : args, {
        cwd,
      });
      expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
    }
  }

  // The route's far end is at 51.50625 north, and its start at 51.506.
  const track = readFileSync(join(cwd, 'track.gpx'), 'utf8');
  const latitudes = [...track.matchAll(/lat="([\d.]+)"/g)].map(([, degrees]) => Number(degrees));
  expect(Math.max(...latitudes)).toBeCloseTo(51.50625, 4);
  expect(latitudes.at(-1)).toBeCloseTo(latitudes[0], 4);
});
