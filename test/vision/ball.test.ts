import { describe, expect, test } from 'vitest';
import { Canvas, lightOf } from '../../src/benchmarks/vision/canvas.js';
import { drawBall, placeAt } from '../../src/benchmarks/vision/markers.js';
import {
  AFLOAT,
  ballFinderFor,
  ballTrial,
  lensFor,
  OPTICS,
  SIZE_M,
} from '../../src/benchmarks/vision/trials.js';
import { Random } from '../../src/sim/random.js';
import { colourProblem, lensFromFov, teachColour } from '../../src/vision/index.js';

const SIZE = { widthPx: 121, heightPx: 141 };
const [GREEN, ORANGE, WATER] = ['#20b040', '#ff6a00', '#506870'];
const SKINS = ['#ffdbac', '#f1c27d', '#e0ac69', '#c68642', '#8d5524', '#5c3a21', '#d99a8a'];

function plain(colour, size = SIZE) {
  const light = lightOf(colour);
  return new Canvas(size).fill(() => light);
}

const find = (canvas, colour) =>
  ballFinderFor({ lens: lensFor(SIZE), colour }).find(canvas.expose(new Random(1)));

/** A ball 40 pixels across, which puts it 3.46 m away. */
function withBall(behind, colour, look = {}, pixel = { xPx: 60, yPx: 45 }) {
  const canvas = plain(behind);
  drawBall(canvas, OPTICS, placeAt(canvas, OPTICS, pixel, 3.46), SIZE_M, {
    ...look,
    colour: lightOf(colour),
  });
  return canvas;
}

test.each([
  [92, 0.02],
  [28, 0.06],
])('a ball of %i px that is sunk, reflected and shaded is ranged', (diameterPx, limit) => {
  const random = new Random(1);
  for (let count = 0; count < 4; count++) {
    const trial = ballTrial(diameterPx, AFLOAT, random);
    const found = ballFinderFor(trial).find(trial.frame);
    expect(found).toHaveLength(1);
    expect(Math.abs(found[0].rangeM / trial.rangeM - 1)).toBeLessThan(limit);
  }
});

test.each([
  ['a white sky', '#f0f0f0', '#e01818', AFLOAT],
  ['leaves', '#3a6a30', GREEN, AFLOAT],
  ['blue water', '#3a6ea5', '#2050e0', AFLOAT],
  ['its own reflection', WATER, GREEN, { reflected: true, sunk: -0.1 }],
])('a ball is told from %s', (_, behind, colour, look) => {
  const found = find(withBall(behind, colour, look), colour);
  expect(found).toMatchObject([{ clipped: false, corners: null }]);
  expect(Math.abs(found[0].rangeM / 3.46 - 1)).toBeLessThan(0.03);
});

test("a ball that the picture's edge cuts is marked as clipped", () => {
  for (const pixel of [
    { xPx: 60, yPx: 10 },
    { xPx: 12, yPx: 60 },
  ]) {
    expect(find(withBall(WATER, GREEN, {}, pixel), GREEN)).toMatchObject([
      { clipped: true, rangeM: expect.closeTo(3.46, 0.5) },
    ]);
  }
});

test('a ball at the side of a wide lens, where it is an oval, is placed rightly in limited-range video', () => {
  const size = { widthPx: 320, heightPx: 160 };
  const canvas = plain(WATER, size);
  const centre = placeAt(canvas, { focalPx: 160 }, { xPx: 275, yPx: 50 }, 1.2);
  drawBall(canvas, { focalPx: 160 }, centre, SIZE_M, { colour: lightOf(ORANGE) });
  const { y, u, v } = canvas.expose(new Random(1));
  const narrow = (plane) => plane.map((level) => 128.5 + ((level - 128) * 224) / 255);
  const frame = {
    ...size,
    y: y.map((level) => 16.5 + (level * 219) / 255),
    u: narrow(u),
    v: narrow(v),
    fullRange: false,
  };
  expect(ballFinderFor({ lens: lensFromFov(size, Math.PI / 2), colour: ORANGE }).find(frame)).toMatchObject([
    {
      bearingRad: expect.closeTo(Math.atan2(-centre.x, centre.z), 2),
      elevationRad: expect.closeTo(Math.asin(-centre.y / 1.2), 2),
      rangeM: expect.closeTo(1.2, 1.3),
    },
  ]);
});

test.each([
  ['a disc', 1, (x, y) => Math.hypot(x, y) < 1],
  ['a square', 0, (x, y) => Math.max(Math.abs(x), Math.abs(y)) < 1],
  ['a triangle', 0, (x, y) => y < 1 && Math.abs(x) < (y + 1) / 2],
  ['an oval', 0, (x, y) => Math.hypot(x / 1.5, y) < 1],
  ['a ring', 0, (x, y) => Math.abs(Math.hypot(x, y) - 0.8) < 0.2],
  ['a cross', 0, (x, y) => Math.min(Math.abs(x), Math.abs(y)) < 0.35 && Math.hypot(x, y) < 1],
])("%s of the ball's colour gives %i detections", (_, count, inside) => {
  const light = lightOf(GREEN);
  for (const angleRad of [0, 0.7]) {
    const [cos, sin] = [Math.cos(angleRad) / 22, Math.sin(angleRad) / 22];
    const shape = (x, y) =>
      inside((x - 60) * cos + (y - 60) * sin, (y - 60) * cos - (x - 60) * sin) ? light : null;
    expect(find(plain(WATER).paint({ xPx: 60, yPx: 60, reachPx: 40 }, shape, 2), GREEN)).toHaveLength(count);
  }
});

describe('teaching', () => {
  const teach = (canvas, xPx = 60, yPx = 45) => teachColour(canvas.expose(new Random(1)), xPx, yPx);

  test.each([GREEN, ORANGE, '#2050e0', '#e01818', '#c8e63c'])(
    'a tap on a ball of %s finds that ball',
    (colour) => {
      const canvas = withBall(WATER, colour, AFLOAT);
      expect(find(canvas, teach(canvas, 52, 48).colour)).toHaveLength(1);
      expect(find(canvas, '#e020b0')).toEqual([]);
    },
  );

  test.each(SKINS)('skin of %s is refused, and a round patch of it is no orange ball', (skin) => {
    const face = withBall(WATER, skin);
    expect(teach(face).refusal).toMatch(/skin/);
    expect(colourProblem(skin)).toMatch(/skin/);
    expect([...find(face, ORANGE), ...find(face, skin)]).toEqual([]);
  });

  test('grey, black and a point outside the picture are refused', () => {
    expect(teach(plain(WATER)).refusal).toMatch(/too pale/);
    expect(teach(plain('#001400')).refusal).toMatch(/too dark/);
    expect(teach(plain(GREEN), NaN).refusal).toMatch(/outside/);
  });
});
