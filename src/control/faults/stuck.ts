import type { ControlConfig } from '../config.js';
import type { RangeAndBearing } from '../estimation/estimator.js';
import { toLocalM } from '../math/geo.js';
import { clamp, lagToward, wrapAngle } from '../math/scalar.js';
import { distance, length } from '../math/vector.js';
import type { PositionFix } from '../sensing/samples.js';

// There is no speed sensor, and the estimate of position leans on the thrust model, which is wrong for a
// snagged hull. So this looks only at whether any measurement has changed while the thrusters worked.

/** Whatever is being measured now. */
export interface Measurements {
  readonly headingRad: number | null;
  readonly marker: RangeAndBearing | null;
  readonly fix: PositionFix | null;
}

/** Shares of the most that the thrusters can give. */
export interface ThrustShares {
  readonly torqueShare: number;
  readonly forceShare: number;
}

export interface StuckMonitor {
  /** Averaged over the time that the hull takes to turn, since a torque that keeps changing sides need not turn it. */
  readonly torqueShare: number;
  /** How long the craft has been pushed without leaving `from`. */
  readonly forS: number;
  readonly from: Measurements;
}

// Well above what uneven thrusters need for a straight course, or a gentle current for keeping station.
export const FIRM_TORQUE_SHARE = 0.2;
const FIRM_FORCE_SHARE = 0.25;
const STRAINING_FORCE_SHARE = 0.7;
const TURNED_RAD = 0.15;
const MIN_MOVE_M = 0.1;
const SLOWEST_SPEED_SHARE = 0.12;
// A range comes from the marker's width in whole pixels.
const RANGE_CHANGE_SHARE = 0.1;

export const FREE: StuckMonitor = {
  torqueShare: 0,
  forS: 0,
  from: { headingRad: null, marker: null, fix: null },
};

function apartM(a: PositionFix, b: PositionFix): number {
  if (a.kind === 'metres' && b.kind === 'metres') return distance(a.positionM, b.positionM);
  return a.kind === 'earth' && b.kind === 'earth' ? length(toLocalM(a.place, b.place)) : Infinity;
}

/** The least movement that shows above the noise. */
function noticeableM(config: ControlConfig, { fix, marker }: Measurements): number {
  if (fix) return MIN_MOVE_M + 3 * (config.position?.noiseM ?? 0);
  return Math.max(MIN_MOVE_M, RANGE_CHANGE_SHARE * (marker?.rangeM ?? 0));
}

function hasMoved(config: ControlConfig, from: Measurements, now: Measurements): boolean {
  if (
    now.headingRad !== null &&
    from.headingRad !== null &&
    Math.abs(now.headingRad - from.headingRad) > TURNED_RAD
  ) {
    return true;
  }
  if (now.fix) return !from.fix || apartM(from.fix, now.fix) > noticeableM(config, from);
  if (!now.marker) return false;
  return (
    !from.marker ||
    Math.abs(now.marker.rangeM - from.marker.rangeM) > noticeableM(config, from) ||
    Math.abs(wrapAngle(now.marker.bearingRad - from.marker.bearingRad)) > TURNED_RAD
  );
}

/** How long a firm torque takes to turn the hull noticeably. */
function turningS({ craft, thrusters }: ControlConfig): number {
  const torqueNm =
    (FIRM_TORQUE_SHARE * (thrusters.maxForwardN + thrusters.maxReverseN) * thrusters.separationM) / 2;
  return (
    Math.sqrt((2 * TURNED_RAD * craft.inertiaKgm2) / torqueNm) +
    (TURNED_RAD * craft.yawDrag.linear) / torqueNm
  );
}

/** From 0 to 1: how surely a free craft would change one of the measurements that there are, in the time allowed. */
function confidenceOf(
  config: ControlConfig,
  shares: ThrustShares,
  now: Measurements,
  keepsStation: boolean,
): number {
  if (now.headingRad !== null && Math.abs(shares.torqueShare) > FIRM_TORQUE_SHARE) return 1;
  if (!now.fix && !now.marker) return 0;
  // Keeping pace with a marker, or station in a current, takes thrust and changes nothing.
  const nearStandoff = !now.fix && Math.abs((now.marker?.rangeM ?? 0) / config.follow.standoffM - 1) < 0.3;
  if (Math.abs(shares.forceShare) < (keepsStation || nearStandoff ? STRAINING_FORCE_SHARE : FIRM_FORCE_SHARE))
    return 0;
  // A poor GPS, or a far marker, takes longer to show a slow craft moving.
  const slowestM = SLOWEST_SPEED_SHARE * config.craft.maxSpeedMps * config.safety.stuckS;
  return Math.min(slowestM / noticeableM(config, now), 1);
}

export function stepStuck(
  config: ControlConfig,
  monitor: StuckMonitor,
  shares: ThrustShares,
  now: Measurements,
  keepsStation: boolean,
  dtS: number,
): StuckMonitor {
  const torqueShare = lagToward(monitor.torqueShare, shares.torqueShare, turningS(config), dtS);
  const confidence = confidenceOf(config, { torqueShare, forceShare: shares.forceShare }, now, keepsStation);
  if (monitor.forS === 0 || hasMoved(config, monitor.from, now)) {
    return { torqueShare, forS: confidence * dtS, from: confidence > 0 ? now : FREE.from };
  }
  // A lull drains the count rather than clearing it, so that a struggle in fits and starts still adds up.
  const forS = monitor.forS + (confidence > 0 ? confidence : -2) * dtS;
  return { torqueShare, forS: clamp(forS, 0, config.safety.stuckS + 1), from: monitor.from };
}
