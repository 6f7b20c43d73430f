import type { ControlConfig } from '../config.js';
import { lockedMarkerOf, type Estimated } from '../estimation/estimator.js';
import { derivedGainsOf } from '../model/derived-gains.js';
import type { Sensed } from '../sensing/sense.js';
import { FREE, stepStuck, type StuckMonitor, type ThrustShares } from './stuck.js';
import { stepTurnMonitor, TURNING_CORRECTLY, type TurnMonitor } from './wrong-turn.js';

/** Does the hull answer its thrusters? The rig's values may be far out, so only a gross failure counts. */
export interface ThrustMonitor {
  /** Smoothed, so that dithering cancels and the thrusters have had time to act. */
  readonly shares: ThrustShares;
  readonly stuck: StuckMonitor;
  readonly turn: TurnMonitor;
}

/** The traits of the mode that is giving thrust. */
export interface Driving {
  readonly automatic: boolean;
  readonly keepsStation: boolean;
}

export const RESPONDING: ThrustMonitor = {
  shares: { torqueShare: 0, forceShare: 0 },
  stuck: FREE,
  turn: TURNING_CORRECTLY,
};

export function stepThrustMonitor(
  config: ControlConfig,
  monitor: ThrustMonitor,
  sensed: Sensed,
  { estimate, inertial }: Estimated,
  driving: Driving,
): ThrustMonitor {
  const { maxForwardN, maxReverseN, separationM, spinUpS } = config.thrusters;
  const { dtS } = sensed;
  const { fix } = sensed.state;
  const { motion } = inertial;
  const { left: leftN, right: rightN } = estimate.thrustN;
  const forceN = leftN + rightN;
  const torqueShare =
    ((rightN - leftN) * derivedGainsOf(config).armM) / (((maxForwardN + maxReverseN) * separationM) / 2);
  const forceShare = forceN / (2 * (forceN < 0 && maxReverseN > 0 ? maxReverseN : maxForwardN));
  const share = dtS / (spinUpS + 0.1 + dtS);
  const shares = {
    torqueShare: monitor.shares.torqueShare + (torqueShare - monitor.shares.torqueShare) * share,
    forceShare: monitor.shares.forceShare + (forceShare - monitor.shares.forceShare) * share,
  };
  const measurements = { headingRad: motion?.headingRad ?? null, marker: lockedMarkerOf(estimate), fix };
  // By hand, the operator may be keeping pace with the marker at any range.
  const keepsStation = driving.keepsStation || (!fix && !driving.automatic);
  return {
    shares,
    stuck: stepStuck(config, monitor.stuck, shares, measurements, keepsStation, dtS),
    turn: motion
      ? stepTurnMonitor(monitor.turn, shares.torqueShare, motion.yawRateRadps, dtS)
      : TURNING_CORRECTLY,
  };
}
