import { describe, expect, test } from 'vitest';
import { arrivalSpeed, steer, stepSteering } from '../../../src/control/laws/steering.js';
import { turnRateToward } from '../../../src/control/laws/turn-rate.js';
import { toRad, wrapAngle } from '../../../src/control/math/scalar.js';
import { add, angleOf, distance, fromAngle, length, scale, ZERO } from '../../../src/control/math/vector.js';
import { tracesOf, vec } from '../traces/read.js';

const targetOf = (row) => (row.target_x === null ? null : { x: row.target_x, y: row.target_y });

describe('steering-force homing', () => {
  test.each(tracesOf('steering'))('matches $file', (run) => {
    const law = { speed: run.speed, steerForce: run.steerForce };
    let body = {
      position: vec(run.initial.position),
      velocity: fromAngle(run.initial.rotationRad, run.speed),
    };
    for (const row of run.rows) {
      expect(distance(body.position, row)).toBeLessThan(0.05);
      expect(distance(body.velocity, { x: row.vx, y: row.vy })).toBeLessThan(0.05);
      expect(Math.abs(wrapAngle(angleOf(body.velocity) - row.rotation_rad))).toBeLessThan(0.003);
      const fixed =
        run.target.position &&
        add(vec(run.target.position), scale(vec(run.target.velocity), row.step * run.dt));
      body = stepSteering(
        body,
        run.target.pinnedToOwner ? body.position : targetOf(row) && fixed,
        law,
        run.dt,
      );
    }
  });

  test('with an arrival and a gain it settles at the standoff of a moving target, never inside it', () => {
    const targetVelocity = { x: 0.3, y: 0 };
    const law = {
      speed: 1,
      steerForce: 2,
      gain: 4,
      targetVelocity,
      arrival: { standoff: 1.5, brake: 0.5, delay: 1 },
    };
    let body = { position: ZERO, velocity: ZERO };
    let target = { x: 6, y: 3 };
    for (let i = 0; i < 3000; i++) {
      body = stepSteering(body, target, law, 0.01);
      target = add(target, scale(targetVelocity, 0.01));
      expect(distance(body.position, target)).toBeGreaterThan(1.49);
    }
    expect(distance(body.position, target)).toBeCloseTo(1.5, 3);
    expect(length(steer(body, target, law).acceleration)).toBeLessThan(1e-3);
  });

  test('the arrival speed is the one that just stops at the standoff', () => {
    const speed = arrivalSpeed(5, { standoff: 1, brake: 0.5, delay: 0.3 });
    expect(speed * 0.3 + speed ** 2 / (2 * 0.5)).toBeCloseTo(4, 9);
    expect(arrivalSpeed(5, { standoff: 1, brake: Infinity, delay: 2 })).toBe(2);
    expect(arrivalSpeed(0.5, { standoff: 1, brake: 0.5, delay: 0.3 })).toBeLessThan(0);
  });
});

describe('turn-rate homing', () => {
  test.each(tracesOf('turnRate'))('matches $file', (run) => {
    let position = vec(run.initial.position);
    let rotationDeg = run.initial.rotationDeg;
    let step = 0;
    for (const row of run.rows) {
      for (; step < row.step; step++) {
        const forward = { x: -Math.sin(toRad(rotationDeg)), y: Math.cos(toRad(rotationDeg)) };
        const target = add(vec(run.target.position), scale(vec(run.target.velocity), step * run.dt));
        rotationDeg +=
          turnRateToward(position, forward, target, { rotateSpeed: run.rotateSpeedDegS }) * run.dt;
        position = add(position, scale(forward, run.speed * run.dt));
      }
      expect(distance(position, row)).toBeLessThan(1e-6);
      expect(Math.abs(rotationDeg - row.rotation_deg)).toBeLessThan(1e-6);
    }
  });

  test('turns fully for a target behind the beam only when asked to', () => {
    const turn = (target, fullTurnAstern) =>
      turnRateToward(ZERO, { x: 1, y: 0 }, target, { rotateSpeed: 2, fullTurnAstern });
    expect(turn({ x: -3, y: 0 }, false)).toBeCloseTo(0, 12);
    expect(turn({ x: -3, y: 0 }, true)).toBe(2);
    expect(turn({ x: -3, y: -0.1 }, true)).toBe(-2);
    expect(turn({ x: 4, y: 3 }, true)).toBeCloseTo(1.2, 12);
  });
});
