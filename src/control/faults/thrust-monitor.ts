import type { ControlConfig } from '../config.js';
import type { ModeName, PositionFix } from '../inputs.js';
import type { Motion } from '../pilot/orders.js';
import type { PilotReport } from '../pilot/report.js';
import { FREE, stepStuck, type StuckMonitor, type ThrustShares } from './stuck.js';
import { stepTurnMonitor, TURNING_CORRECTLY, type TurnMonitor } from './wrong-turn.js';

/** Does the hull answer its thrusters? The rig's figures may be far out, so only a gross failure counts. */
export interface ThrustMonitor {
  /** Smoothed, so that dithering cancels and the thrusters have had time to act. */
  readonly shares: ThrustShares;
  readonly stuck: StuckMonitor;
  readonly turn: TurnMonitor;
}

export const RESPONDING: ThrustMonitor = {
  shares: { torqueShare: 0, forceShare: 0 },
  stuck: FREE,
  turn: TURNING_CORRECTLY,
};

export function stepThrustMonitor(
  config: ControlConfig,
  monitor: ThrustMonitor,
  mode: ModeName,
  report: Pick<PilotReport, 'torqueNm' | 'forceN' | 'marker'>,
  sensed: { readonly motion: Motion | null; readonly fix: PositionFix | null },
  dtS: number,
): ThrustMonitor {
  const { maxForwardN, maxReverseN, separationM, spinUpS } = config.thrusters;
  const { motion, fix } = sensed;
  const torqueShare = report.torqueNm / (((maxForwardN + maxReverseN) * separationM) / 2);
  const forceShare = report.forceN / (2 * (report.forceN < 0 && maxReverseN > 0 ? maxReverseN : maxForwardN));
  const share = dtS / (spinUpS + 0.1 + dtS);
  const shares = {
    torqueShare: monitor.shares.torqueShare + (torqueShare - monitor.shares.torqueShare) * share,
    forceShare: monitor.shares.forceShare + (forceShare - monitor.shares.forceShare) * share,
  };
  const observations = { headingRad: motion?.headingRad ?? null, marker: report.marker, fix };
  // By hand, the operator may be keeping pace with the marker at any range.
  const keepsStation = mode === 'hold' || (!fix && (mode === 'manual' || mode === 'stabilized'));
  return {
    shares,
    stuck: stepStuck(config, monitor.stuck, shares, observations, keepsStation, dtS),
    turn: motion
      ? stepTurnMonitor(monitor.turn, shares.torqueShare, motion.yawRateRadps, dtS)
      : TURNING_CORRECTLY,
  };
}
