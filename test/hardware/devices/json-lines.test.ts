import { execFileSync } from 'node:child_process';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { NEVER } from 'rxjs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { rms } from '../../../src/control/math/statistics.js';
import { startSensors } from '../../../src/hardware/devices/sensors.js';
import { nodeHost } from '../../../src/hardware/node/host.js';
import { scratchDir } from '../../support/cli.js';
import { SERIAL, positionOf, sensorBench, survivesJson, trackerOf } from './bench.js';

const MARKERS = '{"markers":[{"id":1,"bearingRad":0.1,"elevationRad":0,"rangeM":2.4}],"ageS":0.04}';
const POSE = '{"xM":1.2,"yM":0.4,"headingRad":1.57,"ageS":0.05}';
const CAMERA = { tracker: trackerOf('json-lines', SERIAL) };
const OVERHEAD = { position: positionOf('json-lines', 0.03) };

function onPipe(rig) {
  const bench = sensorBench(rig, { fitted: {} });
  bench.run(0.5);
  const send = (text, gapS = 0.03) => {
    bench.write(text);
    return bench.run(gapS)[rig.tracker ? 'camera' : 'position'];
  };
  return { ...bench, send };
}

describe('markers', () => {
  test('a line is a frame, as old as it says', () => {
    expect(onPipe(CAMERA).send(`${MARKERS}\n`).samples).toEqual([
      {
        capturedAtS: expect.closeTo(0.46),
        sightings: [{ id: 1, bearingRad: 0.1, elevationRad: 0, rangeM: 2.4, clipped: false }],
      },
    ]);
  });

  test("with no age it is as old as the rig's delay; other keys and other markers are ignored", () => {
    const line =
      '{"fps":30,"markers":[{"id":9,"bearingRad":0,"rangeM":1},{"id":1,"bearingRad":-0,"rangeM":3,"hue":4}]}\n';
    expect(onPipe(CAMERA).send(line).samples).toEqual([
      {
        capturedAtS: expect.closeTo(0.47),
        sightings: [{ id: 1, bearingRad: 0, elevationRad: 0, rangeM: 3, clipped: false }],
      },
    ]);
  });

  test('CRLF, a byte order mark and a line in pieces make no difference', () => {
    const bench = onPipe(CAMERA);
    expect(bench.send(`\uFEFF${MARKERS.slice(0, 20)}`, 0.005).samples).toEqual([]);
    expect(bench.send(`${MARKERS.slice(20)}\r\n\r\n`).samples).toEqual(
      onPipe(CAMERA).send(`${MARKERS}\n`).samples,
    );
  });

  test('of lines that come together only the last is used', () => {
    const { samples } = onPipe(CAMERA).send(`${MARKERS}\n`.repeat(50) + '{"markers":[]}\n');
    expect(samples.map((frame) => frame.sightings)).toEqual([[]]);
  });

  test.each([
    ['Traceback (most recent call last):', /not JSON.*115200 baud/],
    ['[1, 2]', /each line must be a JSON object/],
    ['{"marker":[]}', /"markers" must be a list/],
    ['{"markers":[{"id":1,"bearingRad":25,"rangeM":2}]}', /"bearingRad" must be in radians/],
    ['{"markers":[{"id":1,"bearingRad":0,"rangeM":"2"}]}', /"rangeM" must be/],
    ['{"markers":[{"id":1,"bearingRad":0,"rangeM":1e999}]}', /"rangeM" must be/],
    ['{"markers":[],"ageS":-1}', /"ageS" must be/],
  ])('%s is refused with its cause', (line, problem) => {
    const bench = onPipe(CAMERA);
    expect(bench.send(`${line}\n`)).toMatchObject({ samples: [], problem: expect.stringMatching(problem) });
    expect(bench.send(`${MARKERS}\n`).problem).toBeNull();
  });

  test('a stray message between good lines is no fault', () => {
    const bench = onPipe(CAMERA);
    bench.send(`${MARKERS}\n`);
    expect(bench.send('exposure changed\n').problem).toBeNull();
  });

  test('a line of 4 KB is read, and a longer one is refused before it ends', () => {
    const bench = onPipe(CAMERA);
    expect(bench.send(`${MARKERS.padEnd(4096)}\n`).samples).toHaveLength(1);
    expect(bench.send(MARKERS.padEnd(4097)).problem).toMatch(/over 4 KB/);
    expect(bench.send(`${' '.repeat(1e6)}${MARKERS}\n`).samples).toEqual([]);
    expect(bench.send(`${MARKERS}\n`).samples).toHaveLength(1);
  });

  test('lines that are always too old are refused, naming the setting', () => {
    const bench = onPipe(CAMERA);
    const seen = Array.from({ length: 40 }, () => bench.send('{"markers":[],"ageS":0.5}\n', 0.1));
    expect(seen.flatMap(({ samples }) => samples)).toEqual([]);
    expect(seen.at(-1).problem).toMatch(/too old.*delay_s/);
  });

  test('a sender that slows down loses one line, and one that speeds up loses none', () => {
    const bench = onPipe(CAMERA);
    const taken = (gapS) =>
      Array.from({ length: 10 }, () => bench.send(`${MARKERS}\n`, gapS).samples).flat().length;
    expect([taken(0.03), taken(0.25), taken(0.03)]).toEqual([10, 9, 10]);
  });
});

test('a real named pipe is waited for, and its writer may come and go', async () => {
  const path = join(scratchDir(), 'markers');
  const tracker = trackerOf('json-lines', { ...SERIAL, path });
  const sensors = startSensors({ imu: null, position: null, tracker }, { host: nodeHost(), bus$: NEVER });
  onTestFinished(sensors.close);
  const camera = () => sensors.describe().camera;
  await vi.waitFor(() => expect(camera().problem).toContain(`at ${path}: plug it in`), { timeout: 10_000 });
  execFileSync('mkfifo', [path]);
  await vi.waitFor(
    async () => {
      await appendFile(path, `${MARKERS}\n`);
      expect(camera().sampleCount).toBeGreaterThan(2);
    },
    { timeout: 20_000 },
  );
  expect(sensors.drain().camera.samples[0].sightings[0].rangeM).toBe(2.4);
});

describe('pose', () => {
  test('a line is a fix, with or without a heading', () => {
    const bench = onPipe(OVERHEAD);
    expect(bench.send(`${POSE}\n`).samples).toEqual([
      { kind: 'metres', capturedAtS: expect.closeTo(0.45), positionM: { x: 1.2, y: 0.4 }, headingRad: 1.57 },
    ]);
    expect(bench.send('{"xM":0,"yM":0}\n').samples[0].headingRad).toBeNull();
  });

  test('a heading in degrees is refused', () => {
    expect(onPipe(OVERHEAD).send('{"xM":0,"yM":0,"headingRad":90}\n').problem).toMatch(/in radians/);
  });

  test('the simulated overhead camera is followed to a centimetre, and its backlog is dropped', () => {
    const bench = sensorBench(OVERHEAD);
    bench.truth.pose = () => ({ positionM: { x: bench.clock.nowS(), y: -2 }, headingRad: 1 });
    const before = bench.run(2).position.samples;
    bench.simSensors.fail('position', 'late-burst');
    expect(bench.run(2).position.problem).toMatch(/overhead tracker/);
    bench.simSensors.restore('position');
    const after = bench.run(2).position.samples;
    expect(Math.min(before.length, after.length)).toBeGreaterThan(40);
    const fixes = [...before, ...after];
    expect(rms(fixes.map((fix) => fix.positionM.x - fix.capturedAtS))).toBeLessThan(0.015);
    expect(rms(fixes.map((fix) => fix.headingRad - 1))).toBeLessThan(0.025);
  });
});

test('whatever is written, samples are valid and the next good line is read', () => {
  const value = fc.oneof(fc.double(), fc.constantFrom(1, 0, -0, 0.5), fc.jsonValue({ maxDepth: 1 }));
  const marker = fc.record({ id: value, bearingRad: value, elevationRad: value, rangeM: value });
  const object = fc.record(
    { markers: fc.oneof(fc.array(marker), value), xM: value, yM: value, ageS: value },
    { requiredKeys: [] },
  );
  const line = fc.oneof(
    fc.uint8Array({ maxLength: 200 }),
    object.map((fields) => `${JSON.stringify(fields)}\n`),
  );
  const property = fc.property(fc.boolean(), fc.array(line, { maxLength: 8 }), (isCamera, lines) => {
    const bench = onPipe(isCamera ? CAMERA : OVERHEAD);
    expect(survivesJson(lines.flatMap((text) => bench.send(text).samples))).toBe(true);
    const good = () => bench.send(`\n${isCamera ? MARKERS : POSE}\n`);
    good();
    expect(good().samples).toHaveLength(1);
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 100) });
});
