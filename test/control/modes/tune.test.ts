import { describe, expect, onTestFinished, test } from 'vitest';
import { setKeys } from '../../../src/config/edit.js';
import { loadRig, parseRig } from '../../../src/config/rig.js';
import { launchOnWorkbench } from '../../../src/sim/launch.js';
import { still } from '../../../src/sim/world/routes.js';
import { misstate } from '../../../src/tuning/misstate.js';
import { conductTune } from '../../../src/tuning/procedure.js';

/** Starts the procedure with the marker so many standoffs away, and the rig file wrong by these powers of two. */
function startTuning(
  preset,
  { standoffs = 3, bearingRad = 0, wrong = null, keys = {}, miswired = {}, currentMps } = {},
) {
  const stated = parseRig(setKeys(loadRig(preset).text, keys));
  const trueRig = parseRig(setKeys(stated.text, miswired));
  const draws = [...(wrong ?? [])];
  const rig = wrong ? misstate(stated, trueRig, () => (draws.shift() + 1) / 2) : stated;
  const { standoffM } = rig.control.follow;
  const rangeM = standoffs * standoffM;
  const route = still({ x: rangeM * Math.cos(bearingRad), y: rangeM * Math.sin(bearingRad) });
  const markers = [{ ...rig.hardware.tracker.markers[0], heightM: 0, route }];
  const run = launchOnWorkbench({
    rig,
    trueRig,
    seed: 3,
    setting: { markers, currentMps, moored: Boolean(currentMps) },
  });
  onTestFinished(() => run.close());
  const endings = [];
  conductTune(run.craft, (ending) => endings.push(ending));
  run.until('tuning', () => run.craft.telemetry().mode === 'tune', { withinS: 10 });
  run.world.castOff();
  return { run, endings, standoffM };
}

// In the order thrust, inertia, the three drags, thruster lag, servo lag.
const LIVELIER = [-1, 1, 1, 1, 1, -1, -1];
const DULLER = [1, -1, -1, -1, -1, 1, 1];

describe('the manoeuvres keep to their space, and finish within 90 s', () => {
  test.each([
    [
      'a boat in a current, far livelier than its file',
      'boat',
      { wrong: LIVELIER, currentMps: { x: 0.07, y: 0.07 } },
    ],
    ['a puck, far livelier than its file', 'air-table', { wrong: LIVELIER }],
    ['a puck, far duller than its file', 'air-table', { wrong: DULLER }],
    ['a hovercraft that coasts twice as far as its file says', 'hovercraft', { wrong: LIVELIER }],
    [
      'a boat whose ESCs brake first, with the marker abeam',
      'boat',
      { keys: { 'thrusters.kind': 'brake-first' }, bearingRad: -1.3 },
    ],
  ])('on %s', (_name, preset, options) => {
    const { run, endings, standoffM } = startTuning(preset, options);
    const { maxSpeedMps } = run.craft.rig.control.craft;
    for (let timeS = 0; timeS < 90 && endings.length === 0; timeS += 0.25) {
      run.advance(0.25);
      const { rangeM, speedMps, yawRateRadps } = run.truth();
      expect(rangeM / standoffM).toBeGreaterThan(1.3);
      expect(rangeM / standoffM).toBeLessThan(5);
      expect(speedMps).toBeLessThan(1.2 * maxSpeedMps);
      expect(Math.abs(yawRateRadps)).toBeLessThan(1.5);
    }
    expect(endings).toMatchObject([{ finished: true }]);
    run.advance(0.1);
    expect(run.truth().escsNeutral).toBe(true);
    expect(run.truth().speedMps).toBeLessThan(0.15);
  });
});

test('the manoeuvres coast through a blind spell, and then go on', () => {
  const { run, endings, standoffM } = startTuning('boat', { standoffs: 3.5 });
  run.until('closing', (world) => world.speedMps > 0.3 && world.rangeM < 3 * standoffM, { withinS: 15 });
  run.faults.set('marker-hidden', true);
  run.until('stopped', (world) => world.escsNeutral, { withinS: 0.4, forS: 2.5 });
  run.faults.set('marker-hidden', false);
  run.until('driving again', (world) => !world.escsNeutral, { withinS: 0.5 });
  run.advance(3);
  expect(endings).toEqual([]);
  expect(run.closestRangeM).toBeGreaterThan(standoffM);
});

describe('the manoeuvres end', () => {
  const underWay = () => {
    const started = startTuning('boat');
    started.run.until('under way', (world) => world.speedMps > 0.2, { withinS: 8 });
    return started;
  };

  test('at once on B', () => {
    const { run, endings } = underWay();
    run.operator.stop();
    run.until('stopped', (world) => world.escsNeutral, { withinS: 0.1, forS: 1 });
    expect(endings).toMatchObject([{ finished: false }]);
  });

  test('at once on a stick, and leave the craft to whoever moved it', () => {
    const { run, endings } = underWay();
    run.operator.move({ thrust: -0.5 });
    run.advance(0.05);
    expect(run.craft.telemetry().mode).toBe('manual');
    run.until('going astern', ({ left, right }) => left.forceN < 0 && right.forceN < 0, {
      withinS: 1,
      forS: 2,
    });
    expect(endings).toEqual([]);
    run.operator.stop();
    run.advance(0.1);
    expect(endings).toEqual([{ finished: false, reason: 'Somebody took the controls.' }]);
  });

  test('when the marker is hidden', () => {
    const { run, endings } = underWay();
    run.faults.set('marker-hidden', true);
    run.until('stopped', (world) => world.escsNeutral, { withinS: 0.4, forS: 4.5 });
    expect(endings).toMatchObject([{ finished: false, reason: expect.stringContaining('out of sight') }]);
  });

  test.each([
    ['swapped', { 'thrusters.left.pin': 10, 'thrusters.right.pin': 9 }],
    ['both reversed', { 'thrusters.left.reversed': true, 'thrusters.right.reversed': true }],
    ['one reversed', { 'thrusters.left.reversed': true }],
  ])('outside the standoff, when the thrusters are %s', (_name, miswired) => {
    const { run, endings, standoffM } = startTuning('boat', { miswired });
    run.until('given up', () => endings.length > 0, { withinS: 30 });
    run.advance(3);
    expect(endings[0].finished).toBe(false);
    expect(run.closestRangeM).toBeGreaterThan(standoffM);
  });

  test('when a current carries the craft off', () => {
    const { run, endings, standoffM } = startTuning('air-table', {
      keys: { 'craft.surge_drag.linear': 2, 'craft.sway_drag.linear': 2 },
      currentMps: { x: -0.3, y: 0 },
    });
    run.until('given up', () => endings.length > 0, { withinS: 30 });
    expect(endings[0].reason).toContain('tune.max_range_m');
    expect(run.truth().rangeM).toBeLessThan(5 * standoffM);
  });

  test.each([
    ['too near', { standoffs: 1.2 }, /1\.8 m away\. Start tuning between/],
    ['behind the craft', { bearingRad: Math.PI }, /found no marker 1/],
  ])('before any thrust, with the marker %s', (_name, options, reason) => {
    const { run, endings } = startTuning('boat', options);
    run.always('at rest', (world) => world.escsNeutral, { forS: 9 });
    expect(endings).toMatchObject([{ finished: false, reason: expect.stringMatching(reason) }]);
  });
});
