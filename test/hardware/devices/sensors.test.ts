import { describe, expect, test } from 'vitest';
import { loadRig, parseRig } from '../../../src/config/rig.js';
import { mean } from '../../../src/control/math/statistics.js';
import { UserError } from '../../../src/errors.js';
import { connectHardware } from '../../../src/hardware/index.js';
import { createWorkbench } from '../../../src/sim/workbench.js';
import { markerAt } from '../../../src/sim/world/setting.js';
import { I2C, NONE, SERIAL, imuOf, positionOf, sensorBench, trackerOf } from './bench.js';

const USUAL = { imu: imuOf('mpu6050'), tracker: trackerOf('pixy2', I2C) };

test('a sample is ready to drain when it is announced', () => {
  const drained = [];
  const bench = sensorBench(USUAL, {
    onImuSample: () => drained.push(bench.sensors.drain().imu.samples.length),
  });
  bench.clock.advance(1);
  expect(drained.length).toBeGreaterThan(150);
  expect(new Set(drained)).toEqual(new Set([1]));
});

test("an error in the control loop is not swallowed as the IMU's", () => {
  const bench = sensorBench(USUAL, { onImuSample: () => JSON.parse('{') });
  expect(() => bench.clock.advance(1)).toThrow(SyntaxError);
});

test('sensors wait for the board, are set up at each connection, and leave nothing running', () => {
  const bench = sensorBench({ ...USUAL, position: positionOf('nmea', 0.1) });
  for (let i = 0; i < 10; i++) {
    bench.run(0.07 * i);
    bench.disconnect();
    expect(bench.polls.size).toBe(0);
    expect(bench.run(0.1).imu).toMatchObject({
      samples: [],
      problem: expect.stringMatching(/until the board connects/),
    });
    bench.connect();
  }
  expect(bench.run(1)).toMatchObject({
    imu: { problem: null },
    camera: { problem: null },
    position: { problem: null },
  });
  expect(bench.polls.size).toBe(2);
  bench.sensors.close();
  bench.simSensors.close();
  bench.clock.advance(0.3);
  expect([bench.polls.size, bench.clock.pending]).toEqual([0, 0]);
});

test('what nobody drains does not pile up', () => {
  const bench = sensorBench(USUAL);
  bench.clock.advance(10);
  const { imu, camera, position } = bench.sensors.drain();
  expect([imu.samples.length, camera.samples.length]).toEqual([200, 1]);
  expect(position).toEqual({ problem: null, samples: [] });
});

test.each([
  [{ imu: imuOf('lsm9') }, /imu\.type is "lsm9".*mpu6050, bno055/],
  [{ imu: imuOf('mpu6050', { connection: SERIAL }) }, /cannot be on a serial port/],
  [{ tracker: trackerOf('json-lines', I2C) }, /cannot be on I2C/],
])('an impossible sensor is refused at the start', (rig, message) => {
  expect(() => sensorBench(rig)).toThrow(UserError);
  expect(() => sensorBench(rig)).toThrow(message);
});

describe("a user's driver", () => {
  function withDriver(run) {
    const drivers = { imu: { mine: { name: 'gyro', i2c: { addresses: [0x68], run } } } };
    return sensorBench({ imu: imuOf('mine') }, { fitted: USUAL, drivers });
  }
  const polling = (each) =>
    withDriver((device) => device.poll({ write: [0], readLength: 1 }, 0.01, () => each(device)));
  const sampleOf = (z) => ({ capturedAtS: 1e9, gyroRadps: { ...NONE, z }, accelMps2: NONE, extra: true });

  test('has its samples cut down to the known fields, and to the present', () => {
    const [sample] = polling((device) => device.emit(sampleOf(1))).run(0.015).imu.samples;
    expect(sample).toEqual({ capturedAtS: 0.01, gyroRadps: { ...NONE, z: 1 }, accelMps2: NONE });
  });

  test.each([
    ['gives NaN', (device) => device.emit(sampleOf(NaN)), /not a finite number/],
    ['has a slip in its code', (device) => device.missing(), /The gyro driver failed/],
    ['gives nothing', () => {}, /The gyro answers but gives no readings/],
  ])('that %s is named, and does not stop the program', (_what, each, problem) => {
    expect(polling(each).run(4).imu).toMatchObject({ samples: [], problem: expect.stringMatching(problem) });
  });

  test('is run again after it throws, and its sentence is shown meanwhile', () => {
    let runs = 0;
    const bench = withDriver(function* (device) {
      yield* device.sleep(0.1);
      if (++runs < 3) throw new Error('The gyro is cold: wait.');
      device.emit(sampleOf(1));
    });
    expect(bench.run(0.5).imu.problem).toBe('The gyro is cold: wait.');
    expect(bench.run(0.5).imu).toMatchObject({ problem: null, samples: [{ gyroRadps: { z: 1 } }] });
  });
});

describe('through the board', () => {
  function connected(board, { imu = 'mpu6050', tracker = 'pixy2', markers = 1 } = {}) {
    const rig = parseRig(
      loadRig('boat').text.replace('"mpu6050"', `"${imu}"`).replace('"pixy2"', `"${tracker}"`),
    );
    const setting = {
      markers: Array.from({ length: markers }, (_, i) => markerAt(rig, { x: 3, y: 0.4 * i })),
    };
    const bench = createWorkbench({ rig, board, setting });
    const hardware = connectHardware(rig.hardware, { host: bench.host, allowStockFirmata: true });
    function run(durationS) {
      const seen = { imu: [], camera: [], problems: new Set() };
      for (let tick = 0; tick < durationS / 0.005; tick++) {
        bench.clock.advance(0.005);
        const inputs = hardware.drain();
        for (const name of ['imu', 'camera']) {
          seen[name].push(
            ...inputs[name].samples.map((sample) => ({
              ...sample,
              ageS: bench.clock.nowS() - sample.capturedAtS,
            })),
          );
          if (inputs[name].problem) seen.problems.add(inputs[name].problem);
        }
      }
      return seen;
    }
    run(board === 'stock' ? 6 : 3);
    return { ...bench, run };
  }

  test.each([
    ['virtual', {}, 199, 55],
    ['virtual', { markers: 4 }, 199, 55],
    ['virtual', { imu: 'bno055', tracker: 'huskylens' }, 198, 27],
    ['stock', {}, 98, 28],
    ['stock', { markers: 4 }, 98, 18],
    ['stock', { imu: 'bno055' }, 70, 28],
    ['stock', { tracker: 'huskylens' }, 98, 11],
  ])('the %s link carries %o: %i readings and %i frames a second', (board, parts, imuHz, cameraHz) => {
    const { imu, camera, problems } = connected(board, parts).run(5);
    expect([...problems]).toEqual([]);
    expect(imu.length / 5).toBeGreaterThanOrEqual(imuHz);
    expect(camera.length / 5).toBeGreaterThanOrEqual(cameraHz);
    expect(mean(imu.map(({ ageS }) => ageS))).toBeLessThan(0.025);
  });

  test('a noisy link costs samples, but no sensor is given up', () => {
    const bench = connected('virtual');
    bench.faults.set('link-corrupt', true, 0.001);
    const { imu, problems } = bench.run(10);
    expect([...problems]).toEqual([]);
    expect(imu.length / 10).toBeGreaterThan(185);
  });

  test('a stuck bus is named, and both sensors come back when it is released', () => {
    const bench = connected('virtual');
    bench.faults.set('i2c-stuck', true);
    expect([...bench.run(1).problems].join()).toMatch(/I2C bus is stuck/);
    bench.faults.set('i2c-stuck', false);
    bench.run(1);
    expect(bench.run(1).problems.size).toBe(0);
  });
});
