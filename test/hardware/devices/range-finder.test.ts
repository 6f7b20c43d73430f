import { describe, expect, test } from 'vitest';
import { toRad } from '../../../src/control/math/scalar.js';
import { mean, rms } from '../../../src/control/math/statistics.js';
import { focalLengthPx, locate } from '../../../src/hardware/devices/optics.js';
import { RangeFinder } from '../../../src/hardware/devices/range-finder.js';
import { Random } from '../../../src/sim/random.js';
import { ballAt, I2C, SERIAL, sensorBench, trackerOf } from './bench.js';

describe.each([
  ['pixy2', I2C],
  ['huskylens', I2C],
  ['json-lines', SERIAL],
])('a simulated %s', (type, connection) => {
  const [RANGE_M, BEARING_RAD, ELEVATION_RAD] = [1.5, 0.2, 0.05];

  /** Errors in the range as a share of it, and in the centre in diameters, after a time in plain view. */
  function errors(reflectionShare, hiddenFrom, share = 0.4) {
    const flaws = { reflectionShare, sendsBoxes: true };
    const bench = sensorBench({ tracker: trackerOf(type, connection) }, { flaws });
    bench.truth.view = () => [ballAt(RANGE_M, BEARING_RAD, ELEVATION_RAD)];
    bench.run(6);
    if (hiddenFrom) bench.simSensors.lie(`camera-hidden-${hiddenFrom}`, share);
    bench.run(0.2);
    const seen = bench.run(3).camera.samples.flatMap(({ sightings }) => sightings);
    const offRad = seen.map((one) =>
      Math.hypot(one.bearingRad - BEARING_RAD, one.elevationRad - ELEVATION_RAD),
    );
    expect(seen.length).toBeGreaterThan(50);
    return {
      range: rms(seen.map(({ rangeM }) => rangeM / RANGE_M - 1)),
      centre: (rms(offRad) * RANGE_M) / 0.25,
      clipped: mean(seen.map(({ clipped }) => Number(clipped))),
    };
  }

  test.each([
    [0.5, null, 0],
    [0.5, 'below', 0.4],
    [0, 'left', 0.4],
    [0, 'right', 0.4],
    [0, 'above', 0.4],
    [0, 'below', 0.4],
    [0, 'left', 0.65],
  ])('places a ball with a reflection of %f, hidden from %s by %f', (...conditions) => {
    const { range, centre, clipped } = errors(...conditions);
    expect(range).toBeLessThan(0.04);
    expect(centre).toBeLessThan(0.06);
    expect(clipped).toBeLessThan(0.1);
  });

  test('ranges one with a reflection that is hidden from above', () => {
    expect(errors(0.5, 'above').range).toBeLessThan(0.04);
  });

  test('gives a rough range for one with a reflection that is hidden from a side, and says so', () => {
    const { range, clipped } = errors(0.5, 'right');
    expect(range).toBeLessThan(0.2);
    expect(clipped).toBe(1);
  });
});

describe('boxes from frame to frame', () => {
  const PICTURE = { widthPx: 316, heightPx: 208 };
  const FOCAL_PX = focalLengthPx(316, toRad(60));
  const box = (left, top, widthPx, heightPx) => ({
    id: 1,
    xPx: left + widthPx / 2,
    yPx: top + heightPx / 2,
    widthPx,
    heightPx,
  });
  const plainly = (block) => locate(block, 0.25, PICTURE, FOCAL_PX);
  const BALL = box(138, 84, 40, 40);
  const shareOff = ({ rangeM }, block = BALL) => Math.abs(rangeM / plainly(block).rangeM - 1);

  /** `show` plays 60 frames a second, given the share of the time that has gone. It returns the last. */
  function camera(changes) {
    const ranges = new RangeFinder(PICTURE, trackerOf('pixy2', I2C, changes));
    let atS = 0;
    return (forS, blocksAt) =>
      Array.from({ length: forS * 60 }, (_, i) =>
        ranges.sightingsOf(blocksAt((i + 1) / 60 / forS), (atS += 1 / 60)),
      ).at(-1);
  }

  test('square ones are placed as a single box is, wherever they go', () => {
    const ranges = new RangeFinder(PICTURE, trackerOf('pixy2', I2C));
    const random = new Random(1);
    for (let frame = 0; frame < 500; frame++) {
      const sizePx = random.between(8, 60);
      const block = box(
        random.between(0, 316 - sizePx),
        random.between(0, 208 - sizePx),
        sizePx,
        sizePx + random.between(-1, 1),
      );
      expect(ranges.sightingsOf([block], frame / 60)).toEqual([plainly(block)]);
    }
  });

  test('the same tall box is a reflection if it grew, and a hidden ball if it shrank', () => {
    const TALL = box(138, 84, 40, 60);
    for (const before of [BALL, box(118, 84, 60, 60)]) {
      const show = camera();
      show(1, () => [before]);
      const [seen] = show(2, () => [TALL]);
      expect(shareOff(seen, before)).toBeLessThan(0.005);
      expect(seen.bearingRad).toBeCloseTo(plainly(before).bearingRad, 2);
      expect(seen.elevationRad).toBeCloseTo(plainly(before).elevationRad, 2);
      expect(seen.clipped).toBe(false);
    }
  });

  test('one that is tall from the first is ranged by its width, and is unsure until it ripples', () => {
    const show = camera();
    const [glassy] = show(3, () => [box(138, 84, 40, 60)]);
    const [rippling] = show(3, (gone) => [box(138, 84, 40, 60 + 8 * Math.sin(20 * gone))]);
    expect(Math.max(shareOff(glassy), shareOff(rippling))).toBeLessThan(0.005);
    expect([glassy.clipped, rippling.clipped]).toEqual([true, false]);
  });

  test('a ball that comes out from behind a post is not taken for a reflection', () => {
    const [seen] = camera()(1, (gone) => [box(138, 84, 20 + 8 * gone, 40)]);
    expect(shareOff(seen)).toBeLessThan(0.005);
    expect(seen.clipped).toBe(true);
  });

  test('a ball that slides behind a post while the camera turns keeps its range, and its direction is unsure', () => {
    const show = camera();
    show(1, () => [BALL]);
    const [seen] = show(2, (gone) => [box(138 + 8 * gone, 84, 40 - 16 * gone, 40)]);
    expect(shareOff(seen)).toBeLessThan(0.005);
    expect(seen.clipped).toBe(true);
  });

  test('a reflection is remembered while the camera is blind, and at the edge of the picture', () => {
    const show = camera();
    show(1, () => [BALL]);
    show(1, () => [box(138, 84, 40, 60)]);
    show(2, () => []);
    expect(show(0.1, () => [box(138, 84, 40, 60)])[0].clipped).toBe(false);
    const [cut] = show(0.1, () => [box(0, 84, 30, 60)]);
    expect(shareOff(cut, box(0, 84, 30, 40))).toBeLessThan(0.02);
    expect(cut.clipped).toBe(true);
  });

  test('two balls of one colour each keep their own history', () => {
    const show = camera();
    const [left, right] = [box(80, 84, 40, 40), box(180, 84, 60, 60)];
    show(1, () => [left, right]);
    const seen = show(1, () => [box(180, 84, 40, 60), box(80, 84, 40, 60)]);
    expect(Math.max(shareOff(seen[0], right), shareOff(seen[1], left))).toBeLessThan(0.02);
  });

  test('a tag that is seen from the side is ranged by its height', () => {
    expect(shareOff(camera({ algorithm: 'tag' })(1, () => [box(145, 84, 26, 40)])[0])).toBeLessThan(0.005);
  });
});

describe('a JSON line with boxes', () => {
  const BOX = { id: 1, xPx: 160, yPx: 120, widthPx: 40, heightPx: 40 };
  const PICTURE = { pictureWidthPx: 320, pictureHeightPx: 240 };

  function read(line) {
    const bench = sensorBench({ tracker: trackerOf('json-lines', SERIAL) }, { fitted: {} });
    bench.run(0.5);
    bench.write(`${JSON.stringify(line)}\n`);
    return bench.run(0.1).camera;
  }

  test.each([
    [{ markers: [BOX] }, /"pictureWidthPx" must be a number of pixels/],
    [{ ...PICTURE, markers: [{ ...BOX, widthPx: 0.2 }] }, /"widthPx" must be a number of pixels, from 1/],
    [{ ...PICTURE, markers: [{ ...BOX, xPx: 600 }] }, /must lie inside/],
  ])('%j is refused', (line, problem) => {
    expect(read(line).problem).toMatch(problem);
  });

  test("keeps the script's own range, if it gives one", () => {
    const [{ sightings }] = read({ markers: [{ ...BOX, bearingRad: 0.1, rangeM: 9 }] }).samples;
    expect(sightings).toMatchObject([{ bearingRad: 0.1, rangeM: 9 }]);
  });
});
