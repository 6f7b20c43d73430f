import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { blend, distance, fromAngle } from '../../../src/control/math/vector.js';
import { insideM, polygonProblem, polygonThrough } from '../../../src/control/paths/polygon.js';
import { continueWay, startWay } from '../../../src/control/paths/way.js';

const points = (...pairs) => pairs.map(([x, y]) => ({ x, y }));
const L_SHAPE = points([0, 0], [60, 0], [60, 60], [40, 60], [40, 20], [0, 20]);

function wayThrough(cornersM, fromM, toM, marginM) {
  const polygon = polygonThrough(cornersM);
  const request = { fromM, toM, marginM };
  let way = startWay(polygon, request);
  let slices = 1;
  for (; way.kind === 'searching'; slices++) way = continueWay(polygon, request, way.search);
  if (way.kind === 'none') return null;
  const pointsM = [fromM, ...way.viaM, toM];
  const legs = pointsM.slice(1).map((endM, at) => [pointsM[at], endM]);
  const samplesM = legs.flatMap(([a, b]) => Array.from({ length: 50 }, (_, at) => blend(a, b, at / 50)));
  return {
    ...way,
    slices,
    lengthM: legs.reduce((sum, [a, b]) => sum + distance(a, b), 0),
    leastInsideM: Math.min(...samplesM.map((pointM) => insideM(polygon, pointM))),
  };
}

describe('a polygon', () => {
  test.each([L_SHAPE, L_SHAPE.toReversed(), [...L_SHAPE, L_SHAPE[0]]].map((corners) => [corners]))(
    'is the same whichever way round it is given, closed or not',
    (corners) => {
      const polygon = polygonThrough(corners);
      expect(polygonProblem(corners)).toBeNull();
      expect(points([10, 5], [20, 30], [37, 16]).map((pointM) => insideM(polygon, pointM))).toEqual([
        5, -10, 4,
      ]);
    },
  );

  test.each([
    [points([0, 0], [10, 10], [10, 0], [0, 10]), /crosses itself/],
    [points([0, 0], [5, 0], [10, 0]), /one line/],
    [points([0, 0], [5, 0], [0, 0]), /three corners/],
  ])('that fences nothing in is refused', (corners, why) => {
    expect(polygonProblem(corners)).toMatch(why);
  });
});

describe('the way inside a polygon', () => {
  test('is straight where it can be', () => {
    expect(wayThrough(L_SHAPE, { x: 5, y: 10 }, { x: 55, y: 10 }, 3).viaM).toEqual([]);
  });

  test('rounds a corner by the margin, and no wider', () => {
    const way = wayThrough(L_SHAPE, { x: 50, y: 55 }, { x: 5, y: 10 }, 3);
    expect(way.viaM).toEqual([{ x: expect.closeTo(43), y: expect.closeTo(17) }]);
    expect(way.leastInsideM).toBeGreaterThan(3);
  });

  test('keeps off a corner on a short way too', () => {
    expect(wayThrough(L_SHAPE, { x: 36.5, y: 16.3 }, { x: 44, y: 23.7 }, 3).leastInsideM).toBeGreaterThan(2);
  });

  test('goes back inside first, from outside', () => {
    const { viaM } = wayThrough(L_SHAPE, { x: 38, y: 50 }, { x: 5, y: 10 }, 3);
    expect(viaM[0]).toEqual({ x: expect.closeTo(43.75), y: 50 });
  });

  test('squeezes through a channel that is narrower than the margin', () => {
    const twoPonds = points(
      [0, 0],
      [20, 0],
      [20, 9],
      [30, 9],
      [30, 0],
      [50, 0],
      [50, 20],
      [30, 20],
      [30, 11],
      [20, 11],
      [20, 20],
      [0, 20],
    );
    expect(wayThrough(twoPonds, { x: 5, y: 4 }, { x: 45, y: 4 }, 3).leastInsideM).toBeGreaterThan(0.4);
  });

  test('round a long, ragged shore is found a slice at a time', () => {
    const bank = (radiusM) =>
      Array.from({ length: 250 }, (_, at) => fromAngle((5.8 * at) / 249, radiusM + 2 * (at % 2)));
    const horseshoe = [...bank(200), ...bank(150).toReversed()];
    const way = wayThrough(horseshoe, fromAngle(0.1, 175), fromAngle(5.7, 175), 3);
    expect(way.leastInsideM).toBeGreaterThan(2);
    expect(way.lengthM).toBeLessThan(5.6 * 162);
    expect(way.slices).toBeGreaterThan(10);
  });

  test('is found between any two places in any star-shaped pond', () => {
    const radii = fc.array(fc.integer({ min: 8, max: 100 }), { minLength: 5, maxLength: 24 });
    fc.assert(
      fc.property(radii, fc.nat(), fc.nat(), (radiiM, from, to) => {
        const corners = radiiM.map((radiusM, at) => fromAngle((2 * Math.PI * at) / radiiM.length, radiusM));
        const [fromM, toM] = [from, to].map((at) => blend({ x: 0, y: 0 }, corners[at % corners.length], 0.8));
        expect(wayThrough(corners, fromM, toM, 2.75).leastInsideM).toBeGreaterThan(0);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});
