import { expect, onTestFinished, test } from 'vitest';
import { toDeg } from '../../../src/control/math/scalar.js';
import { launchOnWorkbench } from '../../../src/sim/launch.js';
import { parseScenario } from '../../../src/sim/scenario/load.js';
import { rigWith } from '../../support/rigs.js';

const AHEAD_AND_LEFT = `
distances = "standoffs"
duration_s = 60
craft = { differs_by = 0 }
marker = [{ range = 3, bearing_deg = 50 }]
step = [{ mode = "follow" }]`;

/** Homes until the craft is at its standoff, and gives the most that the true craft did on the way. */
function arrive(preset, keys) {
  const rig = rigWith(keys, preset);
  const { standoffM } = rig.control.follow;
  const sim = launchOnWorkbench({ rig, scenario: parseScenario(AHEAD_AND_LEFT) });
  onTestFinished(() => sim.close());
  const most = { speedMps: 0, turnDps: 0 };
  const isThere = ({ rangeM, speedMps, yawRateRadps }) => {
    most.speedMps = Math.max(most.speedMps, speedMps);
    most.turnDps = Math.max(most.turnDps, Math.abs(toDeg(yawRateRadps)));
    return Math.abs(rangeM / standoffM - 1) < 0.1;
  };
  sim.until('at the standoff', isThere, { withinS: 40, forS: 2 });
  return most;
}

test('speed_mps is the speed of the approach', () => {
  expect(arrive('boat', { 'follow.speed_mps': 0.4 }).speedMps).toBeCloseTo(0.4, 1);
});

test('steer_force_mps2 limits how quickly speed is gathered and shed', () => {
  // Half of the 3 m gathering speed and half shedding it would reach the square root of 3 m times the force.
  const { speedMps } = arrive('boat', { 'follow.steer_force_mps2': 0.06 });
  expect(speedMps).toBeLessThan(Math.sqrt(3 * 0.06));
  expect(speedMps).toBeGreaterThan(0.25);
});

test('rotate_speed_dps limits the turn', () => {
  const { turnDps } = arrive('boat', { 'follow.law': 'turn-rate', 'follow.rotate_speed_dps': 20 });
  expect(turnDps).toBeGreaterThan(12);
  expect(turnDps).toBeLessThan(24);
});

test('a puck that turns slowly waits for its bow, and does not spiral away', () => {
  const { speedMps } = arrive('air-table', { 'follow.law': 'turn-rate', 'follow.rotate_speed_dps': 10 });
  expect(speedMps).toBeLessThan(0.36);
});

test.each([
  ['speed_mps', 1, /follow\.speed_mps.*at most craft\.max_speed_mps/],
  ['speed_mps', 0, /follow\.speed_mps/],
  ['steer_force_mps2', -1, /follow\.steer_force_mps2/],
  ['rotate_speed_dps', 0, /follow\.rotate_speed_dps/],
])('%s = %s is refused', (key, value, message) => {
  expect(() => rigWith({ [`follow.${key}`]: value })).toThrow(message);
});
