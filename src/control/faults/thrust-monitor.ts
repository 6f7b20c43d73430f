import type { ControlConfig } from '../config.js';
import type { ModeName, PositionFix } from '../inputs.js';
import type { Motion } from '../pilot/orders.js';
import type { PilotReport } from '../pilot/pilot.js';
import { FREE, stepStuck, type Push, type StuckWatch } from './stuck.js';
import { stepTurnWatch, TURNING_TRUE, type TurnWatch } from './wrong-turn.js';

/** Does the hull answer its thrusters? The rig's figures may be far out, so only a gross failure counts. */
export interface ResponseWatch {
  /** Smoothed, so that dithering cancels and the thrusters have had time to act. */
  readonly push: Push;
  readonly stuck: StuckWatch;
  readonly turn: TurnWatch;
}

export const ANSWERING: ResponseWatch = {
  push: { torqueShare: 0, forceShare: 0 },
  stuck: FREE,
  turn: TURNING_TRUE,
};

export function stepResponseWatch(
  config: ControlConfig,
  watch: ResponseWatch,
  mode: ModeName,
  report: Pick<PilotReport, 'torqueNm' | 'forceN' | 'marker'>,
  sensed: { readonly motion: Motion | null; readonly fix: PositionFix | null },
  dtS: number,
): ResponseWatch {
  const { maxForwardN, maxReverseN, separationM, spinUpS } = config.thrusters;
  const { motion, fix } = sensed;
  const torqueShare = report.torqueNm / (((maxForwardN + maxReverseN) * separationM) / 2);
  const forceShare = report.forceN / (2 * (report.forceN < 0 && maxReverseN > 0 ? maxReverseN : maxForwardN));
  const share = dtS / (spinUpS + 0.1 + dtS);
  const push = {
    torqueShare: watch.push.torqueShare + (torqueShare - watch.push.torqueShare) * share,
    forceShare: watch.push.forceShare + (forceShare - watch.push.forceShare) * share,
  };
  const bearings = { headingRad: motion?.headingRad ?? null, marker: report.marker, fix };
  // By hand, the operator may be keeping pace with the marker at any range.
  const keepsStation = mode === 'hold' || (!fix && (mode === 'manual' || mode === 'stabilized'));
  return {
    push,
    stuck: stepStuck(config, watch.stuck, push, bearings, keepsStation, dtS),
    turn: motion ? stepTurnWatch(watch.turn, push.torqueShare, motion.yawRateRadps, dtS) : TURNING_TRUE,
  };
}
