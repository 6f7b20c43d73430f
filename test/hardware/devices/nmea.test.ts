import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toLocalM } from '../../../src/control/math/geo.js';
import { toDeg, toRad } from '../../../src/control/math/scalar.js';
import { rms } from '../../../src/control/math/statistics.js';
import { distance } from '../../../src/control/math/vector.js';
import { POSITION_LIMITS } from '../../../src/control/sensing/sensors.js';
import { positionRules } from '../../../src/hardware/devices/samples.js';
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
const gga = (time, quality = '1,08,0.9') =>
  sentence(`GNGGA,${time},3351.5,S,07039.0,W,${quality},5.0,M,46.9,M,,`);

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

test('GGA serves alone, with its satellites and HDOP', () => {
  expect(onPort()(GGA).samples).toMatchObject([{ velocityMps: null, satellites: 8, hdop: 0.9 }]);
});

test('empty satellites and HDOP are left out, and not read as zero', () => {
  const [fix] = onPort()(gga('120000.00', '1,,')).samples;
  expect(Object.keys(fix)).toEqual(['kind', 'capturedAtS', 'place', 'velocityMps']);
});

test.each([
  rmc('120000.00') + gga('120000.00', '6,00,99.9'),
  gga('120000.00') + rmc('120000.00', '1.0,90.0', 'E'),
  rmc('120000.00', '1.0,90.0', 'E') + gga('120000.00'),
])('a place that either sentence calls dead reckoning is no fix: %#', (text) => {
  expect(onPort()(text).samples).toEqual([]);
});

test("a driver's satellites and HDOP are passed on, unless they are no numbers", () => {
  const fix = { kind: 'earth', capturedAtS: 1, place: { latRad: 0, lonRad: 0 }, velocityMps: null };
  const clean = (quality) => positionRules(GPS.position).clean({ ...fix, ...quality }, 1);
  expect(clean({ satellites: 3, hdop: 25 })).toStrictEqual({ ...fix, satellites: 3, hdop: 25 });
  expect(clean({ satellites: null, hdop: NaN })).toStrictEqual(fix);
  expect(survivesJson(clean({ hdop: Infinity }))).toBe(true);
});

const EPOCHS = 12;
const GSV = sentence('GPGSV,3,1,11,03,03,111,00,04,15,270,00,06,01,010,00,13,06,292,00');

/** Each sentence is [kind, seconds into the burst, every how many epochs]. An epoch's HDOP is its number. */
function receive(periodS, sentences) {
  const bench = sensorBench(GPS, { fitted: {} });
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const time = (120000 + epoch * periodS).toFixed(2);
    const texts = { RMC: rmc(time), GGA: gga(time, `1,07,${epoch}`), GSV };
    for (const [kind, intoS, every = 1] of sentences)
      if (epoch % every === 0) bench.clock.after(1 + epoch * periodS + intoS, () => bench.write(texts[kind]));
  }
  const fixes = [];
  while (bench.clock.nowS() < 2 + EPOCHS * periodS) {
    for (const fix of bench.run(0.02).position.samples)
      fixes.push({ ...fix, epoch: (fix.capturedAtS - 0.9) / periodS, arrivedAtS: bench.clock.nowS() });
  }
  return fixes;
}

const SATELLITE_LIST = Array.from({ length: 10 }, (_, line) => ['GSV', 0.076 * line]);

// prettier-ignore
test.each([
  ['RMC then GGA', 0.2, [['RMC', 0], ['GGA', 0.07]]],
  ['GGA then RMC', 0.2, [['GGA', 0], ['RMC', 0.07]]],
  ['RMC every 2 s', 1, [['RMC', 0, 2], ['GGA', 0.07]]],
  ['RMC every fifth fix', 0.2, [['GGA', 0], ['RMC', 0.07, 5]]],
  ['GGA every fifth fix', 1, [['RMC', 0], ['GGA', 0.07, 5]]],
  ['RMC late in the burst', 1, [['GGA', 0], ['RMC', 0.76]]],
  ['RMC both late and rare', 1, [['GGA', 0], ['RMC', 0.76, 2]]],
  ['RMC after a long list of satellites', 1, [...SATELLITE_LIST, ['RMC', 0.76]]],
])('%s: every fix is used at its true age, with its velocity and quality', (_, periodS, sentences) => {
  const fixes = receive(periodS, sentences);
  const every = Object.fromEntries(sentences.map(([kind, , each = 1]) => [kind, each]));
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const own = fixes.filter((fix) => Math.abs(fix.epoch - epoch) * periodS < 0.01);
    expect(own.filter((fix) => fix.velocityMps)).toHaveLength(epoch % every.RMC === 0 ? 1 : 0);
    expect(own.at(-1).hdop).toBe(every.GGA && epoch - (epoch % every.GGA));
  }
  const gapsS = fixes.slice(1).map((fix, i) => fix.arrivedAtS - fixes[i].arrivedAtS);
  expect(Math.max(...gapsS)).toBeLessThan(POSITION_LIMITS.gps.lateS);
});

test('a fix is given once, even when its RMC comes late in every burst', () => {
  const fixes = receive(1, [
    ['GGA', 0],
    ['RMC', 0.76],
  ]);
  expect(fixes.filter(({ epoch }) => epoch > 0.5)).toHaveLength(EPOCHS - 1);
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
  const sentences = fc.constantFrom(
    ...[rmc('120000.00'), gga('120000.00')].map((text) => text.slice(1, -5).split(',')),
  );
  const junk = fc.oneof(
    fc.string({ maxLength: 8 }),
    fc.constantFrom('', '-0', 'NaN', '1e999', '9999.9', '.'),
  );
  const property = fc.property(
    sentences,
    fc.array(fc.tuple(fc.nat(12), junk), { maxLength: 3 }),
    (fields, changes) => {
      const { samples, problem } = onPort()(
        sentence(changes.reduce((all, [at, text]) => all.with(at, text), fields).join()),
      );
      expect(survivesJson(samples)).toBe(true);
      expect(problem ?? '').not.toMatch(/driver/);
      for (const { place } of samples) expect(Math.abs(place.latRad)).toBeLessThanOrEqual(Math.PI / 2);
    },
  );
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) });
});
