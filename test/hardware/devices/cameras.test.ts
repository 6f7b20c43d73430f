import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mean, rms } from '../../../src/control/math/statistics.js';
import {
  I2C,
  PERFECT,
  SERIAL,
  ballAt,
  bytesOf,
  scriptedDevice,
  sensorBench,
  survivesJson,
  trackerOf,
} from './bench.js';

const CAMERAS = [
  { name: 'Pixy2 on I2C', tracker: trackerOf('pixy2', I2C), minHz: 55, timingS: 0.001 },
  { name: 'Pixy2 on a serial port', tracker: trackerOf('pixy2', SERIAL), minHz: 55, timingS: 0.001 },
  { name: 'HuskyLens on I2C', tracker: trackerOf('huskylens', I2C), minHz: 27, timingS: 0.004 },
  {
    name: 'HuskyLens on a serial port',
    tracker: trackerOf('huskylens', SERIAL),
    minHz: 19,
    timingS: 0.004,
  },
  { name: 'JSON lines', tracker: trackerOf('json-lines', SERIAL), minHz: 27, timingS: 0.004 },
];

function started(tracker, options) {
  const bench = sensorBench({ tracker }, options);
  bench.run(2.5);
  return bench;
}

describe.each(CAMERAS)('$name', ({ tracker, minHz, timingS }) => {
  test('gives the direction and range of a marker off the axis, without bias', () => {
    const bench = sensorBench({ tracker });
    bench.truth.view = () => [ballAt(2, 0.35, -0.2), ballAt(1, -0.2, 0, 2)];
    bench.run(2.5);
    const { samples, problems } = bench.run(6).camera;
    expect([...problems]).toEqual([]);
    expect(samples.length / 6).toBeGreaterThan(minHz);
    const sightings = samples.flatMap((frame) => frame.sightings);
    expect(sightings.map(({ id, clipped }) => ({ id, clipped }))).toEqual(
      samples.map(() => ({ id: 1, clipped: false })),
    );
    expect(Math.abs(mean(sightings.map((seen) => seen.rangeM)) / 2 - 1)).toBeLessThan(0.005);
    expect(Math.abs(mean(sightings.map((seen) => seen.bearingRad)) - 0.35)).toBeLessThan(0.002);
    expect(Math.abs(mean(sightings.map((seen) => seen.elevationRad)) + 0.2)).toBeLessThan(0.002);
  });

  test('knows when each frame was exposed', () => {
    const bench = sensorBench({ tracker });
    // Each picture has the marker in one of 30 places, which tells which exposure a frame came from.
    const exposedAtS = [];
    bench.truth.view = () => [ballAt(2, 0.025 * ((exposedAtS.push(bench.clock.nowS()) - 1) % 30) - 0.4)];
    bench.run(3);
    const errorsS = bench.run(5).camera.samples.map(({ capturedAtS, sightings }) => {
      const place = Math.round((sightings[0].bearingRad + 0.4) / 0.025);
      return Math.min(
        ...exposedAtS.filter((_, i) => i % 30 === place).map((atS) => Math.abs(atS - capturedAtS)),
      );
    });
    expect(rms(errorsS)).toBeLessThan(timingS);
  });

  test('reports several markers at once', () => {
    const markers = [1, 2, 3].map((id) => ({ id, sizeM: 0.25 }));
    const bench = sensorBench({ tracker: { ...tracker, markers } }, { flaws: PERFECT });
    bench.truth.view = () => [ballAt(2, 0.3), ballAt(3, 0, 0, 2), ballAt(4, -0.3, 0, 3)];
    const { sightings } = bench.run(3).camera.samples.at(-1);
    expect(sightings.map(({ id, rangeM }) => [id, Math.round(rangeM)]).sort()).toEqual([
      [1, 2],
      [2, 3],
      [3, 4],
    ]);
  });

  test('seeing no marker is an empty frame, and no problem', () => {
    const bench = started(tracker);
    bench.simSensors.fail('camera', 'blind');
    bench.run(0.2);
    const { samples, problems } = bench.run(2).camera;
    expect(problems.size).toBe(0);
    expect(samples.length).toBeGreaterThan(minHz);
    expect(samples.flatMap((frame) => frame.sightings)).toEqual([]);
  });

  test.each(['absent', 'stopped', 'empty', 'garbage', 'cut-off', 'bad-checksum'])(
    '%s: there are no frames, not even empty ones, a problem is named, and it comes back',
    (fault) => {
      const bench = started(tracker);
      bench.simSensors.fail('camera', fault);
      bench.run(0.15);
      const during = bench.run(1.5).camera;
      expect(during.samples).toEqual([]);
      expect(during.problem).toMatch(/^[A-Z].*: .*\.$/);

      bench.simSensors.restore('camera');
      const after = bench.run(3).camera;
      expect(after.problem).toBeNull();
      expect(after.samples.at(-1).sightings).toHaveLength(1);
    },
  );

  test.each([0.3, 1.5])('frames that are held for %f s and then come in a burst are dropped', (stallS) => {
    const bench = started(tracker, { flaws: PERFECT });
    bench.simSensors.fail('camera', 'late-burst');
    bench.run(stallS - 0.1);
    bench.truth.view = () => [ballAt(2, 0.3)];
    bench.run(0.1);
    bench.simSensors.restore('camera');
    const { samples, problem } = bench.run(2).camera;
    expect(problem).toBeNull();
    expect(samples.length).toBeGreaterThan(minHz);
    expect(samples.filter(({ sightings }) => Math.abs(sightings[0].bearingRad - 0.3) > 0.02)).toEqual([]);
  });
});

test('a camera at another baud is named, with the baud that was tried', () => {
  const fitted = { tracker: trackerOf('pixy2', { ...SERIAL, baud: 115200 }) };
  const { samples, problem } = sensorBench({ tracker: trackerOf('pixy2', SERIAL) }, { fitted }).run(5).camera;
  expect(samples).toEqual([]);
  expect(problem).toMatch(/Pixy2 at \/dev\/serial0.*19200 baud.*PixyMon/);
});

const PIXY2_VERSION = bytesOf('AF C1 0F 10 0D 03 00 22 03 00 0A 00 67 65 6E 65 72 61 6C 00 00 00');
const PIXY2_BLOCK = bytesOf('AF C1 21 0E E2 01 01 00 2C 01 68 00 28 00 1E 00 00 00 07 FF');

function scriptedPixy2(answer, changes) {
  const device = scriptedDevice(0x54, (request) => (request[2] === 0x0e ? PIXY2_VERSION : answer(request)));
  return sensorBench({ tracker: trackerOf('pixy2', I2C, changes) }, { devices: [device] });
}

describe("the Pixy2's packets, as its maker defines them", () => {
  test('a version, and a block of 40 by 30 at (300, 104)', () => {
    let request;
    const bench = scriptedPixy2((bytes) => ((request = bytes), PIXY2_BLOCK));
    const [seen] = bench.run(0.1).camera.samples[0].sightings;
    expect(request).toEqual(bytesOf('AE C1 20 02 01 04'));
    expect(bench.sensors.describe().camera.name).toBe('Pixy2 (firmware 3.0.10)');
    // It is 142 px right of the centre, at a focal length of 274 px, and reaches past the edge.
    expect(seen).toMatchObject({ id: 1, elevationRad: 0, clipped: true });
    expect(seen.bearingRad).toBeCloseTo(-Math.atan(142 / 274), 2);
  });

  test('"nothing seen" is a frame, and "busy" is not', () => {
    expect(scriptedPixy2(() => bytesOf('AF C1 21 00 00 00')).run(0.1).camera.samples[0].sightings).toEqual(
      [],
    );
    expect(scriptedPixy2(() => bytesOf('AF C1 03 01 FE 00 FE')).run(1).camera.samples).toEqual([]);
  });

  test('filler before the answer is skipped', () => {
    expect(
      scriptedPixy2(() => [0x80, 0x80, ...PIXY2_BLOCK]).run(0.1).camera.samples[0].sightings,
    ).toHaveLength(1);
  });

  test('teaching by its button is named', () => {
    expect(scriptedPixy2(() => bytesOf('AF C1 03 01 FB 00 FB')).run(5).camera.problem).toMatch(/button/);
  });

  test('broken answers on I2C name the setting that slows the bus', () => {
    const garbled = bytesOf('AF C1 21 0E 00 00 FF FF');
    expect(scriptedPixy2(() => garbled).run(1).camera.problem).toMatch(/broken answers.*board\.i2c_khz/);
    const fromTheStart = scriptedDevice(0x54, () => garbled);
    const bench = sensorBench({ tracker: trackerOf('pixy2', I2C) }, { devices: [fromTheStart] });
    expect(bench.run(5).camera.problem).toMatch(/no readings.*board\.i2c_khz/);
  });

  test('a colour code goes by the digits that PixyMon shows', () => {
    let request;
    const block = bytesOf('AF C1 21 0E 60 01 0A 00 9E 00 68 00 28 00 28 00 00 00 00 00');
    const bench = scriptedPixy2((bytes) => ((request = bytes), block), {
      markers: [{ id: 12, sizeM: 0.25 }],
    });
    expect(bench.run(0.1).camera.samples[0].sightings).toMatchObject([{ id: 12, bearingRad: 0 }]);
    expect(request[4]).toBe(0x80);
  });
});

const HUSKY_OK = bytesOf('55 AA 11 00 2E 3E');
const HUSKY_INFO_5 = bytesOf('55 AA 11 0A 29 01 00 01 00 05 00 00 00 00 00 4A');
const HUSKY_INFO_6 = bytesOf('55 AA 11 0A 29 01 00 01 00 06 00 00 00 00 00 4B');
const HUSKY_BLOCK = bytesOf('55 AA 11 0A 2A 2C 01 C8 00 0A 00 14 00 01 00 58');

function scriptedHusky(answer, changes) {
  const requests = [];
  const device = scriptedDevice(0x32, (request) => {
    requests.push(request);
    return request[4] === 0x2c || request[4] === 0x2d ? HUSKY_OK : answer(requests.length);
  });
  return {
    requests,
    ...sensorBench({ tracker: trackerOf('huskylens', I2C, changes) }, { devices: [device] }),
  };
}

describe("the HuskyLens's packets, as its maker defines them", () => {
  test('knock, algorithm, and a block at (300, 200); a repeated picture counts once', () => {
    const bench = scriptedHusky((count) => [
      0,
      0,
      ...(count < 5 ? HUSKY_INFO_5 : HUSKY_INFO_6),
      0,
      ...HUSKY_BLOCK,
    ]);
    const { samples } = bench.run(0.4).camera;
    expect(bench.requests.slice(0, 3)).toEqual(
      ['55 AA 11 00 2C 3C', '55 AA 11 02 2D 04 00 43', '55 AA 11 02 27 01 00 3A'].map(bytesOf),
    );
    expect(samples).toHaveLength(1);
    const [{ bearingRad, elevationRad }] = samples[0].sightings;
    expect(bearingRad).toBeCloseTo(-Math.atan(140 / 277), 2);
    expect(elevationRad).toBeCloseTo(-Math.atan(80 / Math.hypot(277, 140)), 2);
  });

  test('tags are algorithm 5, which is set again in case its dial was turned', () => {
    const markers = [1, 2].map((id) => ({ id, sizeM: 0.1 }));
    const bench = scriptedHusky((count) => [...(count % 2 ? HUSKY_INFO_5 : HUSKY_INFO_6), ...HUSKY_BLOCK], {
      algorithm: 'tag',
      markers,
    });
    bench.run(3);
    expect(bench.requests[2]).toEqual(bytesOf('55 AA 11 00 24 34'));
    expect(bench.requests.filter((request) => request[4] === 0x2d)).toEqual(
      Array(2).fill(bytesOf('55 AA 11 02 2D 05 00 44')),
    );
  });

  test('another count of learnt ids sets the algorithm at once, and its blocks are no markers', () => {
    const otherInfo = bytesOf('55 AA 11 0A 29 01 00 02 00 07 00 00 00 00 00 4D');
    const bench = scriptedHusky((count) => [...(count === 5 ? otherInfo : HUSKY_INFO_5), ...HUSKY_BLOCK]);
    expect(bench.run(0.3).camera.samples).toEqual([]);
    expect(bench.requests[5][4]).toBe(0x2d);
  });
});

test.each([
  [0.15, I2C],
  [0.5, I2C],
  [1, I2C],
  [0.5, SERIAL],
  [2, SERIAL],
])(
  'a HuskyLens that takes %f s to load its algorithm starts, and then never pauses (%o)',
  (algorithmLoadS, connection) => {
    const bench = sensorBench({ tracker: trackerOf('huskylens', connection) }, { flaws: { algorithmLoadS } });
    const starting = bench.run(2.5 + algorithmLoadS).camera;
    expect([...starting.problems].join()).not.toMatch(/check/);
    const { samples, problems } = bench.run(5).camera;
    expect([...problems]).toEqual([]);
    expect(samples.filter(({ sightings }) => sightings.length === 1).length).toBeGreaterThan(90);
    expect(
      Math.max(...samples.slice(1).map((frame, i) => frame.capturedAtS - samples[i].capturedAtS)),
    ).toBeLessThan(0.2);
  },
);

describe('whatever a camera answers, frames are valid and the driver finds its way back', () => {
  const sum = (bytes) => bytes.reduce((all, byte) => all + byte, 0);
  const noise = (maxLength) => fc.array(fc.nat(255), { maxLength });
  // Mostly small numbers, so that many blocks are of a wanted id and inside the picture.
  const words = (count) =>
    fc
      .array(fc.oneof(fc.nat(1), fc.nat(330), fc.nat(0xffff)), { minLength: count, maxLength: count })
      .map((all) => all.flatMap((word) => [word & 0xff, word >> 8]));
  const damaged = (packets) =>
    fc.oneof(
      packets,
      noise(80),
      fc.tuple(packets, fc.nat(40), noise(8)).map(([bytes, at, junk]) => [...bytes.slice(0, at), ...junk]),
    );

  function holds(answers, makeBench, good) {
    const property = fc.property(fc.array(answers, { minLength: 5, maxLength: 20 }), (script) => {
      const bench = makeBench((count) => script.shift() ?? good(count));
      const { samples, problems } = bench.run(0.5).camera;
      expect(survivesJson(samples)).toBe(true);
      expect([...problems].join()).not.toMatch(/driver/);
      for (const { rangeM, bearingRad } of samples.flatMap((frame) => frame.sightings)) {
        expect(rangeM).toBeGreaterThan(0.1);
        expect(Math.abs(bearingRad)).toBeLessThan(Math.PI / 2);
      }
      script.length = 0;
      expect(bench.run(1).camera.problem).toBeNull();
    });
    fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 50) });
  }

  test('Pixy2', () => {
    const packet = fc.array(words(7), { maxLength: 5 }).map((blocks) => {
      const payload = blocks.flat();
      return [0xaf, 0xc1, 0x21, payload.length, sum(payload) & 0xff, sum(payload) >> 8, ...payload];
    });
    holds(damaged(packet), scriptedPixy2, () => PIXY2_BLOCK);
  });

  test('HuskyLens', () => {
    const frame = (command, data) => [
      0x55,
      0xaa,
      0x11,
      10,
      command,
      ...data,
      sum([0x1a, command, ...data]) & 0xff,
    ];
    const packets = fc
      .tuple(words(5), fc.array(words(5), { maxLength: 3 }))
      .map(([info, blocks]) => [...frame(0x29, info), ...blocks.flatMap((block) => frame(0x2a, block))]);
    holds(damaged(packets), scriptedHusky, (count) => [
      ...(count % 2 ? HUSKY_INFO_5 : HUSKY_INFO_6),
      ...HUSKY_BLOCK,
    ]);
  });
});
