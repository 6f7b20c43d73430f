import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadRig } from '../../src/config/rig.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';

function ownRig() {
  const path = join(scratchDir(), 'mine.toml');
  writeFileSync(path, loadRig('boat').text);
  return path;
}

test('sim tune shows the procedure, and its log tunes a rig file only on the word', async () => {
  const rig = ownRig();
  const log = join(scratchDir(), 'tune.mcap');
  const sim = await inProcess(['sim', 'tune', '--headless', '--json', '--record', log]);
  const { passed, tuning } = JSON.parse(sim.stdout);
  expect(passed).toBe(true);
  const { truth } = tuning.figures.find(({ name }) => name === 'thrustPerMass');

  const shown = await inProcess(['tune', log, '--rig', rig]);
  expect(shown.stderr).toMatch(/Thrust per mass \(m\/s²\) +1\.60 +\d\.\d\d ± 0\.\d\d/);
  expect(readFileSync(rig, 'utf8')).toBe(loadRig('boat').text);

  const saved = await inProcess(['tune', log, '--rig', rig, '--write', '--json']);
  expect(JSON.parse(saved.stdout).written).toBe(rig);
  const { control, text } = loadRig(rig);
  expect(control.thrusters.maxForwardN / control.craft.massKg / truth).toBeCloseTo(1, 1);
  expect(text).toContain('# how long the thrust takes to respond');
}, 120_000);

test('tune --sim writes a tuned copy of a preset', async () => {
  const out = join(scratchDir(), 'tuned.toml');
  const { status, stdout } = await inProcess(['tune', '--sim', '--rig', 'air-table', '--out', out, '--json']);
  expect(status).toBe(0);
  expect(JSON.parse(stdout).figures.find(({ name }) => name === 'surgeDrag').found).toBe(false);
  expect(Math.abs(loadRig(out).control.thrusters.balance)).toBeCloseTo(0.025, 2);
  expect(loadRig(out).control.craft.surgeDrag.linear).toBe(0.005);
}, 60_000);

test.each([
  ['no word to move', () => ['--rig', 'boat'], /--run-thrusters/],
  ['a preset to write', () => ['--rig', 'boat', '--write', '--run-thrusters'], /--out FILE/],
  ['a file that exists', () => ['--rig', 'boat', '--sim', '--out', ownRig()], /exists already/],
  ['one name for two files', () => ['--rig', 'boat', '--out', 'both', '--record', './both'], /same file/],
  ['a file that is no log', () => [ownRig()], /\.mcap/],
])('tune refuses %s, before anything moves', async (_name, args, message) => {
  const logs = join(scratchDir(), 'logs');
  const { status, stderr } = await inProcess(['tune', ...args(), '--log-dir', logs]);
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
  expect(existsSync(logs)).toBe(false);
});
