import { expect, test } from 'vitest';
import { rigWith } from '../support/rigs.js';
import { simulateSetup } from './simulate-setup.js';

const NO_SENSORS = { 'imu.type': 'none', 'tracker.type': 'none' };

function withEscs(neutralUs, deadbandUs, { both = NO_SENSORS, ...options } = {}) {
  const trueRig = rigWith({
    ...both,
    'thrusters.neutral_us': neutralUs,
    'thrusters.deadband_us': deadbandUs,
  });
  return simulateSetup({ rig: rigWith(both), trueRig, ...options });
}

test.each([
  ['BLHeli_S with a clock 1% out', 1473, 20, {}],
  ['SimonK with a clock 1% out', 1445, 50, { 'thrusters.left.reversed': true }],
])('the neutral of %s is found, though the person is slow', async (_, neutralUs, deadbandUs, wiring) => {
  const workbench = withEscs(neutralUs, deadbandUs, { both: { ...NO_SENSORS, ...wiring } });
  const pulses = workbench.pins.record(9, 10);
  const { escs } = (await workbench.calibrate(['neutral'])).rig.hardware;
  expect(Math.abs(escs.stopUs - neutralUs)).toBeLessThanOrEqual(1);
  expect(Math.abs(escs.deadbandUs - deadbandUs)).toBeLessThanOrEqual(1);
  expect(pulses.filter(({ widthUs }) => Math.abs(widthUs - 1500) > 141)).toEqual([]);
});

test('the thrusters are then tested from the new neutral, at which their ESCs arm', async () => {
  const workbench = withEscs(1530, 20, { both: { 'tracker.type': 'none' } });
  await workbench.calibrate(['neutral', 'thrusters']);
  expect(workbench.person.heard).toContain('Both thrusters are on the correct side and push forwards.');
  expect(workbench.world.truth().escsNeutral).toBe(true);
});

test('motors that never turn change nothing', async () => {
  const workbench = withEscs(1500, 25);
  workbench.world.powerEscs(false);
  await expect(workbench.calibrate(['neutral'])).rejects.toThrow('ESCs have power');
});

test('keys that bounce are not taken for the edges', async () => {
  const workbench = withEscs(1500, 25, { cooperates: false });
  workbench.person.onTask = () =>
    [0.5, 0.6].forEach((atS) => workbench.clock.after(atS, workbench.person.pressKey));
  await expect(workbench.calibrate(['neutral'])).rejects.toThrow('do not agree');
});

test('a key that was not asked for stops the motors, and none turns with its propeller on', async () => {
  const workbench = withEscs(1500, 25);
  workbench.clock.after(6, workbench.person.pressKey);
  await expect(workbench.calibrate(['neutral'])).rejects.toThrow('Stopped because a key was pressed');
  const unsafe = withEscs(1500, 25, { answers: { '--propellers-off': false } });
  await expect(unsafe.calibrate(['neutral'])).rejects.toThrow('No motor was turned');
});
