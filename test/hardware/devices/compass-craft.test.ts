import { expect, onTestFinished, test } from 'vitest';
import { setKeys } from '../../../src/config/edit.js';
import { loadRig, parseRig } from '../../../src/config/rig.js';
import { toDeg, toRad, wrapAngle } from '../../../src/control/math/scalar.js';
import { openLog } from '../../../src/recording/reader.js';
import { launchOnWorkbench } from '../../../src/sim/launch.js';
import { fly, replay, ticksOf, writeLog } from '../../recording/support.js';
import { rigWith } from '../../support/rigs.js';

const COMPASS = { 'compass.type': 'qmc5883l' };
// Seattle, where NOAA's maps show a declination of about 15 degrees east.
const GPS = {
  'position.type': 'nmea',
  'position.port': '/dev/serial0',
  'position.origin': { lat_deg: 47.6, lon_deg: -122.3 },
};
const EXACT = { compassNoiseUt: 0.05, compassOffsetUt: { x: 0, y: 0, z: 0 } };

function start(options) {
  const inputs = [];
  const run = launchOnWorkbench({ flaws: EXACT, ...options, onTick: (tick) => inputs.push(tick.inputs) });
  onTestFinished(() => run.close());
  const during = (durationS) => {
    inputs.length = 0;
    run.advance(durationS);
    const samplesOf = (name) => inputs.flatMap((input) => input[name]?.samples ?? []);
    return { compass: samplesOf('compass'), imu: samplesOf('imu'), problem: inputs.at(-1).compass?.problem };
  };
  return { run, during };
}

const headingRadOf = ({ fieldUt, earthFieldUt }) =>
  Math.atan2(earthFieldUt.y, earthFieldUt.x) - Math.atan2(fieldUt.y, fieldUt.x);

test.each([
  ['as it comes', {}],
  [
    'on its side, askew and mirrored, among iron',
    {
      'compass.forward': '-z',
      'compass.up': '+y',
      'compass.yaw_deg': 25,
      'compass.mirrored': true,
      'compass.hard_iron_ut': [40, -70, 15],
      'compass.soft_iron': [
        [1.1, 0.1, 0],
        [0.1, 0.9, 0.05],
        [0, 0.05, 1],
      ],
    },
  ],
])('a compass %s gives the true heading', (_how, keys) => {
  const { run, during } = start({ rig: rigWith({ ...COMPASS, ...GPS, ...keys }) });
  run.advance(4);
  for (const headingRad of [0, 1, -2.5]) {
    run.world.place({ x: 0, y: 0 }, headingRad);
    const sample = during(0.2).compass.at(-1);
    expect(Math.abs(wrapAngle(headingRadOf(sample) - headingRad))).toBeLessThan(toRad(1));
    expect(sample.fieldUt.z).toBeCloseTo(sample.earthFieldUt.z, 0);
    expect(toDeg(Math.atan2(sample.earthFieldUt.x, sample.earthFieldUt.y))).toBeCloseTo(15, 0);
  }
});

test("a user's driver is turned into body axes, and with no GPS the Earth's field is unknown", () => {
  const needle = {
    name: 'needle',
    i2c: {
      addresses: [0x30],
      *run(device) {
        for (;;) {
          yield* device.sleep(0.05);
          device.emit({ capturedAtS: device.nowS(), fieldUt: { x: 11, y: 20, z: 40 } });
        }
      },
    },
  };
  const keys = {
    'compass.type': 'needle',
    'compass.forward': '+y',
    'compass.up': '-z',
    'compass.hard_iron_ut': [1, 0, 0],
  };
  const rig = parseRig(setKeys(loadRig('boat').text, keys), null, { driverTypes: ['needle'] });
  const { during } = start({ rig, drivers: { compass: { needle } } });
  expect(during(4).compass.at(-1)).toEqual({
    capturedAtS: expect.any(Number),
    fieldUt: { x: 20, y: 10, z: -40 },
    earthFieldUt: null,
  });
});

test.each([
  ['virtual', 25],
  ['firmware', 25],
  ['stock', 10],
])('on the %s board the compass gives %i samples a second and costs the gyro none', (board, rateHz) => {
  const [plain, fitted] = [{}, COMPASS].map((keys) => {
    const { run, during } = start({ rig: rigWith(keys), board, allowStockFirmata: true });
    run.advance(board === 'stock' ? 7 : 2.5);
    return during(1);
  });
  expect(Math.abs(fitted.compass.length - rateHz)).toBeLessThanOrEqual(1);
  expect(fitted.imu.length).toBeGreaterThan(60);
  expect(fitted.imu.length).toBeGreaterThanOrEqual(plain.imu.length - 1);
});

test.each(['absent', 'frozen'])('a compass that is %s is reported, and stops nothing', (kind) => {
  const { run, during } = start({ rig: rigWith(COMPASS) });
  run.advance(3);
  run.faults.set(`compass-${kind}`);
  run.advance(1.5);
  expect(during(1)).toMatchObject({ compass: [], problem: expect.stringMatching(/QMC5883L/) });
  run.operator.arm();
  run.operator.choose('follow');
  run.until('on station', (world) => Math.abs(world.rangeM - 1.5) < 0.2, { withinS: 15 });
  run.faults.set(`compass-${kind}`, false);
  expect(during(1.5).problem).toBeNull();
});

test('a log with a compass replays exactly', async () => {
  const flown = await fly({ rig: rigWith({ ...COMPASS, ...GPS }), durationS: 4.5 });
  const path = writeLog(flown);
  expect(ticksOf(flown.entries).some(({ inputs }) => inputs.compass.samples[0]?.earthFieldUt)).toBe(true);
  expect([...openLog(path).ticks()]).toEqual(ticksOf(flown.entries));
  expect(replay(path)).toMatchObject({ mismatches: 0, uncheckedTicks: 0 });
});
