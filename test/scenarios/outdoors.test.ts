import { describe, expect, test } from 'vitest';
import { markerAt } from '../../src/sim/world/setting.js';
import { rigWith } from '../support/rigs.js';
import { GPS, launchAt, loop, outM } from './lake.js';

const COMPASS = { 'compass.type': 'qmc5883l' };
const FACING_AWAY = { setting: { headingRad: Math.PI } };
const markerAhead = (x, preset) => [markerAt(rigWith({}, preset), { x, y: 0 })];
const nearFarWaypoint = ({ positionM: { x, y } }) => Math.hypot(x - 20, y - 8) < 2.5;

function start(mode, keys, options, prepare = () => undefined) {
  const lake = launchAt(keys, options);
  prepare(lake.run);
  lake.run.operator.arm();
  lake.run.operator.choose(mode);
  return lake;
}

describe('a compass', () => {
  const keys = { ...GPS, ...COMPASS, ...loop(20) };

  test('saves the first straight run', () => {
    const { run, status } = start('path', keys, FACING_AWAY);
    run.always('not running the wrong way', ({ positionM }) => positionM.x > -1, { forS: 10 });
    expect(status()).toMatchObject({ faults: [], sensors: { compass: { state: 'ok' } } });
    expect(run.truth().positionM.x).toBeGreaterThan(2);
  });

  test.each([
    ['compass-turned', 180, 'compass-wrong'],
    ['compass-mirrored', undefined, 'compass-wrong'],
    ['compass-magnet', 40, /compass-(disturbed|wrong)/],
    ['compass-absent', undefined, 'compass-lost'],
  ])(
    'that has the fault %s from the start is dropped, and the path is still driven',
    (name, amount, code) => {
      const { seen, status, waitFor } = start('path', keys, FACING_AWAY, (run) =>
        run.faults.set(name, true, amount),
      );
      waitFor('at the far waypoint', nearFarWaypoint, 120);
      expect(seen.events.find(({ kind }) => kind.startsWith('compass-'))).toMatchObject({
        kind: expect.stringMatching(code),
        level: 'warning',
      });
      expect(status().mode).toBe('path');
    },
  );

  test('that passes steel is dropped without bending the course, and is used again afterwards', () => {
    const { run, status, waitFor } = start('path', { ...keys, ...loop(60) });
    run.advance(15);
    const { headingRad } = run.truth();
    run.faults.set('compass-disturbed', true, 40);
    run.always('on course', (truth) => Math.abs(truth.headingRad - headingRad) < 0.4, { forS: 5 });
    expect(status().sensors.compass.state).toBe('fault');
    run.faults.set('compass-disturbed', false);
    waitFor('trusted again', () => status().sensors.compass.state === 'ok', 20);
  });
});

test('a GPS corrects a gyro whose bias was learnt 5 degrees/s wrong', () => {
  const { run, said, status, waitFor } = start('path', { ...GPS, ...loop(20) }, { weather: 'calm' });
  run.faults.set('imu-offset', true, 5);
  waitFor('at the far waypoint', ({ positionM: { x, y } }) => Math.hypot(x - 20, y - 8) < 4, 90);
  const errorRad = status().estimate.headingRad - run.truth().headingRad;
  expect(Math.cos(errorRad)).toBeGreaterThan(Math.cos(0.3));
  expect(said('impact')).toEqual([]);
});

test('hold drifts inside its radius with the motors off, and comes back when it leaves', () => {
  const setting = { currentMps: { x: 0, y: 0.1 }, markers: [] };
  const { run, status, waitFor } = start('hold', { ...GPS, ...COMPASS, 'hold.radius_m': 4 }, { setting });
  run.advance(1);
  run.always('drifting', (truth) => truth.escsNeutral, { forS: 20 });
  waitFor('driving back', (truth) => !truth.escsNeutral, 30);
  expect(outM(run.truth())).toBeGreaterThan(3);
  run.until('drifting again', (truth) => truth.escsNeutral, { withinS: 20, forS: 5 });
  expect(outM(run.truth())).toBeLessThan(3);
  expect(status()).toMatchObject({ mode: 'hold', faults: [] });
});

test('a puck leans against the slope of its table, and finds a marker that was hidden', () => {
  const setting = {
    markers: markerAhead(1.6, 'air-table'),
    downhillMps2: { x: 0.02, y: 0.047 },
    moored: true,
  };
  const { run } = start('follow', {}, { preset: 'air-table', setting });
  run.world.castOff();
  run.advance(30);
  run.always('on station', ({ rangeM }) => Math.abs(rangeM - 0.8) < 0.04, { forS: 15 });
  run.faults.set('marker-hidden');
  run.advance(5);
  run.faults.set('marker-hidden', false);
  run.until('on station again', ({ rangeM }) => Math.abs(rangeM - 0.8) < 0.08, { withinS: 20, forS: 2 });
  expect(run.craft.telemetry().mode).toBe('follow');
});
