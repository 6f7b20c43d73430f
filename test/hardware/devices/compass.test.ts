import { describe, expect, test } from 'vitest';
import { toDeg, toRad } from '../../../src/control/math/scalar.js';
import { length3 } from '../../../src/control/math/space.js';
import { earthFieldUt } from '../../../src/hardware/devices/compass/earth-field.js';
import { rigWith } from '../../support/rigs.js';
import { bytesOf, NONE, sensorBench } from './bench.js';

const partsOf = (type, keys = {}) => {
  const { imu, compass } = rigWith({ 'compass.type': type, ...keys }).hardware;
  return { imu, compass };
};

/** Plain memory with some registers filled in. Reads from `dataAt` give the field, with its lowest bit flickering. */
function registerFile(address, fixed, dataAt, data, flickerAt) {
  const memory = new Uint8Array(256);
  for (const [at, bytes] of Object.entries(fixed)) memory.set(bytesOf(bytes), Number(at));
  let [pointer, first, reads] = [0, false, 0];
  const writes = [];
  return {
    writes,
    start(wanted, read) {
      first = !read;
      if (wanted === address && read && pointer === dataAt) {
        memory.set(bytesOf(data), dataAt);
        memory[dataAt + flickerAt] ^= reads++ & 1;
      }
      return wanted === address;
    },
    write(byte) {
      if (!first) writes.push([pointer, byte].map((value) => value.toString(16).padStart(2, '0')).join('='));
      if (first) pointer = byte;
      else memory[pointer++] = byte;
      first = false;
    },
    read: () => memory[pointer++],
    stop() {},
  };
}

// Each is 20, -10 and 40 microtesla, worked out from the scales and byte orders in other projects' drivers.
describe.each([
  [
    'qmc5883l',
    0x0d,
    { 0x0d: 'ff' },
    0x00,
    '58 02 d4 fe b0 04 00',
    '0a=80 0b=01 09=19',
    '58 02 d4 fe b0 04 02',
  ],
  [
    'qmc5883p',
    0x2c,
    { 0x00: '80' },
    0x01,
    'ee 02 89 fe dc 05',
    '0b=80 29=06 0b=08 0a=0b',
    'ee 02 ff 7f dc 05',
  ],
  [
    'hmc5883l',
    0x1e,
    { 0x0a: '48 34 33' },
    0x03,
    '00 84 01 08 ff be',
    '00=78 01=60 02=00',
    '00 84 f0 00 ff be',
  ],
  [
    'ist8310',
    0x0e,
    { 0x00: '10' },
    0x03,
    '42 00 df ff 7b ff',
    '0b=01 41=24 42=c0 0a=01',
    '42 00 00 20 7b ff',
  ],
  [
    'ak8963',
    0x0c,
    { 0x00: '48', 0x10: '80 c0 40' },
    0x03,
    'bd ff 6b 00 9c fe 10',
    '0a=00 0a=0f 0a=00 0a=16',
    'bd ff 6b 00 9c fe 18',
  ],
  [
    'bno055',
    0x28,
    { 0x00: 'a0' },
    0x0e,
    '40 01 60 ff 80 02',
    '07=00 3d=00 07=01 09=6d 07=00 3e=00 41=24 42=00 3d=02',
    null,
  ],
])('the %s', (type, address, fixed, dataAt, data, setUp, overflow) => {
  const read = (bytes, identity = fixed) => {
    const chip = registerFile(address, identity, dataAt, bytes, type === 'hmc5883l' ? 1 : 0);
    const { compass } = sensorBench({ compass: partsOf(type).compass }, { devices: [chip] }).run(1);
    return { ...compass, writes: chip.writes.join(' ') };
  };

  test('is set up and read byte for byte', () => {
    const { samples, writes } = read(data);
    expect(writes.slice(0, setUp.length)).toBe(setUp);
    const near = (ut) => expect.closeTo(ut, 0);
    expect(samples.at(-1).fieldUt).toEqual({ x: near(20), y: near(-10), z: near(40) });
  });

  test('gives no sample from a field beyond its range, or from another chip, which is left alone', () => {
    if (overflow)
      expect(read(overflow)).toMatchObject({ samples: [], problem: expect.stringMatching(/too strong/) });
    const stranger = read(data, {});
    expect(stranger).toMatchObject({
      samples: [],
      problem: expect.stringMatching(/is not the expected .*compass\.type/),
    });
    expect(stranger.writes).toMatch(/^(07=00 ?)*$/);
  });
});

const BNO_IMU = { 'imu.type': 'bno055' };
const ON_ITS_SIDE = { 'imu.forward': '-y', 'imu.up': '+x' };

describe.each([
  ['a QMC5883L', 'qmc5883l', {}],
  ['a QMC5883P', 'qmc5883p', {}],
  ['an HMC5883L', 'hmc5883l', {}],
  ['an IST8310', 'ist8310', {}],
  ['an MPU-9250', 'ak8963', ON_ITS_SIDE],
  ['a BNO055 that is the IMU too', 'bno055', { ...BNO_IMU, ...ON_ITS_SIDE }],
  ['a BNO055 beside an MPU-6050', 'bno055', {}],
])('%s in the simulator', (_name, type, keys) => {
  const start = () => sensorBench(partsOf(type, keys), { flaws: { compassOffsetUt: NONE } });

  test("reads London's field 25 times a second, with the bow to the east", () => {
    const bench = start();
    bench.run(1.5);
    const { compass, imu } = bench.run(2);
    expect(compass.samples.length).toBeGreaterThanOrEqual(48);
    expect(imu.samples.length).toBeGreaterThanOrEqual(398);
    const mean = (axis) =>
      compass.samples.reduce((sum, { fieldUt }) => sum + fieldUt[axis], 0) / compass.samples.length;
    expect([...'xyz'].map(mean)).toEqual([0.4, 19.5, -45.1].map((ut) => expect.closeTo(ut, 0)));
  });

  test.each(['absent', 'frozen', 'zeros', 'garbage'])(
    'gives nothing while it is %s, and comes back',
    (fault) => {
      const bench = start();
      bench.run(1.5);
      bench.simSensors.fail('compass', fault);
      bench.run(1.3);
      const { compass, imu } = bench.run(2);
      expect(compass).toMatchObject({ samples: [], problem: expect.any(String) });
      expect(imu.problems.size).toBe(0);
      bench.simSensors.restore('compass');
      expect(bench.run(2.5).compass.problem).toBeNull();
    },
  );

  test.each(['compass', 'imu'])('is right again after a brown-out of the %s', (sensor) => {
    const bench = start();
    bench.run(1.5);
    bench.simSensors.fail(sensor, 'brown-out');
    const { samples, problem } = bench.run(3).compass;
    expect(problem).toBeNull();
    expect(samples.filter(({ fieldUt }) => Math.abs(length3(fieldUt) - 49) > 2)).toEqual([]);
  });
});

test.each([
  ['qmc5883l', {}, 'QMC5883L'],
  ['qmc5883p', {}, 'QMC5883P'],
  ['hmc5883l', {}, 'HMC5883L'],
  ['ist8310', { 'compass.address': 0x0d }, 'IST8310'],
  ['ak8963', {}, null],
])('with a %s on the bus, auto finds %j: %s', (type, keys, name) => {
  const bench = sensorBench(partsOf('auto'), { fitted: partsOf(type, keys) });
  expect(bench.run(1.5).compass.samples.length > 0).toBe(name !== null);
  expect(bench.sensors.describe().compass.name).toBe(name);
});

test('a compass inside the IMU is mounted as the IMU is, unless the rig file says otherwise', () => {
  expect(partsOf('ak8963', ON_ITS_SIDE).compass).toMatchObject({ forward: '-y', up: '+x' });
  expect(partsOf('ak8963', { ...ON_ITS_SIDE, 'compass.up': '-x' }).compass).toMatchObject({ up: '-x' });
  expect(partsOf('ist8310', ON_ITS_SIDE).compass).toMatchObject({ forward: '+x', up: '+z' });
});

test.each([
  [{ 'compass.type': 'qmc5883' }, /compass\.type.*qmc5883[lp]/],
  [{ 'compass.up': '-x' }, /must be two different axes/],
  [{ 'compass.port': '/dev/ttyS1' }, /compass\.port.*I2C/],
  [{ 'compass.address': 0x68, 'imu.address': 0x68 }, /compass\.address/],
  [
    {
      'compass.soft_iron': [
        [1, 0, 0],
        [0, -1, 0],
        [0, 0, 1],
      ],
    },
    /soft_iron.*mirror the/,
  ],
])('a rig file with %j is refused', (keys, message) => {
  expect(() => partsOf('auto', keys)).toThrow(message);
});

describe("the Earth's field", () => {
  const london = { latRad: toRad(51.5), lonRad: toRad(-0.12) };
  const declinationDeg = (date, given) => {
    const { x, y } = earthFieldUt(london, date && Date.parse(date) / 1000, given);
    return toDeg(Math.atan2(x, y));
  };

  test('follows the date, and stays at the edge of the model after its last year', () => {
    expect(declinationDeg('2026-12-25')).toBeCloseTo(1.25, 1);
    expect(declinationDeg('2029-11-01')).toBeGreaterThan(1.5);
    expect(declinationDeg('2045-01-01')).toBeCloseTo(declinationDeg('2029-11-01'), 1);
  });

  test("takes a receiver's rolled-over date for no date", () => {
    expect(declinationDeg('2007-05-11')).toBe(declinationDeg(undefined));
  });

  test("takes the rig file's declination", () => {
    expect(declinationDeg('2026-12-25', toRad(-20))).toBeCloseTo(-20, 1);
  });
});
