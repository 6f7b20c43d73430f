import { expect, test } from 'vitest';
import { toRad } from '../../../src/control/math/scalar.js';
import { focalLengthPx } from '../../../src/hardware/devices/optics.js';
import { RangeFinder } from '../../../src/hardware/devices/range-finder.js';
import { I2C, ballAt, trackerOf } from './bench.js';

const PICTURE = { widthPx: 316, heightPx: 208 };
const FOCAL_PX = 158 / Math.tan(toRad(30));
const locate = (block) =>
  new RangeFinder(PICTURE, trackerOf('pixy2', I2C)).sightingsOf([{ id: 1, ...block }], 0)[0];

/** The box round those of the points that fall in the picture: no formula, so no shared mistake. */
function boxRound(points) {
  const pixels = points
    .map(({ x, y, z }) => [158 - (FOCAL_PX * y) / x, 104 - (FOCAL_PX * z) / x])
    .filter(([u, v]) => u >= 0 && u <= 316 && v >= 0 && v <= 208);
  const [left, top] = [0, 1].map((i) => pixels.reduce((min, pixel) => Math.min(min, pixel[i]), 999));
  const [right, bottom] = [0, 1].map((i) => pixels.reduce((max, pixel) => Math.max(max, pixel[i]), 0));
  return { xPx: (left + right) / 2, yPx: (top + bottom) / 2, widthPx: right - left, heightPx: bottom - top };
}

function onBall({ offsetM: { x, y, z } }) {
  const count = 8000;
  return Array.from({ length: count }, (_, i) => {
    const height = 1 - (2 * i + 1) / count;
    const ringM = 0.125 * Math.sqrt(1 - height * height);
    return { x: x + ringM * Math.cos(2.4 * i), y: y + ringM * Math.sin(2.4 * i), z: z + 0.125 * height };
  });
}

test("a Pixy2's focal length", () => {
  expect(focalLengthPx(316, toRad(60))).toBeCloseTo(273.7, 1);
});

test.each([
  [1.5, 0, 0, false],
  [0.5, 0, 0, false],
  [1.5, 0.4, 0, false],
  [3, -0.45, 0.27, false],
  [1.5, 0.5, 0, true],
  [1.5, -0.51, -0.1, true],
  [1, 0.1, 0.33, true],
])(
  'a ball at %f m, bearing %f and elevation %f is placed exactly',
  (rangeM, bearingRad, elevationRad, clipped) => {
    const seen = locate(boxRound(onBall(ballAt(rangeM, bearingRad, elevationRad))));
    expect(Math.abs(seen.rangeM / rangeM - 1)).toBeLessThan(0.003);
    expect(Math.abs(seen.bearingRad - bearingRad)).toBeLessThan(0.001);
    expect(Math.abs(seen.elevationRad - elevationRad)).toBeLessThan(0.001);
    expect(seen.clipped).toBe(clipped);
  },
);

test.each([
  [0, 0.004],
  [0.4, 0.015],
])('a square that faces the lens at bearing %f reads within %f of its range', (bearingRad, share) => {
  const { x, y } = ballAt(1.5, bearingRad).offsetM;
  const corners = [-0.125, 0.125].flatMap((side) =>
    [-0.125, 0.125].map((z) => ({
      x: x - side * Math.sin(bearingRad),
      y: y + side * Math.cos(bearingRad),
      z,
    })),
  );
  expect(Math.abs(locate(boxRound(corners)).rangeM / 1.5 - 1)).toBeLessThan(share);
});

test('a marker with half of it in shade is ranged by its whole side', () => {
  const whole = locate({ xPx: 158, yPx: 104, widthPx: 46, heightPx: 46 });
  expect(locate({ xPx: 158, yPx: 104, widthPx: 46, heightPx: 23 }).rangeM).toBeCloseTo(whole.rangeM, 6);
});

test('a marker that fills the picture reads as near, and clipped', () => {
  const seen = locate({ xPx: 158, yPx: 104, widthPx: 316, heightPx: 208 });
  expect(seen).toMatchObject({ bearingRad: 0, clipped: true });
  expect(seen.rangeM).toBeCloseTo(0.25, 2);
});
