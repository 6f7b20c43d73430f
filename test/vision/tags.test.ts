import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addLookalikes, clutter } from '../../src/benchmarks/vision/backgrounds.js';
import { Canvas, grey } from '../../src/benchmarks/vision/canvas.js';
import { drawCells, drawTag, placeAt, sheetAt } from '../../src/benchmarks/vision/markers.js';
import { askOracle, ORACLE_NEEDS } from '../../src/benchmarks/vision/oracle.js';
import { findTag, lensFor, OPTICS, tagTrial } from '../../src/benchmarks/vision/trials.js';
import { Random } from '../../src/sim/random.js';
import {
  createMarkerFinder,
  lensFromCalibration,
  lensFromFov,
  pixelOf,
  rayOf,
  TAG_COUNT,
  tagCells,
} from '../../src/vision/index.js';
import { greatestGapPx } from '../../src/vision/tag/quad.js';
import { testNeeding } from '../support/programs.js';

const finderFor = (size, ids, more = {}) =>
  createMarkerFinder({
    marker: 'tag',
    lens: lensFor(size),
    markers: ids.map((id) => ({ id, sizeM: 0.2 })),
    ...more,
  });
const everyTagIn = (frame) => finderFor(frame, [0], { everyTag: true }).find(frame);
const idsOf = (tags) => tags.map(({ id }) => id).sort((a, b) => a - b);

/** Each tag is [id, x, y, side], in pixels, on grey. */
function scene(size, tags, change = (canvas) => canvas) {
  const canvas = new Canvas(size).fill(() => grey(0.2));
  for (const [id, xPx, yPx, sidePx] of tags) {
    const centre = placeAt(canvas, OPTICS, { xPx, yPx }, (0.2 * OPTICS.focalPx) / sidePx);
    drawTag(canvas, OPTICS, sheetAt(centre), { id, sizeM: 0.2 });
  }
  change(canvas);
  return canvas.expose(new Random(1));
}

/** Tags side by side, 25 to a row, at 4 pixels a cell with no blur. */
function sheetOf(tags) {
  const [widthPx, heightPx] = [1000, 40 * Math.ceil(tags.length / 25)];
  const y = new Uint8Array(widthPx * heightPx).map((_, at) => {
    const [row, column] = [Math.floor(at / widthPx) >> 2, (at % widthPx) >> 2];
    return tags[Math.floor(row / 10) * 25 + Math.floor(column / 10)]?.[row % 10][column % 10] === false
      ? 20
      : 230;
  });
  return { widthPx, heightPx, y };
}
const ALL_IDS = Array.from({ length: TAG_COUNT }, (_, id) => id);

describe('beside libapriltag', () => {
  testNeeding(...ORACLE_NEEDS)('every id is drawn and read as it reads them', () => {
    const frame = sheetOf(ALL_IDS.map(tagCells));
    const place = ({ corners: [{ xPx, yPx }] }) => Math.floor(yPx / 40) * 25 + Math.floor(xPx / 40);
    for (const tags of [askOracle([frame], 'full size')[0].tags, everyTagIn(frame)]) {
      expect(idsOf(tags)).toEqual(ALL_IDS);
      expect(tags.filter((tag) => tag.id !== place(tag))).toEqual([]);
    }
  });

  testNeeding(...ORACLE_NEEDS)('turned and tilted tags have the same corners, in the same order', () => {
    const random = new Random(1);
    const frames = Array.from({ length: 12 }, (_, index) => {
      return tagTrial({ sidePx: 48, tiltDeg: 4 * index, blurLevels: true }, random).frame;
    });
    askOracle(frames, 'full size').forEach(({ tags }, index) => {
      const ours = everyTagIn(frames[index]);
      expect(idsOf(ours)).toEqual(idsOf(tags));
      expect(greatestGapPx(ours[0].corners, tags[0].corners)).toBeLessThan(0.6);
    });
  });
});

test.each([
  ['search', { sidePx: 20 }, 0.04],
  ['search', { sidePx: 20, blurLevels: true }, 0.04],
  ['search', { sidePx: 32, gain: 0.02 }, 0.04],
  ['search', { sidePx: 92, gain: 3 }, 0.015],
  ['track', { sidePx: 16 }, 0.04],
  ['track', { sidePx: 24, gain: 3 }, 0.04],
  ['track', { sidePx: 32, tiltDeg: 60 }, 0.04],
  ['track', { sidePx: 32, smearPx: 5 }, 0.04],
  ['track', { sidePx: 46, shadow: 0.17 }, 0.04],
])('a %s finds and ranges a tag of %j', (how, tag, limit) => {
  const random = new Random(1);
  for (let count = 0; count < 4; count++) {
    const trial = tagTrial(tag, random);
    expect(Math.abs(findTag(trial, how)?.rangeM / trial.rangeM - 1)).toBeLessThan(limit);
  }
});

test.each([false, true])('a tag far off the axis is placed rightly (fisheye: %s)', (fisheye) => {
  const size = { widthPx: 321, heightPx: 241 };
  const optics = { focalPx: 170, fisheye };
  const canvas = new Canvas(size).fill(() => grey(0.2));
  const centre = placeAt(canvas, optics, { xPx: 55, yPx: 70 }, 1);
  drawTag(canvas, optics, sheetAt(centre, { rollRad: 2, tiltRad: 0.5 }), { id: 3, sizeM: 0.2 });
  const lens = fisheye
    ? lensFromCalibration(size, {
        widthPx: 642,
        heightPx: 482,
        focalPx: 340,
        centreXPx: 321,
        centreYPx: 241,
        k1: 0,
        k2: 0,
      })
    : lensFromFov(size, 2 * Math.atan(160.5 / 170));
  expect(finderFor(size, [3], { lens }).find(canvas.expose(new Random(1)))).toMatchObject([
    {
      bearingRad: expect.closeTo(Math.atan2(-centre.x, centre.z), 2),
      elevationRad: expect.closeTo(Math.asin(-centre.y), 2),
      rangeM: expect.closeTo(1, 1.5),
      clipped: false,
    },
  ]);
});

test('a ray and its pixel are inverses, and a calibration of another shape does not apply', () => {
  const calibration = {
    widthPx: 640,
    heightPx: 480,
    focalPx: 300,
    centreXPx: 310,
    centreYPx: 250,
    k1: 0.2,
    k2: 0.1,
  };
  const lens = lensFromCalibration(calibration, calibration);
  for (const [xPx, yPx] of [
    [0, 0],
    [310, 250],
    [640, 100],
  ]) {
    expect(pixelOf(lens, rayOf(lens, xPx, yPx))).toEqual({
      xPx: expect.closeTo(xPx, 6),
      yPx: expect.closeTo(yPx, 6),
    });
  }
  expect(lensFromCalibration({ widthPx: 640, heightPx: 360 }, calibration)).toBeNull();
});

describe('from frame to frame', () => {
  const size = { widthPx: 240, heightPx: 120 };

  test('only the wanted ids are reported, unless every tag is asked for', () => {
    const frame = scene(size, [
      [4, 50, 60, 40],
      [9, 120, 60, 40],
      [9, 190, 60, 30],
    ]);
    expect(idsOf(finderFor(size, [9]).find(frame))).toEqual([9, 9]);
    expect(idsOf(everyTagIn(frame))).toEqual([4, 9, 9]);
  });

  test('a tag that jumps is found at once, and one that has gone is not reported', () => {
    const finder = finderFor(size, [4]);
    const frames = [[[4, 40, 60, 30]], [[4, 200, 60, 30]], [], [[5, 200, 60, 30]]].map((tags) =>
      scene(size, tags),
    );
    expect(frames.map((frame) => finder.find(frame).map(({ bearingRad }) => Math.sign(bearingRad)))).toEqual([
      [1],
      [-1],
      [],
      [],
    ]);
  });

  test('a second marker is noticed within four frames while the first is tracked', () => {
    const finder = finderFor(size, [4, 5]);
    finder.find(scene(size, [[4, 40, 60, 30]]));
    const both = scene(size, [
      [4, 40, 60, 30],
      [5, 200, 60, 30],
    ]);
    expect([1, 2, 3, 4].map(() => idsOf(finder.find(both))).at(-1)).toEqual([4, 5]);
  });

  test('a tracked tag is kept when a reed crosses it', () => {
    const finder = finderFor(size, [4]);
    finder.find(scene(size, [[4, 120, 60, 60]]));
    const reed = (canvas) => canvas.fill((xPx) => (Math.abs(xPx - 120) < 1 ? grey(0.02) : null));
    expect(finder.find(scene(size, [[4, 120, 60, 60]], reed))).toMatchObject([
      { rangeM: expect.closeTo(1.85, 1) },
    ]);
  });

  test("a tag is found when the picture's edge cuts its margin", () => {
    expect(
      idsOf(
        everyTagIn(
          scene(size, [
            [1, 22, 22, 40],
            [2, 218, 98, 40],
          ]),
        ),
      ),
    ).toEqual([1, 2]);
  });
});

describe('what is not a tag', () => {
  test('no mirrored tag is read, so a reflection in water is not', () => {
    expect(everyTagIn(sheetOf(ALL_IDS.map((id) => tagCells(id).toReversed())))).toEqual([]);
  });

  test('clutter, chessboards and random cells give none', () => {
    const random = new Random(1);
    const canvas = clutter({ widthPx: 320, heightPx: 240 }, random);
    addLookalikes(canvas, random, 12);
    expect(everyTagIn(canvas.expose(random))).toEqual([]);
  });

  test.each([
    [1, [0], [7]],
    [2, [0], []],
    [2, [7], [7]],
    [3, [7], []],
  ])('with %i wrong cells, when %j is expected, tag 7 reads as %j', (wrong, expected, read) => {
    const cells = tagCells(7);
    for (let index = 0; index < wrong; index++) cells[3 + index][3 + index] = !cells[3 + index][3 + index];
    const frame = scene({ widthPx: 100, heightPx: 100 }, [], (canvas) =>
      drawCells(canvas, OPTICS, sheetAt({ x: 0, y: 0, z: 1 }), cells, 0.012),
    );
    expect(idsOf(finderFor(frame, expected, { everyTag: true }).find(frame))).toEqual(read);
  });

  test('noise of any size gives no marker and no error', () => {
    const side = fc.integer({ min: 1, max: 90 });
    const check = (widthPx, heightPx, seed) => {
      const random = new Random(seed);
      const plane = (length) => new Uint8Array(length).map(() => 256 * random.next());
      const chroma = ((widthPx + 1) >> 1) * ((heightPx + 1) >> 1);
      const frame = {
        widthPx,
        heightPx,
        y: plane(widthPx * heightPx),
        u: plane(chroma),
        v: plane(chroma),
        fullRange: true,
      };
      const finders = [{}, { everyTag: true }, ...(seed % 8 ? [] : [{ marker: 'ball', colour: '#20b040' }])];
      expect(finders.flatMap((more) => finderFor(frame, [0], more).find(frame))).toEqual([]);
    };
    fc.assert(fc.property(side, side, fc.nat(), check), { seed: 1, numRuns: 80 });
  });
});
