import { GRAVITY_MPS2, toRad } from '../../math/scalar.js';
import {
  addScaled3,
  compose,
  cross3,
  dot3,
  earthUp,
  earthX,
  earthY,
  length3,
  NO_ROTATION,
  subtract3,
  turnedBy,
  ZERO3,
  type Quaternion,
} from '../../math/space.js';
import type { Vec3 } from '../../math/vector.js';
import { biasOf, learnBias, UNKNOWN_BIAS, type BiasState, type Motors } from './bias.js';

// The gyro carries the orientation from sample to sample. The accelerometer is turned into that same steady
// frame and only then smoothed: there, every push is undone by a later one, and what is left is gravity.

export interface AttitudeSample {
  readonly gyroRadps: Vec3;
  readonly accelMps2: Vec3;
}

export interface AttitudeHints {
  /** No gyro can tell a steady turn from a bias, but whoever runs the motors often can. */
  readonly motors?: Motors;
}

/** Plain data that survives JSON. Its fields may change between releases. */
export interface AttitudeState {
  readonly orientation: Quaternion;
  /** The rate, in earth axes, at which the orientation is being turned back to level. */
  readonly levellingRadps: Vec3;
  /** The smoothed acceleration along what is believed to be up. */
  readonly upwardMps2: number;
  /** The time since the level was last unknown. */
  readonly settledS: number;
  readonly block: { readonly forS: number; readonly turnRad: Vec3; readonly pushMps: Vec3 };
  readonly bias: BiasState;
}

// The smoothing is a second-order low-pass. Slower rejects more of a push, and quicker more of the gyro's drift.
// Chosen on the recordings that `npm run acceptance` scores, where the optimum is broad.
const NATURAL_RADPS = 0.33;
const DAMPING = 0.55;
// From nothing, a plain mean of the accelerometer finds the level soonest. The low-pass then slows from this start.
const FIRST_MEAN_S = 1;
const EARLY_RAD = 3;
const UPWARD_LAG_S = 2;
const BLOCK_S = 0.25;
const LONGEST_STEP_S = 1;
// A change of bias this large means that the level was being pulled well off until now.
const UPSETTING_RADPS = toRad(0.5);

const NEW_BLOCK: AttitudeState['block'] = { forS: 0, turnRad: ZERO3, pushMps: ZERO3 };

export const initialAttitude = (): AttitudeState => ({
  orientation: NO_ROTATION,
  levellingRadps: ZERO3,
  upwardMps2: GRAVITY_MPS2,
  settledS: 0,
  block: NEW_BLOCK,
  bias: UNKNOWN_BIAS,
});

/** From the sensor's axes to the earth's, with z up. Heading counts from wherever the sensor started. */
export const attitudeQuaternion = (state: AttitudeState): Quaternion => state.orientation;

/** Forgets the level but keeps the heading and the bias, as after a gap in the samples. */
export const relevel = (state: AttitudeState): AttitudeState => ({
  ...state,
  levellingRadps: ZERO3,
  upwardMps2: GRAVITY_MPS2,
  settledS: 0,
});

/** A sample that is not finite, or a step that is negative, changes nothing. */
export function stepAttitude(
  state: AttitudeState,
  sample: AttitudeSample,
  dtS: number,
  hints?: AttitudeHints,
): AttitudeState {
  const { gyroRadps, accelMps2 } = sample;
  if (!(dtS >= 0 && dot3(gyroRadps, gyroRadps) + dot3(accelMps2, accelMps2) < 1e12)) return state;
  if (dtS > LONGEST_STEP_S) return stepAttitude(relevel(state), sample, 0, hints);

  const rateRadps = subtract3(gyroRadps, biasOf(state.bias));
  const turned = compose(state.orientation, turnedBy(rateRadps, dtS));
  // The sample belongs to the middle of the step, and the orientation to its end.
  const endMps2 = addScaled3(accelMps2, cross3(rateRadps, accelMps2), -dtS / 2);
  const earthMps2 = {
    x: dot3(earthX(turned), endMps2),
    y: dot3(earthY(turned), endMps2),
    z: dot3(earthUp(turned), endMps2),
  };

  const settledS = state.settledS + dtS;
  const early = state.settledS < FIRST_MEAN_S;
  const levellingRadps = early ? ZERO3 : smoothLevelling(state.levellingRadps, earthMps2, settledS, dtS);
  const correction = early
    ? towardLevel(earthMps2, settledS > 0 ? dtS / settledS : 1)
    : turnedBy(levellingRadps, dtS);
  const { block } = state;
  const next: AttitudeState = {
    orientation: compose(correction, turned),
    levellingRadps,
    upwardMps2: state.upwardMps2 + ((earthMps2.z - state.upwardMps2) * dtS) / (UPWARD_LAG_S + dtS),
    settledS,
    block: {
      forS: block.forS + dtS,
      turnRad: addScaled3(block.turnRad, gyroRadps, dtS),
      pushMps: addScaled3(block.pushMps, accelMps2, dtS),
    },
    bias: state.bias,
  };
  return next.block.forS < BLOCK_S ? next : endBlock(next, hints?.motors);
}

function smoothLevelling(levellingRadps: Vec3, earthMps2: Vec3, settledS: number, dtS: number): Vec3 {
  const naturalRadps = Math.min(Math.max(NATURAL_RADPS, EARLY_RAD / settledS), 0.5 / Math.abs(dtS));
  const pull = (naturalRadps * naturalRadps * dtS) / GRAVITY_MPS2;
  const kept = 1 / (1 + 2 * DAMPING * naturalRadps * dtS);
  return {
    x: (levellingRadps.x + pull * earthMps2.y) * kept,
    y: (levellingRadps.y - pull * earthMps2.x) * kept,
    z: 0,
  };
}

/** A share of the shortest rotation that would point this acceleration straight up. */
function towardLevel({ x, y, z }: Vec3, share: number): Quaternion {
  const sidewaysMps2 = Math.sqrt(x * x + y * y);
  const axis =
    sidewaysMps2 > 1e-9 ? { x: y / sidewaysMps2, y: -x / sidewaysMps2, z: 0 } : { x: 1, y: 0, z: 0 };
  return turnedBy(axis, share * Math.atan2(sidewaysMps2, z + 0));
}

function endBlock(state: AttitudeState, motors: Motors | undefined): AttitudeState {
  const { block, orientation, levellingRadps } = state;
  const settled = state.settledS > EARLY_RAD / NATURAL_RADPS;
  const bias = learnBias(state.bias, {
    forS: block.forS,
    turnRad: block.turnRad,
    pushMps: block.pushMps,
    orientation,
    levellingRadps: settled ? levellingRadps : null,
    motors,
  });
  const { upwardMps2, settledS } = state;
  const next = { orientation, levellingRadps, upwardMps2, settledS, block: NEW_BLOCK, bias };
  const upset = length3(subtract3(biasOf(bias), biasOf(state.bias))) > UPSETTING_RADPS;
  // Upside down there is no sideways pull to level by. Only a gyro that has missed a whole roll leads there.
  return upset || state.upwardMps2 < 0 ? relevel(next) : next;
}
