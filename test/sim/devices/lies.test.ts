import { describe, expect, test } from 'vitest';
import { toLocalM } from '../../../src/control/math/geo.js';
import { toDeg, toRad } from '../../../src/control/math/scalar.js';
import { angleOf, distance, length } from '../../../src/control/math/vector.js';
import { createWorkbench } from '../../../src/sim/workbench.js';
import {
  ballAt,
  I2C,
  imuOf,
  NONE,
  PERFECT,
  positionOf,
  SERIAL,
  sensorBench,
  trackerOf,
} from '../../hardware/devices/bench.js';
import { rigWith } from '../../support/rigs.js';
import { about, pulser } from '../support.js';

// Each lie is read back through the real driver.

const ORIGIN = { latRad: 0.9, lonRad: 0 };
const flaws = { ...PERFECT, poseNoiseM: 0, poseNoiseRad: 0, gpsWanderM: 0, gpsSpeedNoiseMps: 0 };

/** The samples of one sensor that tells a lie, from when the lie has had `settleS` to take hold. */
function told(sensor, rig, truthAt, [name, amount], { settleS = 0.5, forS = 0.3 } = {}) {
  const bench = sensorBench(rig, { flaws, origin: ORIGIN });
  Object.assign(
    bench.truth,
    truthAt(() => bench.clock.nowS()),
  );
  bench.run(1.5);
  bench.simSensors.lie(name, amount);
  bench.run(settleS);
  return bench.run(forS)[sensor].samples;
}

describe('a position source', () => {
  const still = () => ({
    pose: () => ({ positionM: { x: 2, y: 1 }, velocityMps: { x: 0.4, y: 0.3 }, headingRad: toRad(30) }),
  });
  const moving = (nowS) => ({
    pose: () => ({ positionM: { x: nowS() / 2, y: 0 }, velocityMps: { x: 0.5, y: 0 }, headingRad: 0 }),
  });
  const overhead = (...rest) => told('position', { position: positionOf('json-lines', 0.03) }, ...rest);
  const gps = (...rest) => told('position', { position: positionOf('nmea', 0.1) }, ...rest);

  test.each([
    ['position-mirrored', 0, [2, -1, 30]],
    ['position-mirrored', 1, [2, -1, -30]],
    ['position-turned', 180, [2, 1, -150]],
    ['position-clockwise', 0, [2, 1, 60]],
    ['position-scaled', 3, [6, 3, 30]],
    ['position-astern', 4, [2 - 2 * Math.sqrt(3), -1, 30]],
  ])('%s by %f', (name, amount, wanted) => {
    const [{ positionM, headingRad }] = overhead(still, [name, amount]);
    expect([positionM.x, positionM.y, toDeg(headingRad)]).toEqual(
      wanted.map((value) => expect.closeTo(value, 1)),
    );
  });

  test('position-offset is a lasting step', () => {
    for (const { positionM } of overhead(still, ['position-offset', 10]))
      expect(distance(positionM, { x: 2, y: 1 })).toBeCloseTo(10, 2);
  });

  test('position-jumping comes and goes', () => {
    const offM = overhead(still, ['position-jumping', 10], { settleS: 0, forS: 12 }).map(({ positionM }) =>
      distance(positionM, { x: 2, y: 1 }),
    );
    expect(Math.max(...offM)).toSatisfy(about(10, 0.3));
    expect(offM.filter((metres) => metres < 0.01).length).toBeGreaterThan(offM.length / 3);
  });

  test.each([
    ['position-frozen', 0, false],
    ['position-static-hold', 1, false],
    ['position-static-hold', 0.4, true],
  ])('%s by %f lets the place move: %s', (name, amount, moves) => {
    const fixes = overhead(moving, [name, amount]);
    expect(fixes.at(-1).capturedAtS).toBeGreaterThan(fixes[0].capturedAtS);
    expect(fixes.at(-1).positionM.x > fixes[0].positionM.x).toBe(moves);
  });

  test('position-late is older than it says', () => {
    const [{ positionM, capturedAtS }] = overhead(moving, ['position-late', 1], { settleS: 2.5 });
    expect(capturedAtS - 2 * positionM.x).toBeCloseTo(1, 1);
  });

  test("a GPS's course is turned, and a poor fix is off and says so", () => {
    const [{ velocityMps }] = gps(still, ['position-turned', 90], { forS: 0.5 });
    expect(angleOf(velocityMps)).toBeCloseTo(Math.atan2(0.4, -0.3), 2);
    const [poor] = gps(still, ['position-poor', 30], { forS: 0.5 });
    expect(poor).toMatchObject({ satellites: 3, hdop: 25 });
    expect(distance(toLocalM(ORIGIN, poor.place), { x: 2, y: 1 })).toBeCloseTo(30, 0);
  });
});

describe('a camera', () => {
  const still = () => ({ view: () => [ballAt(2, 0.1)] });
  const moving = (nowS) => ({ view: () => [ballAt(2, 0.1 * nowS() - 0.2)] });
  const frames = (...rest) => told('camera', { tracker: trackerOf('json-lines', SERIAL) }, ...rest);
  const seen = (...rest) => frames(...rest).flatMap(({ sightings }) => sightings);

  test.each([
    ['camera-mirrored', 0, -0.1, 2],
    ['camera-turned', 10, 0.1 + toRad(10), 2],
    ['camera-scaled', 3, 0.1, 6],
    ['camera-steady-range', 50, 0.1, 50],
  ])('%s by %f', (name, amount, bearingRad, rangeM) => {
    const [sighting] = seen(still, [name, amount]);
    expect(sighting.bearingRad).toBeCloseTo(bearingRad, 2);
    expect(sighting.rangeM).toSatisfy(about(rangeM, 0.03));
  });

  test('camera-scaled shrinks the blocks of a blob camera', () => {
    const [{ sightings }] = told('camera', { tracker: trackerOf('pixy2', I2C) }, still, ['camera-scaled', 2]);
    expect(sightings[0].rangeM).toSatisfy(about(4, 0.05));
  });

  test('camera-frozen repeats one picture', () => {
    const bearings = seen(moving, ['camera-frozen', 0]).map(({ bearingRad }) => bearingRad);
    expect(bearings.length).toBeGreaterThan(5);
    expect(new Set(bearings).size).toBe(1);
  });

  test('camera-late is older than it says', () => {
    const [{ sightings, capturedAtS }] = frames(moving, ['camera-late', 0.5], { settleS: 1.5 });
    expect(capturedAtS - (sightings[0].bearingRad + 0.2) / 0.1).toBeCloseTo(0.5, 1);
  });

  test('camera-jumping comes and goes', () => {
    const offDeg = seen(still, ['camera-jumping', 15], { settleS: 0, forS: 12 }).map(({ bearingRad }) =>
      toDeg(Math.abs(bearingRad - 0.1)),
    );
    expect(Math.max(...offDeg)).toSatisfy(about(15, 0.31));
    expect(offDeg.filter((degrees) => degrees < 0.3).length).toBeGreaterThan(offDeg.length / 3);
  });
});

describe('a gyro', () => {
  const turning = (rate) => (nowS) => ({
    inertial: () => ({ gyroRadps: { ...NONE, z: rate(nowS()) }, accelMps2: { ...NONE, z: 9.81 } }),
  });
  const read = (rate, ...rest) => told('imu', { imu: imuOf('mpu6050') }, turning(rate), ...rest)[0];

  test.each([
    ['imu-mirrored', 0, -0.5],
    ['imu-scaled', 2, 1],
    ['imu-offset', 10, 0.5 + toRad(10)],
  ])('%s by %f', (name, amount, radps) => {
    // A trace of change, since a reading that never moves is taken for a frozen chip.
    expect(read((nowS) => 0.5 + 0.002 * Math.sin(99 * nowS), [name, amount]).gyroRadps.z).toBeCloseTo(
      radps,
      2,
    );
  });

  test('imu-late is older than it says', () => {
    const { gyroRadps, capturedAtS } = read((nowS) => nowS, ['imu-late', 0.2]);
    expect(capturedAtS - gyroRadps.z).toBeCloseTo(0.2, 1);
  });
});

describe('the craft', () => {
  function after(fault, pulses, amount) {
    const rig = rigWith({ 'battery.pin': 'A0', 'battery.divider': 4, 'battery.low_v': 10.5 });
    const { world, clock, faults, close } = createWorkbench({ rig });
    const run = pulser(world, clock);
    run({ left: 1500, right: 1500 }, 1.5);
    if (fault) faults.set(fault, true, amount);
    const truth = run(pulses, 1.5).at(-1);
    close();
    return truth;
  }
  const FULL = { left: 1900, right: 1900 };

  test.each([
    ['thrusters-swapped', { left: 1900, right: 1500 }, [0, 1]],
    ['left-reversed', FULL, [-1, 1]],
    ['right-reversed', FULL, [1, -1]],
  ])('%s', (fault, pulses, signs) => {
    const { left, right } = after(fault, pulses);
    expect([Math.sign(left.forceN) + 0, Math.sign(right.forceN) + 0]).toEqual(signs);
  });

  test('current carries it off', () => {
    const { currentMps, velocityMps } = after('current', {}, 0.6);
    expect(length(currentMps)).toBeCloseTo(0.6, 6);
    expect(distance(velocityMps, currentMps)).toBeLessThan(0.3);
  });

  test('battery-sag takes volts and thrust under load, and none at rest', () => {
    const [sound, tired] = [after(null, FULL), after('battery-sag', FULL, 0.2)];
    const restingV = after(null, {}).batteryV;
    expect(after('battery-sag', {}, 0.2).batteryV).toBe(restingV);
    expect(tired.batteryV / restingV).toBeCloseTo(0.8, 2);
    expect(tired.left.forceN / sound.left.forceN).toBeCloseTo(0.84, 2);
  });
});
