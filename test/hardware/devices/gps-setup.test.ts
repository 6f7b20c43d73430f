import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toLocalM } from '../../../src/control/math/geo.js';
import { distance } from '../../../src/control/math/vector.js';
import { sentenceType } from '../../../src/hardware/devices/nmea-sentence.js';
import { SimClock } from '../../../src/sim/clock.js';
import { DEFAULT_ORIGIN } from '../../../src/sim/devices/sim-sensors.js';
import { SimUblox } from '../../../src/sim/devices/ublox.js';
import { rigWith } from '../../support/rigs.js';
import { bytesOf, sensorBench } from './bench.js';

const FUZZ = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 100) };
const gps = (keys = {}) => ({
  position: rigWith({ position: { type: 'nmea', port: '/dev/serial0', ...keys } }).hardware.position,
});

function underWay(flaws, keys) {
  const bench = sensorBench(gps(keys), { flaws: { gpsWanderM: 0, ...flaws } });
  const placeAt = (timeS) => ({ x: timeS, y: 0 });
  bench.truth.pose = () => ({ positionM: placeAt(bench.clock.nowS()), velocityMps: placeAt(1) });
  const lateM = (fix) => distance(toLocalM(DEFAULT_ORIGIN, fix.place), placeAt(fix.capturedAtS));
  function expectFiveASecond() {
    const { samples, problems } = bench.run(4).position;
    expect([samples.length, problems.size]).toEqual([20, 0]);
    expect(Math.max(...samples.map(lateM))).toBeLessThan(0.1);
  }
  return { ...bench, expectFiveASecond };
}

test.each([
  ['m8', null],
  ['m8', 115_200],
  ['m10', null],
  ['m10', 9600],
])('a u-blox %s at %s baud is set to 5 Hz, and again after each loss of power', (gpsUblox, gpsBaud) => {
  const bench = underWay({ gpsUblox, gpsBaud });
  bench.run(9);
  bench.expectFiveASecond();
  for (let cut = 0; cut < 4; cut++) {
    bench.simSensors.fail('position', 'brown-out');
    bench.run(9);
    bench.expectFiveASecond();
  }
  bench.simSensors.fail('position', 'absent');
  bench.run(1);
  bench.simSensors.restore('position');
  bench.run(11);
  bench.expectFiveASecond();
});

test.each([4800, 19_200, 38_400, 57_600, 115_200, 230_400])(
  'a receiver at %i baud is found and named',
  (gpsBaud) => {
    const bench = underWay({ gpsBaud, gpsHz: 1 });
    bench.run(9);
    expect(bench.run(30).position).toMatchObject({ samples: { length: 30 }, problems: new Set() });
    expect(bench.sensors.describe().position.name).toBe(`GPS (${gpsBaud} baud)`);
  },
);

test('a wrong baud in the rig file is got round, unless that is forbidden', () => {
  const heard = (keys) => underWay({ gpsBaud: 9600 }, { baud: 57_600, ...keys }).run(12).position.problem;
  expect(heard({})).toBeNull();
  expect(heard({ configure: false })).toMatch(/Nothing readable.*57600 baud/);
});

test.each([13, 16, 19, 22])(
  'a receiver that was silent for %i s is heard within 3 s of its return',
  (silentS) => {
    const bench = underWay({ gpsBaud: 38_400 });
    bench.run(3);
    bench.simSensors.fail('position', 'stopped');
    bench.run(silentS);
    bench.simSensors.restore('position');
    expect(bench.run(3).position.problem).toBeNull();
  },
);

const RMC = '$GPRMC,123519,A,4807.038,N,01131.000,E,022.4,084.4,230394,003.1,W*6A\r\n';
// As pyubx2 writes them.
const M10 = [
  'B5 62 06 8A 18 00 00 01 00 00 CA 00 91 20 00 C0 00 91 20 00 C5 00 91 20 00 B1 00 91 20 00 6D 76',
  'B5 62 06 8A 0A 00 00 01 00 00 01 00 21 30 C8 00 B5 81',
].map(bytesOf);
const M8 = [
  ...['01 00 FB 11', '02 00 FC 13', '03 00 FD 15', '05 00 FF 19'].map((end) => `B5 62 06 01 03 00 F0 ${end}`),
  'B5 62 06 08 06 00 C8 00 01 00 01 00 DE 6A',
].map(bytesOf);
const ANSWERS = {
  m10: { 0x8a: 'B5 62 05 01 02 00 06 8A 98 C1' },
  m8: {
    0x8a: 'B5 62 05 00 02 00 06 8A 97 BC',
    0x01: 'B5 62 05 01 02 00 06 01 0F 38',
    0x08: 'B5 62 05 01 02 00 06 08 16 3F',
  },
};

/** What is written to a receiver that repeats one sentence, and answers each message by its id. */
function sentTo({ hz = 1, answers = {}, keys, durationS, noise = [] }) {
  const bench = sensorBench(gps(keys), { fitted: {} });
  let answered = 0;
  for (let tenth = 0; tenth < 10 * durationS; tenth++) {
    expect(bench.run(0.1).position.problem ?? '').not.toMatch(/driver/);
    bench.write(noise[tenth] ?? []);
    if (tenth % (10 / hz) === 0) bench.write(RMC);
    const answer = bench.sent.length > answered && answers[bench.sent[answered++][3]];
    if (answer) for (const byte of bytesOf(answer)) bench.write([byte]);
  }
  return bench.sent;
}

describe('the bytes that are sent', () => {
  test('to an M10 and to an M8 are those that u-blox specifies', () => {
    expect(sentTo({ answers: ANSWERS.m10, durationS: 3.5 })).toEqual(M10);
    expect(sentTo({ answers: ANSWERS.m8, durationS: 3.5 })).toEqual([M10[0], ...M8]);
  });

  test('to another make are few, and never a change of rate', () => {
    expect(sentTo({ durationS: 60 })).toEqual([1, 2, 3].flatMap(() => [M10[0], M8[0]]));
  });

  test('to a quick receiver, or with configure = false, are none', () => {
    expect(sentTo({ hz: 5, durationS: 10 })).toEqual([]);
    expect(sentTo({ hz: 10, durationS: 10 })).toEqual([]);
    expect(sentTo({ keys: { configure: false }, durationS: 10 })).toEqual([]);
  });
});

describe('fuzzing', () => {
  const damaged = (bytes) =>
    fc
      .tuple(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }))
      .map(([at, bits]) => bytes.with(at, bytes[at] ^ bits));
  const junk = fc.array(fc.nat(255), { maxLength: 60 });

  test('noise and damaged answers are never taken for an acceptance', () => {
    const piece = fc.oneof(junk, damaged(bytesOf(ANSWERS.m10[0x8a])), damaged(bytesOf(ANSWERS.m8[0x01])));
    const property = fc.property(fc.array(piece, { minLength: 60, maxLength: 60 }), (noise) => {
      const sent = sentTo({ durationS: 6, noise });
      expect(sent.length).toBeGreaterThan(0);
      for (const message of sent) expect([M10[0], M8[0]]).toContainEqual(message);
    });
    fc.assert(property, { ...FUZZ, numRuns: FUZZ.numRuns / 4 });
  });

  test('noise and a damaged sentence never pass for the right baud', () => {
    expect(sentenceType(RMC.trim())).toBe('RMC');
    const line = [...Buffer.from(RMC.trim())];
    const property = fc.property(fc.oneof(junk, damaged(line)), (bytes) => {
      const text = Buffer.from(bytes).toString('latin1');
      // A checksum may be written in either case.
      expect(sentenceType(text)).toBe(text.endsWith('*6a') ? 'RMC' : null);
    });
    fc.assert(property, { ...FUZZ, numRuns: 10 * FUZZ.numRuns });
  });

  test('the simulated u-blox acts on no damaged message', () => {
    const property = fc.property(
      fc.constantFrom('m8', 'm10'),
      fc.oneof(junk, ...[...M8, ...M10].map(damaged)),
      (model, bytes) => {
        const cable = { answers: [], send: (answer) => cable.answers.push(answer) };
        new SimUblox(new SimClock(), model, cable);
        for (const byte of bytes) cable.onByte(byte);
        expect(cable.answers).toEqual([]);
      },
    );
    fc.assert(property, FUZZ);
  });
});
