import type { ControlConfig } from '../config.js';
import type { StateEstimate } from '../estimation/estimator.js';
import { clamp } from '../math/scalar.js';
import { distance } from '../math/vector.js';

// The fence's last line. The ordinary fence sends the craft home and trusts it to get there. This goes by the fixes
// alone, and ends the thrust of a craft that is well outside and still leaving.

export interface BreachMonitor {
  /** The nearest that the craft has been to the fence's centre since a person last drove it. */
  readonly nearestM: number | null;
  readonly breached: boolean;
}

// In fence radii. The gap up to 2 is for late fixes, and for a source that has shifted a little.
const WELL_OUTSIDE = 1.5;
const FARTHEST = 1.75;
// Room to learn a heading and turn round, for a craft that starts near the fence or beyond it. Chosen in simulation.
const TURNING_TRAVEL_S = 8;
const TURNING_DEVIATIONS = 8;

export const NO_BREACH: BreachMonitor = { nearestM: null, breached: false };

export function stepBreach(
  config: ControlConfig,
  last: BreachMonitor,
  { places, measured }: StateEstimate,
  automatic: boolean,
): BreachMonitor {
  const { fence } = places;
  if (!automatic || !fence || !measured.track) return NO_BREACH;
  const outM = distance(measured.track.fix.positionM, fence.centreM);
  const nearestM = Math.min(outM, last.nearestM ?? Infinity);
  const turningM =
    nearestM +
    TURNING_TRAVEL_S * config.craft.maxSpeedMps +
    TURNING_DEVIATIONS * (config.position?.noiseM ?? 0);
  // A craft that was driven far out by hand must still be able to come home.
  const limitM =
    nearestM > fence.radiusM
      ? Math.max(turningM, WELL_OUTSIDE * fence.radiusM)
      : clamp(turningM, WELL_OUTSIDE * fence.radiusM, FARTHEST * fence.radiusM);
  return { nearestM, breached: outM > limitM };
}
