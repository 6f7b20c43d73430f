import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { distance, length, scale, subtract } from '../../../src/control/math/vector.js';
import { curveOf } from '../../../src/control/paths/curve.js';
import { cyclicPath } from '../../../src/control/paths/cyclic.js';
import { constantSpeedLoop } from '../../../src/control/paths/loop.js';
import { tracesOf, vec } from '../traces/read.js';

const term = (wave, amplitude, numerator = 1, denominator = 1, phase = 0) => ({
  wave,
  amplitude,
  numerator,
  denominator,
  phase,
});
const offset = { x: 0, y: 0 };
const points = (...pairs) => pairs.map(vec);
const loopOf = (waypoints) => curveOf({ kind: 'waypoints', waypoints, origin: null });
const POND = points([0, 0], [6, -1], [8, 3], [3, 5], [-1, 3]);
const UNEVEN = points([0, 0], [0.05, 0], [0.1, 0.02], [40, 1], [40.5, 30], [40, 30.1]);

describe('cyclicPath', () => {
  test.each(tracesOf('path'))('matches $file', (run) => {
    const terms = (wave, list) => list.map((t) => term(wave, t.lambda, t.numerator, t.denominator, t.mu));
    const path = cyclicPath({
      x: [...terms('sin', run.sinesX), ...terms('cos', run.cosinesX)],
      y: [...terms('sin', run.sinesY), ...terms('cos', run.cosinesY)],
      offset: vec(run.translator),
      speedModifier: run.speedModifier,
    });
    expect(path.period).toBeCloseTo(run.periodS, 9);
    for (const row of run.rows) {
      const { position, velocity } = path.at(row.step * run.dt);
      expect(distance(position, row)).toBeLessThan(1e-6);
      expect(distance(velocity, { x: row.vx, y: row.vy })).toBeLessThan(1e-6);
    }
  });

  test('reads decimals as fractions, and leaves flat terms out of the period', () => {
    const law = { x: [term('sin', 1, 1.5, 2)], y: [term('cos', 0, 1, 7)], offset, speedModifier: 1 };
    expect(cyclicPath(law).period).toBeCloseTo((8 * Math.PI) / 3);
  });

  test.each([
    [{ speedModifier: 0 }, /speedModifier is 0/],
    [{ y: [term('sin', 1, 1, 0)] }, /Term 1 of y has a denominator of zero/],
    [{ x: [term('sin', NaN)] }, /amplitude/],
    [{ x: [term('tan', 1)] }, /"sin" or "cos"/],
    [{ x: [term('sin', 1, Math.PI)] }, /would not close/],
    [{ x: [] }, /never moves/],
  ])('refuses %j', (change, message) => {
    expect(() => cyclicPath({ x: [term('sin', 1)], y: [], offset, speedModifier: 1, ...change })).toThrow(
      message,
    );
  });
});

describe('constantSpeedLoop', () => {
  function expectSpeedAndWaypoints(waypoints) {
    const loop = constantSpeedLoop(waypoints, 2);
    const dt = loop.period * 1e-8;
    let worst = 0;
    for (let i = 0; i < 500; i++) {
      const t = (loop.period * i) / 500;
      const moved = scale(subtract(loop.at(t + dt).position, loop.at(t - dt).position), 0.5 / dt);
      worst = Math.max(worst, Math.abs(length(moved) / 2 - 1), distance(moved, loop.at(t).velocity) / 2);
    }
    expect(worst).toBeLessThan(0.005);
    const curve = loopOf(waypoints);
    for (const point of waypoints) {
      expect(distance(loop.at(curve.nearestAlongM(point) / 2).position, point)).toBeLessThan(1e-6);
    }
  }

  test('holds its speed and passes through even and uneven waypoints', () => {
    expectSpeedAndWaypoints(POND);
    expectSpeedAndWaypoints(UNEVEN);
  });

  test('does so for any points round a centre', () => {
    const radii = fc.array(fc.integer({ min: 1, max: 1000 }), { minLength: 3, maxLength: 12 });
    const star = (list) =>
      list.map((r, i) => vec([r * Math.cos((6 * i) / list.length), r * Math.sin((6 * i) / list.length)]));
    fc.assert(
      fc.property(radii, (list) => expectSpeedAndWaypoints(star(list))),
      { seed: 1, numRuns: 30 },
    );
  });

  test('has no step in velocity or acceleration at a waypoint, the first included', () => {
    const curve = loopOf(POND);
    for (const point of POND) {
      const alongM = curve.nearestAlongM(point);
      const [before, after] = [curve.at(alongM - 1e-6), curve.at(alongM + 1e-6)];
      expect(distance(before.tangent, after.tangent)).toBeLessThan(1e-5);
      expect(before.curvaturePerM).toBeCloseTo(after.curvaturePerM, 4);
    }
  });

  test('ignores repeated points and a closing point', () => {
    const repeated = [POND[0], ...POND, POND[4], POND[0]];
    expect(constantSpeedLoop(repeated, 1).period).toBe(constantSpeedLoop(POND, 1).period);
  });

  test('takes 10,000 waypoints', () => {
    const ring = Array.from({ length: 10_000 }, (_, i) =>
      vec([100 * Math.cos((i * Math.PI) / 5000), 100 * Math.sin((i * Math.PI) / 5000)]),
    );
    expect(constantSpeedLoop(ring, 1).period).toBeCloseTo(200 * Math.PI, 5);
  });

  test.each([
    [[], 1, /at least 3/],
    [points([0, 0], [1, 1], [0, 0]), 1, /has 2/],
    [points([0, 0], [1, 1], [3, 3]), 1, /one line/],
    [points([0, 0], [1, 1], [2, 0], [1, 1]), 1, /doubles straight back at waypoint 1/],
    [points([0, 0], [1, NaN], [3, 3]), 1, /Waypoint 2/],
    [POND, 0, /speed is 0/],
    [POND, NaN, /speed is NaN/],
  ])('refuses %j at %d', (waypoints, speed, message) => {
    expect(() => constantSpeedLoop(waypoints, speed)).toThrow(message);
  });
});

describe('curveOf', () => {
  const cyclic = (x, y) => curveOf({ kind: 'cyclic', x, y, offset });

  test('measures an ellipse', () => {
    const curve = cyclic([term('cos', 2)], [term('sin', 1)]);
    expect(curve.lengthM).toBeCloseTo(9.688448, 5);
    expect(curve.tightestTurn.radiusM).toBeCloseTo(0.5, 3);
    const top = curve.at(-0.75 * curve.lengthM);
    expect(distance(top.positionM, { x: 0, y: 1 })).toBeLessThan(1e-6);
    expect(top.tangent.x).toBeCloseTo(-1);
    expect(top.curvaturePerM).toBeCloseTo(0.25);
    expect(curve.nearestAlongM({ x: 0, y: 5 })).toBeCloseTo(curve.lengthM / 4, 5);
  });

  test('keeps to the branch inside the window where a figure of eight crosses', () => {
    const curve = cyclic([term('sin', 4)], [term('sin', 2, 2)]);
    for (const laps of [-1, 0.5, 1, 3.5]) {
      const crossingM = laps * curve.lengthM;
      expect(curve.nearestAlongM(offset, { fromM: crossingM - 1, toM: crossingM + 2 })).toBeCloseTo(
        crossingM,
        6,
      );
    }
  });

  test('stays finite on a path that runs to and fro', () => {
    const curve = cyclic([term('cos', 1)], []);
    expect(curve.lengthM).toBeCloseTo(4, 6);
    expect(curve.tightestTurn.radiusM).toBeLessThan(1e-6);
    expect(length(curve.at(0).tangent)).toBe(1);
  });

  test('measures a shape once', () => {
    const shape = { kind: 'waypoints', waypoints: POND, origin: null };
    expect(curveOf(shape)).toBe(curveOf(shape));
  });
});
