import { describe, expect, test } from 'vitest';
import { toLatLon, toLocalM } from '../../../src/control/math/geo.js';
import { distance } from '../../../src/control/math/vector.js';
import { shapeOnMap } from '../../../src/control/paths/on-map.js';
import { rigWith } from '../../support/rigs.js';
import { fly, onBench } from '../support.js';

const OVERHEAD = { 'position.type': 'json-lines', 'position.port': '/dev/ttyUSB1' };
const GPS = { 'position.type': 'nmea', 'position.port': '/dev/ttyUSB1' };
const modeOf = (run) => run.craft.telemetry().mode;

describe('seek', () => {
  test('leaves along the aim, shows red then green, comes home, and can go again', () => {
    const run = fly(rigWith({ 'home.marker_id': 7 }), [
      [3, 5],
      [-1.5, 0, 7],
    ]);
    run.world.changeMarker(0, { hidden: true });
    run.operator.move({ aimPan: 1 });
    run.until('aimed', (world) => world.panRad > 0.95, { withinS: 2 });
    run.operator.move();
    run.advance(0.3);
    const aimRad = run.truth().panRad;
    run.operator.choose('seek');
    run.advance(4);
    const { x, y } = run.truth().velocityMps;
    expect(Math.atan2(y, x)).toBeCloseTo(aimRad, 1);
    expect(run.craft.telemetry().lock).toBe('red');
    run.world.changeMarker(0, { hidden: false });
    run.until('locked', () => run.craft.telemetry().lock === 'green', { withinS: 3 });
    run.until('home', () => modeOf(run) === 'hold', { withinS: 35 });
    expect(run.closestRangeM).toBeCloseTo(1.5, 1);
    expect(run.truth().markers[1].rangeM).toBeCloseTo(1.5, 0);

    run.operator.choose('seek');
    run.always('clear of home', (world) => world.markers[1].rangeM > 1.3, { forS: 6 });
    expect(run.truth().markers[1].rangeM).toBeGreaterThan(3);
  });

  const jolt = { gyroRadps: { x: 0, y: 0, z: 0 }, accelMps2: { x: -20, y: 0, z: 9.81 } };
  test.each([
    ['an impact', { imu: jolt }, 0.04, { code: 'impact', reason: expect.stringMatching(/struck/) }],
    ['the time limit', {}, 5, { code: 'go-home', reason: expect.stringMatching(/time limit/) }],
  ])('turns for home at %s', (_, scene, forS, cause) => {
    const bench = onBench(rigWith({ 'home.marker_id': 7, 'seek.max_time_s': 5 }).control);
    bench.run(0.5, { mode: 'seek' });
    expect(bench.harness.status.mode).toBe('seek');
    bench.run(forS, scene);
    bench.run(0.05);
    expect(bench.harness.events.findLast(({ kind }) => kind === 'mode')).toMatchObject({
      mode: 'return',
      ...cause,
    });
  });
});

describe('with a position source', () => {
  test.each([
    ['boat', GPS, 2],
    ['air-table', OVERHEAD, 0.25],
    ['hovercraft', OVERHEAD, 0.4],
  ])('the %s returns to where it was armed, and stays', (preset, source, withinM) => {
    const rig = rigWith({ ...source, 'home.type': 'arming-position' }, preset);
    const startM = { x: 2, y: 1 };
    const run = fly(rig, [], {
      setting: { startM, headingRad: 2.5, currentMps: { x: preset === 'boat' ? 0.1 : 0, y: 0 } },
    });
    run.advance(1);
    run.operator.move({ thrust: 0.3 });
    run.until('away', (world) => distance(world.positionM, startM) > 3 * withinM, { withinS: 15 });
    run.operator.move();
    run.advance(0.1);
    run.operator.choose('return');
    run.until('holding', () => modeOf(run) === 'hold', { withinS: 30 });
    run.always('at home', (world) => distance(world.positionM, startM) < withinM, { forS: 12 });
  });

  test('one wild fix is ignored, and a craft that was really moved is found again', () => {
    const bench = onBench(rigWith(OVERHEAD).control);
    const fixAt = (x) => {
      const fix = { kind: 'metres', capturedAtS: bench.harness.timeS, positionM: { x, y: 0 }, headingRad: 1 };
      bench.run(0.005, { position: { problem: null, samples: [fix] } });
      bench.run(0.03);
      return bench.harness.status.estimate;
    };
    for (let i = 0; i < 10; i++) fixAt(2);
    expect(fixAt(9)).toMatchObject({
      positionM: { x: expect.closeTo(2, 3) },
      headingRad: expect.closeTo(1, 3),
    });
    for (let i = 0; i < 10; i++) fixAt(9);
    expect(fixAt(9).positionM.x).toBeCloseTo(9, 2);
  });

  test('waypoints in latitude and longitude stay at their place on Earth, wherever the fixes count from', () => {
    const origin = { latRad: 0.9, lonRad: -0.02 };
    const fixesOrigin = toLatLon(origin, { x: 30, y: -40 });
    const waypoints = [
      { x: 0, y: 0 },
      { x: 20, y: 0 },
      { x: 0, y: 20 },
    ];
    shapeOnMap({ kind: 'waypoints', waypoints, origin }, fixesOrigin).waypoints.forEach((pointM, i) => {
      expect(distance(pointM, { x: waypoints[i].x - 30, y: waypoints[i].y + 40 })).toBeLessThan(0.01);
      expect(distance(toLocalM(origin, toLatLon(fixesOrigin, pointM)), waypoints[i])).toBeLessThan(1e-6);
    });
  });

  test('the craft slows for a bend that it could not make at the set speed', () => {
    const hairpins = [
      [0, 0],
      [3, 0],
      [6, 0],
      [6.3, 0.3],
      [6, 0.6],
      [3, 0.6],
      [0, 0.6],
      [-0.3, 0.3],
    ];
    const rig = rigWith({ ...OVERHEAD, 'path.waypoints_m': hairpins, 'path.speed_mps': 0.8 });
    const run = fly(rig, []);
    run.operator.choose('path');
    run.until('at full speed', (world) => world.speedMps > 0.75, { withinS: 6 });
    run.until('in the bend', (world) => world.positionM.x > 6.15, { withinS: 10 });
    expect(run.truth().speedMps).toBeLessThan(0.5);
    run.until('on the way back', (world) => distance(world.positionM, { x: 3, y: 0.6 }) < 0.15, {
      withinS: 10,
    });
  });
});
