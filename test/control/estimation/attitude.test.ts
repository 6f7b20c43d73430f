import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  attitudeQuaternion,
  initialAttitude,
  stepAttitude,
} from '../../../src/control/estimation/attitude/attitude.js';
import { GRAVITY_MPS2, toDeg, toRad, wrapAngle } from '../../../src/control/math/scalar.js';
import { Random } from '../../../src/sim/random.js';

const DT_S = 0.005;
const LARGE_BIAS = [20, -20, 20];
const SMALL_BIAS = [0.5, -1, 0.8];
const wave = (amplitude, hz, t, phase = 0) => amplitude * Math.sin(2 * Math.PI * hz * t + phase);
const rocking = (t) => ({ roll: wave(8, 0.6, t), pitch: wave(5, 0.43, t, 1), yaw: wave(1, 0.31, t, 2) });

/** A noisy IMU on a body whose roll, pitch and yaw, in degrees, are a function of time. */
class Body {
  state = initialAttitude();
  random = new Random(5);
  yawDeg = 0;

  constructor(readonly biasDps) {}

  /** Returns the worst tilt error, and how far the heading drifted, over this stretch. Yaw carries on from before. */
  move(forS, poseAt = () => ({}), hints = undefined) {
    const startYawDeg = this.yawDeg - (poseAt(0).yaw ?? 0);
    const anglesAt = (t) => {
      const { roll = 0, pitch = 0, yaw = 0 } = poseAt(t);
      return [roll, pitch, yaw + startYawDeg].map(toRad);
    };
    let tiltDeg = 0;
    let driftRad = 0;
    let lastErrorRad = null;
    for (let t = 0; t < forS; t += DT_S) {
      const [before, [roll, pitch], after] = [t, t + DT_S / 2, t + DT_S].map(anglesAt);
      const [dRoll, dPitch, dYaw] = after.map((angle, i) => (angle - before[i]) / DT_S);
      const up = upFor(roll, pitch);
      const rate = [
        dRoll + dYaw * up[0],
        dPitch * Math.cos(roll) + dYaw * up[1],
        -dPitch * Math.sin(roll) + dYaw * up[2],
      ];
      const push = [poseAt(t).surge ?? 0, 0, 0];
      const sample = {
        gyroRadps: xyz(rate.map((r, i) => r + toRad(this.biasDps[i] + this.random.normal(0.07)))),
        accelMps2: xyz(up.map((u, i) => u * GRAVITY_MPS2 + push[i] + this.random.normal(0.05))),
      };
      this.state = stepAttitude(this.state, sample, DT_S, hints);
      this.yawDeg = toDeg(after[2]);

      const { w, x, y, z } = attitudeQuaternion(this.state);
      const believedUp = [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)];
      const cos = upFor(after[0], after[1]).reduce((sum, u, i) => sum + u * believedUp[i], 0);
      tiltDeg = Math.max(tiltDeg, toDeg(Math.acos(Math.min(cos, 1))));
      const errorRad = Math.atan2(2 * (x * y + w * z), 1 - 2 * (y * y + z * z)) - after[2];
      driftRad += wrapAngle(errorRad - (lastErrorRad ?? errorRad));
      lastErrorRad = errorRad;
    }
    return { tiltDeg, driftDps: Math.abs(toDeg(driftRad)) / forS };
  }
}

const xyz = ([x, y, z]) => ({ x, y, z });
const upFor = (roll, pitch) => [
  -Math.sin(pitch),
  Math.sin(roll) * Math.cos(pitch),
  Math.cos(roll) * Math.cos(pitch),
];

describe('gyro bias', () => {
  test('of 20 degrees/s is learnt within a second and a half of rest', () => {
    const body = new Body(LARGE_BIAS);
    body.move(1.5);
    const { tiltDeg, driftDps } = body.move(20, (t) => ({ yaw: wave(90, 0.2, t) }), { motors: 'running' });
    expect(driftDps).toBeLessThan(0.05);
    expect(tiltDeg).toBeLessThan(1);
  });

  test.each([
    ['swung about', (t) => ({ yaw: 12 * t + wave(20, 0.5, t), roll: wave(15, 0.5, t) })],
    ['turned slowly to and fro', (t) => ({ yaw: wave(40, 0.05, t) })],
    ['turned steadily', (t) => ({ yaw: 10 * t })],
  ])('is put right at rest after being %s from the start', (_, poseAt) => {
    const body = new Body(SMALL_BIAS);
    body.move(6, poseAt);
    body.move(4);
    expect(body.move(5).driftDps).toBeLessThan(0.05);
  });

  test('is not learnt from a hull that is being swung about', () => {
    const { driftDps } = new Body([0, 0, 0]).move(20, (t) => ({ yaw: 12 * t + wave(20, 0.5, t) }));
    expect(driftDps).toBeLessThan(0.05);
  });

  test.each([1, -3, 10])('is not learnt from a steady turn of %d degrees/s', (rateDps) => {
    for (const bias of [SMALL_BIAS, LARGE_BIAS]) {
      const body = new Body(bias);
      body.move(3);
      expect(body.move(60, (t) => ({ yaw: rateDps * t })).driftDps).toBeLessThan(0.05);
    }
  });

  test('is not learnt from a steady turn under power, even with no rest before it', () => {
    const { driftDps } = new Body([0, 0, 0]).move(20, (t) => ({ yaw: 4 * t }), { motors: 'running' });
    expect(driftDps).toBeLessThan(0.02);
  });

  test('is not learnt from a slow steady roll', () => {
    const body = new Body([0, 0, 0]);
    body.move(5, (t) => ({ roll: 3 * t }));
    expect(body.move(15, (t) => ({ roll: 15 + 3 * t })).tiltDeg).toBeLessThan(0.5);
  });

  test('is not learnt from the dying spin of a puck', () => {
    const body = new Body(SMALL_BIAS);
    body.move(2);
    const spin = (t) => ({ yaw: 200 * Math.exp(-t / 20) });
    expect(body.move(60, spin, { motors: 'disarmed' }).driftDps).toBeLessThan(0.15);
  });

  test.each([[SMALL_BIAS], [LARGE_BIAS]])('of %j is learnt while rocking on water', (bias) => {
    const body = new Body(bias);
    body.move(15, rocking);
    const { tiltDeg, driftDps } = body.move(15, (t) => rocking(t + 15));
    expect(driftDps).toBeLessThan(0.1);
    expect(tiltDeg).toBeLessThan(1);
  });

  test('is known roughly after 2.5 s of rocking, for a craft that is driven off at once', () => {
    const body = new Body(LARGE_BIAS);
    body.move(2.5, rocking);
    const { tiltDeg, driftDps } = body.move(15, (t) => rocking(t + 2.5), { motors: 'running' });
    expect(driftDps).toBeLessThan(2);
    expect(tiltDeg).toBeLessThan(8);
  });

  test('that has jumped is learnt again while disarmed', () => {
    const body = new Body([0, 0, 2]);
    body.move(5);
    body.biasDps[2] = 5;
    body.move(20, undefined, { motors: 'disarmed' });
    expect(body.move(5).driftDps).toBeLessThan(0.05);
  });

  test('about the level axes is learnt under way', () => {
    const body = new Body([3, -3, 0]);
    body.move(60, undefined, { motors: 'running' });
    expect(body.move(5, undefined, { motors: 'running' }).tiltDeg).toBeLessThan(0.5);
  });
});

describe('the level', () => {
  test.each([0, 40, 180])('is found from the first sample at a roll of %d degrees', (roll) => {
    expect(new Body([0, 0, 0]).move(2, () => ({ roll })).tiltDeg).toBeLessThan(1.5);
  });

  test('holds while the craft surges to and fro', () => {
    const body = new Body(SMALL_BIAS);
    body.move(12);
    const surging = (t) => ({ surge: wave(2, 0.4, t, Math.PI / 2) });
    expect(body.move(20, surging, { motors: 'running' }).tiltDeg).toBeLessThan(1);
  });

  test('comes back after a roll that the gyro missed', () => {
    const body = new Body([0, 0, 0]);
    body.move(10);
    body.move(4, () => ({ roll: 180 }));
    expect(body.move(1, () => ({ roll: 180 })).tiltDeg).toBeLessThan(1);
  });
});

test('no sample or step can spoil the state', () => {
  const number = fc.oneof(fc.double(), fc.double({ min: -20, max: 20 }), fc.constant(0));
  const vector = fc.record({ x: number, y: number, z: number });
  const dtS = fc.oneof(fc.double(), fc.constantFrom(0, 0.005, 0.3));
  const steps = fc.array(fc.tuple(fc.record({ gyroRadps: vector, accelMps2: vector }), dtS), {
    size: 'large',
  });
  fc.assert(
    fc.property(steps, (list) => {
      const state = list.reduce((last, [sample, dt]) => stepAttitude(last, sample, dt), initialAttitude());
      JSON.stringify(state, (_, value) => {
        if (typeof value === 'number' && !Number.isFinite(value)) throw new Error('Not finite');
        return value;
      });
      expect(Math.hypot(...Object.values(attitudeQuaternion(state)))).toBeCloseTo(1, 9);
    }),
    { seed: 2, numRuns: 100 },
  );
});
