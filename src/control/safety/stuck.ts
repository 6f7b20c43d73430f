import type { ControlConfig } from '../config.js';
import type { PositionFix } from '../inputs.js';
import { toLocalM } from '../math/geo.js';
import { distance, length } from '../math/vector.js';

// There is no speed sensor, and the estimate of position leans on the thrust model, which a snagged hull
// makes a liar of. So this looks only at whether any measurement has changed while the thrusters worked.

/** Whatever is being measured now. */
export interface Bearings {
  readonly headingRad: number | null;
  readonly rangeM: number | null;
  readonly fix: PositionFix | null;
}

/** Shares of the most that the thrusters can give. */
export interface Push {
  readonly torqueShare: number;
  readonly forceShare: number;
}

export interface StuckWatch {
  /** How long the craft has been pushed without leaving `from`. */
  readonly forS: number;
  readonly from: Bearings;
}

// Well above what uneven thrusters need for a straight course, or a gentle current for keeping station.
export const FIRM_TORQUE_SHARE = 0.2;
const FIRM_FORCE_SHARE = 0.25;
const STRAINING_FORCE_SHARE = 0.7;
const TURNED_RAD = 0.15;
const LEAST_MOVE_M = 0.1;
// A range comes from the marker's width in whole pixels.
const RANGE_CHANGE_SHARE = 0.1;

export const FREE: StuckWatch = { forS: 0, from: { headingRad: null, rangeM: null, fix: null } };

function apartM(a: PositionFix, b: PositionFix): number {
  if (a.kind === 'metres' && b.kind === 'metres') return distance(a.positionM, b.positionM);
  return a.kind === 'earth' && b.kind === 'earth' ? length(toLocalM(a.place, b.place)) : Infinity;
}

function hasMoved(config: ControlConfig, from: Bearings, now: Bearings): boolean {
  if (Math.abs((now.headingRad ?? NaN) - (from.headingRad ?? NaN)) > TURNED_RAD) return true;
  if (now.fix)
    return !from.fix || apartM(from.fix, now.fix) > LEAST_MOVE_M + 3 * (config.position?.noiseM ?? 0);
  if (now.rangeM === null) return false;
  if (from.rangeM === null) return true;
  return Math.abs(now.rangeM - from.rangeM) > Math.max(LEAST_MOVE_M, RANGE_CHANGE_SHARE * from.rangeM);
}

/** Whether a free craft would be bound to change one of the measurements that there are. */
function shouldMove(config: ControlConfig, push: Push, now: Bearings, keepsStation: boolean): boolean {
  if (now.headingRad !== null && Math.abs(push.torqueShare) > FIRM_TORQUE_SHARE) return true;
  if (!now.fix && now.rangeM === null) return false;
  // Keeping pace with a marker, or station in a current, takes thrust and changes nothing.
  const nearStandoff = !now.fix && Math.abs((now.rangeM ?? 0) / config.follow.standoffM - 1) < 0.3;
  return (
    Math.abs(push.forceShare) > (keepsStation || nearStandoff ? STRAINING_FORCE_SHARE : FIRM_FORCE_SHARE)
  );
}

export function stepStuck(
  config: ControlConfig,
  watch: StuckWatch,
  push: Push,
  now: Bearings,
  keepsStation: boolean,
  dtS: number,
): StuckWatch {
  if (watch.forS === 0 || hasMoved(config, watch.from, now)) {
    return shouldMove(config, push, now, keepsStation) ? { forS: dtS, from: now } : FREE;
  }
  // A lull drains the count rather than clearing it, so that a struggle in fits and starts still adds up.
  const forS = watch.forS + (shouldMove(config, push, now, keepsStation) ? dtS : -2 * dtS);
  return { forS: Math.min(Math.max(forS, 0), config.safety.stuckS + 1), from: watch.from };
}
