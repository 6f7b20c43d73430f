import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toLocalM } from '../../../src/control/math/geo.js';
import { toDeg, toRad } from '../../../src/control/math/scalar.js';
import { rms } from '../../../src/control/math/statistics.js';
import { distance } from '../../../src/control/math/vector.js';
import { positionOf, sensorBench, survivesJson } from './bench.js';

const GPS = { position: positionOf('nmea', 0.1) };
const RMC = '$GPRMC,123519,A,4807.038,N,01131.000,E,022.4,084.4,230394,003.1,W*6A\r\n';
const GGA = '$GPGGA,123519,4807.038,N,01131.000,E,1,08,0.9,545.4,M,46.9,M,,*47\r\n';

const sentence = (body) =>
  `$${body}*${Buffer.from(body)
    .reduce((sum, byte) => sum ^ byte, 0)
    .toString(16)
    .padStart(2, '0')}\r\n`;
const rmc = (time, motion = '1.0,90.0', mode = 'A') =>
  sentence(`GNRMC,${time},A,3351.5,S,07039.0,W,${motion},010626,,,${mode}`);

function onPort() {
  const bench = sensorBench(GPS, { fitted: {} });
  bench.run(0.5);
  return (text, gapS = 0.2) => (bench.write(text), bench.run(gapS).position);
}

test('RMC gives the place, and the velocity east and north', () => {
  const [{ place, velocityMps, capturedAtS }] = onPort()(RMC).samples;
  expect([toDeg(place.latRad), toDeg(place.lonRad)]).toEqual([
    expect.closeTo(48.1173, 6),
    expect.closeTo(11.516667, 5),
  ]);
  expect(velocityMps).toEqual({ x: expect.closeTo(11.469), y: expect.closeTo(1.1245) });
  expect(capturedAtS).toBeCloseTo(0.4);
});

test('south and west are negative', () => {
  const [{ place }] = onPort()(rmc('120000.00')).samples;
  expect([toDeg(place.latRad), toDeg(place.lonRad)]).toEqual([
    expect.closeTo(-33.858333, 5),
    expect.closeTo(-70.65, 5),
  ]);
});

test('GGA serves alone, and is not counted twice beside RMC', () => {
  const send = onPort();
  expect(send(GGA).samples).toMatchObject([{ kind: 'earth', velocityMps: null }]);
  expect(send(RMC).samples).toEqual([]);
  expect(send(sentence('GPGGA,123520,4807.038,N,01131.000,E,1,08,0.9,545.4,M,46.9,M,,')).samples).toEqual([]);
});

test.each([
  ['0.1,', { x: 0, y: 0 }],
  ['2.0,', null],
  [',', null],
])('an empty course or speed (%s) is not read as due north', (motion, velocityMps) => {
  expect(onPort()(rmc('120000.00', motion)).samples[0].velocityMps).toEqual(velocityMps);
});

test.each([
  sentence('GNRMC,,V,,,,,,,,,,N'),
  sentence('GNRMC,120000.00,A,,,,,,,010626,,,A'),
  sentence('GPGGA,123519,4807.038,N,01131.000,E,0,00,,,M,,M,,'),
  rmc('120000.00', '1.0,90.0', 'E'),
])('%s is no fix', (text) => {
  expect(onPort()(text)).toMatchObject({ samples: [], problem: expect.stringMatching(/no fix.*sky/) });
});

test('a wrong checksum and other sentences are skipped, and binary before a sentence does no harm', () => {
  const send = onPort();
  expect(send(RMC.replace('4807', '4907') + sentence('GPGSV,1,1,00') + sentence('PUBX,00')).samples).toEqual(
    [],
  );
  expect(send(`\xb5b\x01\x07${RMC}`).samples).toHaveLength(1);
});

test("fixes are timed by the receiver's clock, through jitter and past midnight", () => {
  const send = onPort();
  const times = ['235959.400', '235959.600', '235959.800', '000000.000', '000000.200'];
  const gapsS = [0.25, 0.15, 0.2, 0.27, 0.2];
  const capturedAtS = times.map((time, i) => send(rmc(time), gapsS[i]).samples[0].capturedAtS);
  expect(capturedAtS).toEqual([0.4, 0.6, 0.8, 1, 1.2].map((atS) => expect.closeTo(atS, 3)));
});

test('a receiver that sets its clock back is trusted again', () => {
  const send = onPort();
  send(rmc('120013.00'), 1);
  const counts = [1, 2, 3, 4, 5].map((second) => send(rmc(`12001${second}.00`), 1).samples.length);
  expect(counts.slice(-2)).toEqual([1, 1]);
});

function underWay(flaws, seed) {
  const origin = { latRad: toRad(-33.9), lonRad: toRad(151.2) };
  const bench = sensorBench(GPS, { origin, flaws, seed });
  const placeAt = (timeS) => ({ x: 0.8 * timeS, y: -0.6 * timeS });
  bench.truth.pose = () => ({ positionM: placeAt(bench.clock.nowS()), velocityMps: placeAt(1) });
  const errorM = (fix) => distance(toLocalM(origin, fix.place), placeAt(fix.capturedAtS));
  return { ...bench, errorM };
}

test('the simulated receiver gives five fixes a second, which wander half a metre', () => {
  const runs = Array.from({ length: 60 }, (_, seed) => {
    const bench = underWay({}, seed);
    bench.run(0.5);
    return bench.run(1).position.samples.map((fix) => ({ ...fix, errorM: bench.errorM(fix) }));
  }).flat();
  expect(runs).toHaveLength(300);
  expect(Math.abs(rms(runs.map(({ errorM }) => errorM)) - 0.5)).toBeLessThan(0.08);
  expect(rms(runs.map(({ velocityMps }) => distance(velocityMps, { x: 0.8, y: -0.6 })))).toBeLessThan(0.08);
});

test.each([
  ['absent', /Waiting for the GPS at/],
  ['stopped', /Nothing readable.*9600 baud/],
  ['garbage', /Nothing readable/],
  ['late-burst', /Nothing readable/],
  ['no-fix', /no fix/],
])('%s is named, and afterwards each fix has its true time', (fault, problem) => {
  const bench = underWay({ gpsWanderM: 0 });
  bench.run(2);
  bench.simSensors.fail('position', fault);
  expect(bench.run(4.5).position.problem).toMatch(problem);
  bench.simSensors.restore('position');
  const after = bench.run(15).position;
  expect(after.problem).toBeNull();
  expect(Math.max(...after.samples.map(bench.errorM))).toBeLessThan(0.1);
});

test('whatever stands in a sentence, fixes are valid', () => {
  const fields = 'GNRMC,120000.00,A,3351.5,S,07039.0,W,1.0,90.0,010626,,,A'.split(',');
  const junk = fc.oneof(
    fc.string({ maxLength: 8 }),
    fc.constantFrom('', '-0', 'NaN', '1e999', '9999.9', '.'),
  );
  const property = fc.property(fc.array(fc.tuple(fc.nat(12), junk), { maxLength: 3 }), (changes) => {
    const { samples, problem } = onPort()(
      sentence(changes.reduce((all, [at, text]) => all.with(at, text), fields).join()),
      0.01,
    );
    expect(survivesJson(samples)).toBe(true);
    expect(problem ?? '').not.toMatch(/driver/);
    for (const { place } of samples) expect(Math.abs(place.latRad)).toBeLessThanOrEqual(Math.PI / 2);
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) });
});
