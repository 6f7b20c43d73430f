import { expect, test } from 'vitest';
import { impactDamage } from '../../../src/control/laws/damage.js';
import { keyThrust } from '../../../src/control/laws/thrusters.js';
import { wrapAngle } from '../../../src/control/math/scalar.js';
import { tracesOf } from '../traces/read.js';

test.each(tracesOf('thrusters'))('the two keys match $file', (run) => {
  const law = { thrust: run.thrustForce, leverArm: Math.hypot(...run.leftNozzle) };
  let { x, y, vx, vy, rotation_rad: angle, angular_velocity_rad_s: rate, fuel } = run.rows[0];
  for (const row of run.rows) {
    expect(Math.hypot(x - row.x, y - row.y)).toBeLessThan(0.01);
    expect(Math.hypot(vx - row.vx, vy - row.vy)).toBeLessThan(0.003);
    expect(Math.abs(wrapAngle(angle - row.rotation_rad))).toBeLessThan(5e-5);
    expect(Math.abs(rate - row.angular_velocity_rad_s)).toBeLessThan(5e-5);
    expect(Math.abs(fuel - row.fuel)).toBeLessThan(1e-5);

    const { force, torque, fuelRate } = keyThrust({ left: row.left === 1, right: row.right === 1 }, law);
    vx += ((Math.sin(angle) * force) / run.mass) * run.dt;
    vy -= ((Math.cos(angle) * force) / run.mass) * run.dt;
    rate -= (torque / run.inertia) * run.dt; // The engine's angles run clockwise.
    x += vx * run.dt;
    y += vy * run.dt;
    angle += rate * run.dt;
    fuel -= fuelRate * run.dt;
  }
});

test('triggers push with what they share and turn with the rest', () => {
  expect(keyThrust({ left: 0.25, right: 0.75 }, { thrust: 4, leverArm: 0.5 })).toEqual({
    force: 2,
    torque: 1,
    fuelRate: 1,
  });
});

test.each(tracesOf('damage'))('impact damage matches $file', (run) => {
  for (const row of run.rows) {
    const damage = impactDamage(Math.hypot(row.vx, row.vy), row.angular_velocity_rad_s, run);
    expect(damage).toBeCloseTo(row.damage, 6);
  }
});
