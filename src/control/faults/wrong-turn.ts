import { FIRM_TORQUE_SHARE } from './stuck.js';

export interface TurnMonitor {
  /** How long the hull has turned against the torque without slowing from `fromRadps`. */
  readonly opposedS: number;
  readonly fromRadps: number;
  readonly wrong: boolean;
}

const TURNING_RADPS = 0.15;
// Firm torque slows any hull to this share of its rate well inside OPPOSED_S, even with the values far out.
const SLOWED_SHARE = 0.7;
const OPPOSED_S = 3;
// The narrowest range of a gyro is 4.4 rad/s. Beyond it a hull can slow down unseen.
const FASTEST_JUDGED_RADPS = 4;
// Feedback with the wrong sign runs away, and is caught sooner. No wave adds so much against the thrusters.
const RUNAWAY_RADPS = 1.5;
const RUNAWAY_S = 0.5;

export const TURNING_CORRECTLY: TurnMonitor = { opposedS: 0, fromRadps: 0, wrong: false };

export function stepTurnMonitor(
  monitor: TurnMonitor,
  torqueShare: number,
  yawRateRadps: number,
  dtS: number,
): TurnMonitor {
  const againstRadps = -Math.sign(torqueShare) * yawRateRadps;
  const opposed =
    Math.abs(torqueShare) > FIRM_TORQUE_SHARE &&
    againstRadps > Math.max(TURNING_RADPS, SLOWED_SHARE * monitor.fromRadps) &&
    monitor.fromRadps < FASTEST_JUDGED_RADPS;
  if (!opposed) return { opposedS: 0, fromRadps: Math.abs(yawRateRadps), wrong: false };
  const opposedS = monitor.opposedS + dtS;
  const runaway = opposedS > RUNAWAY_S && againstRadps > monitor.fromRadps + RUNAWAY_RADPS;
  return { opposedS, fromRadps: monitor.fromRadps, wrong: monitor.wrong || runaway || opposedS > OPPOSED_S };
}
