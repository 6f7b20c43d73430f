import type { ControlConfig } from '../config.js';
import type { StateEstimate } from '../estimation/estimator.js';
import { clamp } from '../math/scalar.js';
import { distance } from '../math/vector.js';
import { insideM } from '../paths/polygon.js';

// The fence's last line. The ordinary fence sends the craft home and trusts it to get there. This goes by the fixes
// alone, and ends the thrust of a craft that is well outside and still leaving.

export interface BreachMonitor {
  /** The nearest that the craft has been to each fence's middle since a person last drove it. */
  readonly circleM: number | null;
  readonly polygonM: number | null;
  readonly breached: boolean;
}

// In fence radii. The gap up to 2 is for late fixes, and for a source that has shifted a little.
const WELL_OUTSIDE = 1.5;
const FARTHEST = 1.75;
// Room to learn a heading and turn round, for a craft that starts near the fence or beyond it. Chosen in simulation.
const TURNING_TRAVEL_S = 8;
const TURNING_DEVIATIONS = 8;

export const NO_BREACH: BreachMonitor = { circleM: null, polygonM: null, breached: false };

export function stepBreach(
  config: ControlConfig,
  last: BreachMonitor,
  { places: { fence, polygon }, measured }: StateEstimate,
  automatic: boolean,
): BreachMonitor {
  if (!automatic || !measured.track || !(fence ?? polygon)) return NO_BREACH;
  const { positionM } = measured.track.fix;
  const circle = fence && judge(config, fence.radiusM, distance(positionM, fence.centreM), last.circleM);
  // A polygon counts as a circle of its own size, with the craft as far from the edge.
  const shore =
    polygon && judge(config, polygon.sizeM, polygon.sizeM - insideM(polygon, positionM), last.polygonM);
  return {
    circleM: circle?.nearestM ?? null,
    polygonM: shore?.nearestM ?? null,
    breached: circle?.breached === true || shore?.breached === true,
  };
}

function judge(config: ControlConfig, radiusM: number, outM: number, lastNearestM: number | null) {
  const nearestM = Math.min(outM, lastNearestM ?? Infinity);
  const turningM =
    nearestM +
    TURNING_TRAVEL_S * config.craft.maxSpeedMps +
    TURNING_DEVIATIONS * (config.position?.noiseM ?? 0);
  // A craft that was driven far out by hand must still be able to come home.
  const limitM =
    nearestM > radiusM
      ? Math.max(turningM, WELL_OUTSIDE * radiusM)
      : clamp(turningM, WELL_OUTSIDE * radiusM, FARTHEST * radiusM);
  return { nearestM, breached: outM > limitM };
}
