import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { checkPlotPath } from '../../src/cli/sim/compare/plot.js';
import { behaviourFile, example } from '../support/behaviour.js';
import { scratchDir, twinhelm } from '../support/cli.js';

const short = () =>
  behaviourFile(
    'duration_s = 12\nmarker = [{ range = [3, 4] }]\nstep = [{ mode = "follow" }]\n' +
      'check = [{ name = "<b>near</b>", measure = "final-range", at_most = 2 }]',
    'short.toml',
  );

test('runs two behaviours on the same seeds, and keeps their names as text', async () => {
  const idle = behaviourFile('module.exports = () => null;', '<script>&"\x1b.cjs');
  const plot = join(scratchDir(), 'plot.svg');
  const both = ['--behaviour', example('chase.ts'), '--compare', idle];
  const { status, stdout } = await twinhelm(['sim', short(), ...both, '--runs', '2', '--plot', plot]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/runs passed +2 of 2 +0 of 2/);
  expect(stdout).toMatch(/<b>near<\/b> \(m\) +1\.\d.* 3\.\d.* 0 \/ 2 +at most 2/);
  expect(stdout).not.toContain('\x1b');

  const tags = new Set();
  const parser = new SaxesParser();
  parser.on('opentag', ({ name }) => tags.add(name));
  parser.write(readFileSync(plot, 'utf8')).close();
  expect([...tags].sort()).toEqual(['circle', 'g', 'path', 'polyline', 'rect', 'svg', 'text']);
  expect(() => checkPlotPath(plot)).not.toThrow();
});

test('runs two rigs, with a line of JSON for each run', async () => {
  const { stdout } = await twinhelm([
    'sim',
    short(),
    '--compare',
    'hovercraft',
    '--runs',
    '2',
    '--seed',
    '5',
    '--json',
  ]);
  const lines = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.map(({ side, rig, seed }) => `${side} ${rig} ${seed}`)).toEqual([
    'A boat 5',
    'B hovercraft 5',
    'A boat 6',
    'B hovercraft 6',
  ]);
});

test('will not write its plot over a file of another kind', async () => {
  const { status, stderr } = await twinhelm(['sim', '--compare', 'hovercraft', '--plot', short()]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/must end in \.svg/)]);
});

test('will not write its plot over a drawing, and finds a missing folder before it runs', async () => {
  const art = '<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"/>';
  const drawing = behaviourFile(art, 'art.svg');
  const { status, stderr } = await twinhelm(['sim', short(), '--compare', 'hovercraft', '--plot', drawing]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/would overwrite/)]);
  expect(readFileSync(drawing, 'utf8')).toBe(art);
  expect(() => checkPlotPath(join(scratchDir(), 'none', 'plot.svg'))).toThrow('folder does not exist');
});
