import { join } from 'node:path';
import { expect, test } from 'vitest';
import { miswired, SimulatedSetup } from '../../src/cli/simulated-setup.js';
import { loadRig, parseRig } from '../../src/config/rig.js';
import { doctor } from '../../src/setup/doctor/doctor.js';
import { composeRig } from '../../src/setup/init.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { rigWith } from '../support/rigs.js';
import { scriptedPerson, simulateSetup } from './simulate-setup.js';

test.each([
  ['fixed-camera', /servo/i],
  ['desk-turret', /ESC|thruster signal/],
  ['small-table', /D255/],
])('init offers the %s, on any board', async (craft, absent) => {
  const preset = loadRig(craft);
  for (const board of ['uno', 'mega']) {
    const person = scriptedPerson({ '--craft': craft, '--board': board });
    const { control, scenario, text } = parseRig(await composeRig(craft, person, { list: () => [] }));
    const { hasTurret, hasThrusters, hasImu, follow } = preset.control;
    expect(control).toMatchObject({ hasTurret, hasThrusters, hasImu, follow });
    expect(scenario).toBe(preset.scenario);
    expect(text).not.toMatch(absent);
  }
});

test.each([
  [['init', 'rig.toml', '--craft', 'desk-turret', '--yes', '--mass-kg', '2'], /no use for --mass-kg/],
  [['init', 'rig.toml', '--craft', 'desk-turret', '--yes', '--fence-m', '5'], /no use for --fence-m/],
  [['calibrate', 'thrusters', '--sim', '--rig', 'desk-turret'], /has no thrusters/],
  [['calibrate', 'servos', '--sim', '--rig', 'fixed-camera'], /has no turret/],
  [['tune', '--sim', '--rig', 'desk-turret'], /hull and its thrusters/],
])('%j is refused', async (args, reason) => {
  const { status, stderr } = await inProcess(args, { cwd: scratchDir() });
  expect([status, stderr]).toEqual([2, expect.stringMatching(reason)]);
});

test('doctor accepts StandardFirmata on a desk', async () => {
  const rig = loadRig('desk-turret');
  const simulated = new SimulatedSetup({ rig, board: 'stock' });
  const { passed, checks } = await simulated.finish(doctor(rig, simulated.workbench.host));
  expect(passed).toBe(true);
  expect(checks.find(({ name }) => name === 'firmware').detail).toMatch(/StandardFirmata/);
});

test("a desk's servo is calibrated", async () => {
  const rig = loadRig('desk-turret');
  const { changes } = await simulateSetup({ rig, trueRig: miswired(rig) }).calibrate(['servos']);
  expect(changes).toEqual({ 'turret.pan.reversed': true });
});

test('the view of a fixed camera that looks upward is measured', async () => {
  const rig = rigWith({ 'tracker.tilt_deg': 25 }, 'fixed-camera');
  const trueRig = rigWith({ 'tracker.tilt_deg': 25, 'tracker.horizontal_fov_deg': 80 }, 'fixed-camera');
  const { changes } = await simulateSetup({ rig, trueRig }).calibrate(['camera']);
  expect(Math.abs(changes['tracker.horizontal_fov_deg'] - 80)).toBeLessThan(2);
});

test("a scenario that the rig file names is found from the rig file's folder", () => {
  const { text } = rigWith({ 'sim.scenario': 'pool.toml' });
  expect(parseRig(text, '/boats/rig.toml').scenario).toBe(join('/boats', 'pool.toml'));
});
