import { describe, expect, test } from 'vitest';
import { loadScenario } from '../../src/sim/scenario/load.js';
import { fly, parseScenario, rigWith } from './built.js';

// As a user makes them: by deleting sections from a file that had everything.
const fixed = (more = {}, preset = 'boat') => rigWith(preset, { turret: null, ...more });
const desk = (more = {}) => rigWith('boat', { craft: null, thrusters: null, imu: null, ...more });

const following = (marker, rest = '') =>
  parseScenario(`distances = "standoffs"\nmarker = [{ ${marker} }]\nstep = [{ mode = "follow" }${rest}]`);
const pinsOf = (pulses) => [...new Set(pulses.map(({ pin }) => pin))].sort((a, b) => a - b);

describe('a fixed camera', () => {
  test('turns the hull to find a marker astern, and stops at the standoff with no servo pulse', () => {
    const run = fly({ rig: fixed(), scenario: following('range = 2, bearing_deg = 180') });
    const pulses = run.pins.record();
    run.until('on station', ({ rangeM }) => Math.abs(rangeM - 1.5) < 0.15, { withinS: 15, forS: 1 });
    expect(run.closestRangeM).toBeGreaterThan(1.35);
    expect(pinsOf(pulses)).toEqual([9, 10]);
  });

  test('with no reverse does not push at a marker that comes toward it', () => {
    const scenario = following('range = 1', ', { at_s = 1, move_to = [0.3, 0], speed_mps = 0.3 }');
    const run = fly({ rig: fixed({}, 'hovercraft'), scenario });
    run.until('the marker is near', ({ rangeM }) => rangeM < 1.2, { withinS: 8 });
    run.always('it stays put', ({ speedMps }) => speedMps < 0.05, { forS: 2.5 });
  });
});

describe('a turret on a desk', () => {
  test('finds a marker high above it, with no pulse for any thruster', () => {
    const run = fly({ rig: desk(), scenario: following('range = 2, bearing_deg = -70, height = 1.7') });
    const pulses = run.pins.record();
    run.until('on the marker', ({ markers }) => markers[0].aimErrorRad < 0.02, { withinS: 10, forS: 1 });
    expect(pinsOf(pulses)).toEqual([5, 6]);
  });

  test('keeps up with a marker that is waved about by hand', () => {
    const scenario = parseScenario(`duration_s = 10
      marker = [{ range = 0.7, height = 0.2, motion = "wander", box = [0.3, 0.8], speed_mps = 0.3 }]
      step = [{ mode = "follow" }]
      check = [{ measure = "aim-error", from_s = 3, at_most = 1.5 }]`);
    expect(fly({ rig: 'desk-turret', scenario }).finish()).toMatchObject({ passed: true });
  });

  test('gives up a search, and says so', () => {
    const run = fly({
      rig: desk({ 'follow.search_s': 1 }),
      scenario: following('range = 2, bearing_deg = 180'),
    });
    run.advance(4);
    expect(run.craft.telemetry().reason).toMatch(/search found no marker/i);
  });

  test('refuses a mode that drives', () => {
    const run = fly({ rig: desk() });
    run.operator.arm();
    run.operator.choose('stabilized');
    run.advance(0.3);
    expect(run.craft.telemetry()).toMatchObject({
      mode: 'manual',
      reason: expect.stringMatching(/no thrusters/),
    });
  });
});

test.each([
  ['desk-turret', 'arrive', /needs thrusters/],
  ['desk-turret', 'seek', /needs thrusters/],
  ['desk-turret', 'tune', /needs thrusters/],
  ['fixed-camera', 'turret-yaw', /needs a turret/],
  ['boat', 'table', /too small for a standoff of 1.5 m/],
])('the %s is refused the scenario %s', (rig, scenario, reason) => {
  expect(() => fly({ rig, scenario })).toThrow(reason);
});

test("a table's rails stop a puck that is driven at them", () => {
  const { table } = loadScenario('table').file;
  const scenario = parseScenario(`table.size_m = [${table.size_m}]\nstep = [{ thrust = 1 }]`);
  const run = fly({ rig: 'small-table', scenario });
  run.until('a touch', ({ collisions }) => collisions > 0, { withinS: 8 });
  const { positionM, hullRadiusM } = run.truth();
  const gapM = Math.min(1.05 - Math.abs(positionM.x), 0.6 - Math.abs(positionM.y)) - hullRadiusM;
  expect(Math.abs(gapM)).toBeLessThan(0.02);
});

test.each([
  [
    'start and the sticks moved',
    { start: { button: 8 }, left_y: { axis: 4, inverted: true }, right_y: { axis: 1 } },
  ],
  ["start in follow's place", { start: { button: 0 } }],
])('the scripted operator drives a rig whose pad has %s', (_, mapping) => {
  const scenario = parseScenario(
    'marker = [{ range = 6 }]\nstep = [{ thrust = 0.8, for_s = 1 }, { at_s = 1.5, mode = "follow" }]',
  );
  const run = fly({ rig: rigWith('boat', { 'gamepad.mapping': mapping }), scenario });
  run.until('going ahead', ({ velocityMps }) => velocityMps.x > 0.2, { withinS: 5 });
  run.advance(1.5);
  expect(run.craft.telemetry().mode).toBe('follow');
});
