import { clamp, GRAVITY_MPS2, wrapAngle } from '../math/scalar.js';
import { addScaled3, blend3, dot3, earthUp, subtract3 } from '../math/space.js';
import type { Vec3 } from '../math/vector.js';
import type { ImuSample } from '../sensing/samples.js';
import {
  attitudeQuaternion,
  initialAttitude,
  relevel,
  stepAttitude,
  type AttitudeHints,
  type AttitudeState,
} from './attitude/attitude.js';
import { biasOf } from './attitude/bias.js';

/** The hull's motion from the IMU, with the gyro's bias taken out. */
export interface Motion {
  readonly capturedAtS: number;
  /** Not wrapped, so that it never jumps. */
  readonly headingRad: number;
  /** Right-handed about the body's x and y: positive roll lifts the left side, positive pitch dips the bow. */
  readonly rollRad: number;
  readonly pitchRad: number;
  /** About the vertical. */
  readonly yawRateRadps: number;
  readonly bodyRateRadps: Vec3;
  /** In body axes, without gravity. */
  readonly accelMps2: Vec3;
}

export interface MotionState {
  readonly attitude: AttitudeState;
  /** From the newest sample; null until there is one. */
  readonly motion: Motion | null;
  /** The accelerometer, smoothed. It tells a capsize even if the gyro missed the roll. */
  readonly gravityMps2: Vec3;
}

// Across a longer gap the gyro's last word says little of how the hull has turned.
const LONGEST_GAP_S = 0.2;
const GRAVITY_LAG_S = 0.1;

export const initialMotion = (): MotionState => ({
  attitude: initialAttitude(),
  motion: null,
  gravityMps2: { x: 0, y: 0, z: GRAVITY_MPS2 },
});

/** How much time a sample stands for. Zero for the first, and for the first after a gap. */
export function spanOf(state: MotionState, sample: ImuSample): number {
  const gapS = state.motion ? sample.capturedAtS - state.motion.capturedAtS : 0;
  return gapS > 0 && gapS <= LONGEST_GAP_S ? gapS : 0;
}

export function stepMotion(
  state: MotionState,
  sample: ImuSample,
  hints: AttitudeHints,
): MotionState & { readonly motion: Motion } {
  const last = state.motion;
  const dtS = spanOf(state, sample);
  const resumed = last !== null && sample.capturedAtS - last.capturedAtS > LONGEST_GAP_S;
  const attitude = stepAttitude(resumed ? relevel(state.attitude) : state.attitude, sample, dtS, hints);
  const orientation = attitudeQuaternion(attitude);
  const { w, x, y, z } = orientation;
  const up = earthUp(orientation);
  const bowRad = Math.atan2(2 * (x * y + w * z), 1 - 2 * (y * y + z * z));
  const bodyRateRadps = subtract3(sample.gyroRadps, biasOf(attitude.bias));
  return {
    attitude,
    gravityMps2: blend3(state.gravityMps2, sample.accelMps2, dtS / (GRAVITY_LAG_S + dtS)),
    motion: {
      capturedAtS: sample.capturedAtS,
      headingRad: last ? last.headingRad + wrapAngle(bowRad - last.headingRad) : bowRad,
      rollRad: Math.atan2(up.y, up.z),
      pitchRad: -Math.asin(clamp(up.x, -1, 1)),
      yawRateRadps: dot3(bodyRateRadps, up),
      bodyRateRadps,
      accelMps2: addScaled3(sample.accelMps2, up, -GRAVITY_MPS2),
    },
  };
}
