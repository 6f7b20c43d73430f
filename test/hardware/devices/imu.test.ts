import { describe, expect, test } from 'vitest';
import { toRad } from '../../../src/control/math/scalar.js';
import { NONE, PERFECT, bytesOf, imuOf, scriptedDevice, sensorBench, survivesJson } from './bench.js';

const MOTION = { gyroRadps: { x: 0.3, y: -0.2, z: 1.1 }, accelMps2: { x: 1.5, y: -2.5, z: 9.8 } };

function expectNear(actual, wanted, within) {
  for (const axis of 'xyz') expect(Math.abs(actual[axis] - wanted[axis]), axis).toBeLessThan(within);
}

function turning(imu, options) {
  const bench = sensorBench({ imu }, options);
  bench.truth.inertial = () => MOTION;
  return bench;
}

/** An MPU with no noise at all, as an emulator gives it. `data(accelRange)` is its reading. */
function quietMpu(data, identity = 0x68) {
  const registers = new Uint8Array(128);
  let pointer = null;
  return {
    start(address, read) {
      if (!read) pointer = null;
      registers[0x75] = identity;
      registers.set(data(registers[0x1c] >> 3), 0x3b);
      return address === 0x68;
    },
    write: (byte) => (pointer === null ? (pointer = byte) : (registers[pointer++] = byte)),
    read: () => registers[pointer++],
    stop() {},
  };
}

describe.each(['mpu6050', 'bno055'])('%s', (type) => {
  test('gives turn rate and acceleration in SI units, 200 times a second', () => {
    const bench = turning(imuOf(type), { flaws: { gyroBiasRadps: NONE, accelBiasMps2: NONE } });
    bench.run(1.5);
    const { samples, problems } = bench.run(2).imu;
    expect(samples.length).toBeGreaterThanOrEqual(399);
    expect(problems.size).toBe(0);
    expectNear(samples.at(-1).gyroRadps, MOTION.gyroRadps, 0.005);
    expectNear(samples.at(-1).accelMps2, MOTION.accelMps2, 0.2);
  });

  test('measures a 12 g blow that spins the craft at 900 degrees a second', () => {
    const bench = sensorBench({ imu: imuOf(type) });
    const blow = { gyroRadps: { ...NONE, z: toRad(-900) }, accelMps2: { x: -118, y: 0, z: 9.8 } };
    bench.run(1.5);
    bench.truth.inertial = () => blow;
    const sample = bench.run(0.05).imu.samples.at(-1);
    expectNear(sample.gyroRadps, blow.gyroRadps, 0.05);
    expectNear(sample.accelMps2, blow.accelMps2, 0.5);
  });

  test("stamps each sample with the time of the motion, allowing for the chip's filter", () => {
    const bench = sensorBench({ imu: imuOf(type) }, { flaws: PERFECT });
    bench.truth.inertial = () => ({ ...MOTION, gyroRadps: { ...NONE, z: 5 * bench.clock.nowS() } });
    const sample = bench.run(2).imu.samples.at(-1);
    expect(Math.abs(sample.gyroRadps.z / 5 - sample.capturedAtS)).toBeLessThan(0.0005);
  });

  test.each([
    ['absent', /does not answer at I2C address/],
    ['frozen', /frozen/],
    ['zeros', /wiring fault/],
    ['garbage', /wiring fault/],
  ])('%s: it is reported at once, gives no reading, and comes back', (fault, problem) => {
    const bench = turning(imuOf(type));
    bench.run(1.5);
    bench.simSensors.fail('imu', fault);
    const early = bench.run(0.05).imu;
    expect(early.problem).not.toBeNull();
    const later = bench.run(3).imu;
    expect([...early.samples, ...later.samples]).toEqual([]);
    expect(later.problem).toMatch(problem);

    bench.simSensors.restore('imu');
    const after = bench.run(1.5).imu;
    expect(after.problem).toBeNull();
    for (const sample of after.samples) expectNear(sample.gyroRadps, MOTION.gyroRadps, 0.03);
  });

  test('after a brown-out it is set up again, and is never read as at rest', () => {
    const bench = turning(imuOf(type));
    bench.run(1.5);
    bench.simSensors.fail('imu', 'brown-out');
    const { samples, problems, problem } = bench.run(1.5).imu;
    expect(problems.size).toBeGreaterThan(0);
    expect(problem).toBeNull();
    expect(samples.length).toBeGreaterThan(100);
    for (const sample of samples) expectNear(sample.gyroRadps, MOTION.gyroRadps, 0.03);
  });

  test('is found at its second address', () => {
    const address = type === 'mpu6050' ? 0x69 : 0x29;
    const bench = turning(imuOf(type), {
      fitted: { imu: imuOf(type, { connection: { kind: 'i2c', address } }) },
    });
    expect(bench.run(1.5).imu.problem).toBeNull();
    expect(bench.sensors.describe().imu).toMatchObject({ type, address, problem: null });
  });
});

test("an unfused BNO055's gyro spans its range, as Linux's driver has it", () => {
  const pages = [new Uint8Array(128), new Uint8Array(128)];
  let [page, pointer] = [0, null];
  const chip = {
    start(address, read) {
      if (!read) pointer = null;
      const rangeDps = [2000, 1000, 500, 250, 125][pages[1][0x0a] & 7];
      pages[0][0x00] = 0xa0;
      pages[0][0x08]++;
      new DataView(pages[0].buffer).setInt16(0x18, (100 / rangeDps) * 32768, true);
      return address === 0x28;
    },
    write(byte) {
      if (pointer === null) pointer = byte;
      else if (pointer === 0x07) page = byte;
      else pages[page][pointer++] = byte;
    },
    read: () => pages[page][pointer++],
    stop() {},
  };
  const { samples } = sensorBench({ imu: imuOf('bno055') }, { devices: [chip] }).run(0.3).imu;
  expect(samples.at(-1).gyroRadps.z).toBeCloseTo(toRad(100), 2);
});

describe('an "MPU-6050"', () => {
  test.each([
    [0x68, 'MPU-6050'],
    [0x70, 'MPU-6500'],
    [0x71, 'MPU-9250'],
    [0x72, 'clone (0x72)'],
    [0x73, 'MPU-9255'],
    [0x74, 'MPU-6515'],
    [0x75, 'clone (0x75)'],
    [0x98, 'ICM-20689'],
  ])('that answers %i is accepted and named %s', (imuIdentity, name) => {
    const bench = turning(imuOf('mpu6050'), { flaws: { imuIdentity } });
    expectNear(bench.run(0.5).imu.samples.at(-1).gyroRadps, MOTION.gyroRadps, 0.03);
    expect(bench.sensors.describe().imu.name).toContain(name);
  });

  test.each([
    [0x00, /0x00.*wiring fault/],
    [0xff, /0xFF.*wiring fault/],
    [0xea, /0xEA.*not the expected MPU-6050.*imu\.type/],
  ])('that answers %i is refused, though its other address is empty', (imuIdentity, problem) => {
    const { samples, problems } = turning(imuOf('mpu6050'), { flaws: { imuIdentity } }).run(2).imu;
    expect(samples).toEqual([]);
    expect([...problems].filter((text) => !text.startsWith('Waiting'))).toEqual([
      expect.stringMatching(problem),
    ]);
  });

  test('that restarts awake, with its narrow ranges, is not read at the wrong scale', () => {
    const bench = turning(imuOf('mpu6050'), { flaws: { imuIdentity: 0x70 } });
    bench.run(1);
    bench.simSensors.fail('imu', 'brown-out');
    const { samples, problem } = bench.run(2).imu;
    expect(problem).toBeNull();
    for (const sample of samples) expectNear(sample.accelMps2, MOTION.accelMps2, 0.5);
  });

  test('is found at 0x69 beside a clock chip at 0x68, to which nothing is written', () => {
    const written = [];
    const clockChip = scriptedDevice(0x68, () => [0x25]);
    const write = clockChip.write;
    clockChip.write = (byte) => (written.push(byte), write(byte));
    const bench = turning(imuOf('mpu6050'), {
      fitted: { imu: imuOf('mpu6050', { connection: { kind: 'i2c', address: 0x69 } }) },
    });
    bench.simSensors.i2c.push(clockChip);
    expect(bench.run(1).imu.problem).toBeNull();
    expect(written).toEqual([0x75]);
  });

  test("is decoded by the datasheet's scales, and with no noise is not taken for frozen", () => {
    // -0.5 g on x and 1 g on z; 3280 steps, which is 100 degrees a second, on z and its negative on y.
    const wide = bytesOf('FC 00 00 00 08 00 F0 B0 00 00 F3 30 0C D0');
    const narrow = bytesOf('E0 00 00 00 40 00 F0 B0 00 00 CC D4 33 2C');
    const bench = sensorBench(
      { imu: imuOf('mpu6050') },
      { devices: [quietMpu((range) => (range === 3 ? wide : narrow))] },
    );
    bench.run(0.5);
    const { samples, problems } = bench.run(2).imu;
    expect(problems.size).toBe(0);
    expectNear(samples.at(-1).gyroRadps, { x: 0, y: toRad(-100), z: toRad(100) }, 1e-9);
    expectNear(samples.at(-1).accelMps2, { x: -4.903325, y: 0, z: 9.80665 }, 1e-9);
  });

  test('that is frozen from the start gives no reading', () => {
    const stuck = quietMpu(() => bytesOf('00 10 00 20 40 00 F0 B0 00 01 00 02 00 03'));
    const { samples, problem } = sensorBench({ imu: imuOf('mpu6050') }, { devices: [stuck] }).run(2).imu;
    expect(samples).toEqual([]);
    expect(problem).toMatch(/frozen/);
  });
});

describe('mounting', () => {
  const AXES = ['+x', '-x', '+y', '-y', '+z', '-z'];
  const MOUNTINGS = AXES.flatMap((forward) =>
    AXES.filter((up) => up[1] !== forward[1]).map((up) => ({ forward, up })),
  );

  test('all 24 give the same body axes, with the stored bias taken off', () => {
    expect(MOUNTINGS).toHaveLength(24);
    const gyroBiasRadps = { x: 0.1, y: -0.2, z: 0.3 };
    for (const mounting of MOUNTINGS) {
      const bench = turning(imuOf('mpu6050', { ...mounting, gyroBiasRadps }), {
        flaws: { ...PERFECT, gyroBiasRadps },
      });
      const sample = bench.run(0.3).imu.samples.at(-1);
      expectNear(sample.gyroRadps, MOTION.gyroRadps, 0.003);
      expectNear(sample.accelMps2, MOTION.accelMps2, 0.01);
    }
  });

  test('a chip on its back, read as if upright, has y and z reversed', () => {
    const fitted = { imu: imuOf('mpu6050', { up: '-z' }) };
    const sample = turning(imuOf('mpu6050'), { fitted, flaws: PERFECT }).run(0.3).imu.samples.at(-1);
    expectNear(sample.accelMps2, { x: 1.5, y: 2.5, z: -9.8 }, 0.01);
  });

  test('a reversed axis that reads zero gives no negative zero', () => {
    const bench = sensorBench({ imu: imuOf('mpu6050', { forward: '-x', up: '-z' }) }, { flaws: PERFECT });
    const { samples } = bench.run(0.3).imu;
    expect(samples.at(-1).gyroRadps).toEqual(NONE);
    expect(survivesJson(samples)).toBe(true);
  });
});
