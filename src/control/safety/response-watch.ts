import type { ControlConfig } from '../config.js';
import type { Motion } from '../pilot/orders.js';

// Does the hull answer its thrusters? The rig's figures may be far out, so only a gross failure counts.

/** What the thrusters were asked for, and what came of it. */
export interface Effort {
  readonly torqueNm: number;
  /** Whether pushing moves the craft, by the marker or the position source; null with nothing to judge by. */
  readonly progress: boolean | null;
}

export interface ResponseWatch {
  /** The torque as a share of the most there is, smoothed so that dithering cancels. */
  readonly torqueShare: number;
  /** How long there has been torque without the heading leaving `fromHeadingRad`. */
  readonly unturnedS: number;
  readonly fromHeadingRad: number;
  readonly unmovedS: number;
  /** How long the hull has turned against the torque without slowing from `fromRateRadps`. */
  readonly opposedS: number;
  readonly fromRateRadps: number;
  readonly wrongTurn: boolean;
}

// Well above what uneven thrusters or a cross-current need for a straight course.
const FIRM_TORQUE_SHARE = 0.2;
const TURNED_RAD = 0.15;
const TURNING_RADPS = 0.15;
// The narrowest range of a gyro is 4.4 rad/s. Beyond it a hull can slow down unseen.
const FASTEST_JUDGED_RADPS = 4;
// Feedback with the wrong sign runs away. No wave adds this much yaw rate against the thrusters.
const RUNAWAY_RADPS = 1.5;
const RUNAWAY_S = 0.5;
const OPPOSED_S = 3;

export const ANSWERING: ResponseWatch = {
  torqueShare: 0,
  unturnedS: 0,
  fromHeadingRad: 0,
  unmovedS: 0,
  opposedS: 0,
  fromRateRadps: 0,
  wrongTurn: false,
};

export function stepResponseWatch(
  config: ControlConfig,
  watch: ResponseWatch,
  effort: Effort,
  motion: Motion | null,
  dtS: number,
): ResponseWatch {
  const { maxForwardN, maxReverseN, separationM, spinUpS } = config.thrusters;
  const mostTorqueNm = ((maxForwardN + maxReverseN) * separationM) / 2;
  const lagS = 2 * spinUpS + 0.05;
  const torqueShare =
    watch.torqueShare + ((effort.torqueNm / mostTorqueNm - watch.torqueShare) * dtS) / (lagS + dtS);
  const unmovedS = effort.progress === false ? watch.unmovedS + dtS : 0;
  if (!motion) return { ...ANSWERING, unmovedS };

  const firm = Math.abs(torqueShare) > FIRM_TORQUE_SHARE;
  const unturned = firm && Math.abs(motion.headingRad - watch.fromHeadingRad) < TURNED_RAD;

  const againstRadps = -Math.sign(torqueShare) * motion.yawRateRadps;
  const opposed =
    firm &&
    againstRadps > TURNING_RADPS &&
    againstRadps > 0.7 * watch.fromRateRadps &&
    watch.fromRateRadps < FASTEST_JUDGED_RADPS;
  const opposedS = opposed ? watch.opposedS + dtS : 0;
  const runaway = opposedS > RUNAWAY_S && againstRadps > watch.fromRateRadps + RUNAWAY_RADPS;
  return {
    torqueShare,
    unturnedS: unturned ? watch.unturnedS + dtS : 0,
    fromHeadingRad: unturned ? watch.fromHeadingRad : motion.headingRad,
    unmovedS,
    opposedS,
    fromRateRadps: opposed ? watch.fromRateRadps : Math.abs(motion.yawRateRadps),
    wrongTurn: opposed && (watch.wrongTurn || runaway || opposedS > OPPOSED_S),
  };
}

export const isStuck = (config: ControlConfig, watch: ResponseWatch): boolean =>
  Math.max(watch.unturnedS, watch.unmovedS) > config.safety.stuckS;
