import type { ControlConfig } from '../config.js';
import { impactSize } from '../laws/damage.js';
import { length, ZERO, type Vec2 } from '../math/vector.js';
import type { Motion } from './motion.js';

/** What a collision changed, as the IMU measured it. */
export interface Impact {
  readonly speedMps: number;
  readonly yawRateRadps: number;
}

export interface ImpactState {
  /** The acceleration that thrust and drag were giving before any jolt. */
  readonly steadyMps2: Vec2;
  /** The change of velocity beyond that. Outside a jolt it fades, and so holds only the jolt's gentle start. */
  readonly changeMps: Vec2;
  readonly yawRateBeforeRadps: number;
  /** How far the motors' shaking takes the accelerometer from that steady value, at its peaks. */
  readonly shakingMps2: number;
  readonly jolt: { readonly forS: number; readonly calmS: number } | null;
  /** Set by the sample that ends a collision. */
  readonly impact: Impact | null;
}

// Guesses from how hulls meet walls: a fender is squeezed for a tenth of a second, bare foam for far less.
const LONGEST_JOLT_S = 0.2;
const CALM_S = 0.02;
const STEADY_LAG_S = 0.1;
const FADE_S = 0.02;
// Above the shaking of a small motor, on top of all that the thrusters can do.
const JOLT_MARGIN_MPS2 = 1.5;
// The peaks of two motors' shaking are about this many times its mean, which is taken over this long.
const PEAK_MEANS = 2;
const SHAKING_LAG_S = 0.2;
// Shaking sums to nothing. Anything that changes the speed by less than this is not a collision.
const MIN_CHANGE_MPS = 0.1;

export const NO_IMPACT: ImpactState = {
  steadyMps2: ZERO,
  changeMps: ZERO,
  yawRateBeforeRadps: 0,
  shakingMps2: 0,
  jolt: null,
  impact: null,
};

/** Sums the acceleration through a jolt, which gives the change of speed however hard or soft the wall is. */
export function stepImpact(
  config: ControlConfig,
  state: ImpactState,
  motion: Motion,
  dtS: number,
): ImpactState {
  const { steadyMps2, yawRateBeforeRadps } = state;
  const x = motion.accelMps2.x - steadyMps2.x;
  const y = motion.accelMps2.y - steadyMps2.y;
  const joltMps2 =
    JOLT_MARGIN_MPS2 + (2 * config.thrusters.maxForwardN) / config.craft.massKg + state.shakingMps2;
  const excessMps2 = Math.sqrt(x * x + y * y);
  // A collision is over before it can add much to this.
  const peakMps2 = PEAK_MEANS * Math.min(excessMps2, joltMps2);
  const shakingMps2 = state.shakingMps2 + ((peakMps2 - state.shakingMps2) * dtS) / (SHAKING_LAG_S + dtS);
  const kept = state.jolt ? 1 : FADE_S / (FADE_S + dtS);
  const changeMps = { x: state.changeMps.x * kept + x * dtS, y: state.changeMps.y * kept + y * dtS };

  if (!state.jolt && excessMps2 < joltMps2) {
    const share = dtS / (STEADY_LAG_S + dtS);
    return {
      steadyMps2: { x: steadyMps2.x + x * share, y: steadyMps2.y + y * share },
      changeMps,
      yawRateBeforeRadps: motion.yawRateRadps,
      shakingMps2,
      jolt: null,
      impact: null,
    };
  }

  const forS = (state.jolt?.forS ?? 0) + dtS;
  const calmS = excessMps2 < joltMps2 / 2 ? (state.jolt?.calmS ?? 0) + dtS : 0;
  if (calmS < CALM_S && forS < LONGEST_JOLT_S) {
    return {
      steadyMps2,
      changeMps,
      yawRateBeforeRadps,
      shakingMps2: state.shakingMps2,
      jolt: { forS, calmS },
      impact: null,
    };
  }
  const speedMps = length(changeMps);
  const yawRateRadps = motion.yawRateRadps - yawRateBeforeRadps;
  // What never calms down is a lean, or a hard turn, and is the new steady state.
  const collided = calmS >= CALM_S ? speedMps >= MIN_CHANGE_MPS : excessMps2 < speedMps / forS / 2;
  return {
    steadyMps2: calmS >= CALM_S ? steadyMps2 : { x: motion.accelMps2.x, y: motion.accelMps2.y },
    changeMps: ZERO,
    yawRateBeforeRadps: motion.yawRateRadps,
    shakingMps2,
    jolt: null,
    impact: collided ? { speedMps, yawRateRadps } : null,
  };
}

export const sizeOfImpact = (impact: Impact): number => impactSize(impact.speedMps, impact.yawRateRadps);
