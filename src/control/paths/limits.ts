import type { PathShape } from '../config.js';
import { distance } from '../math/vector.js';
import { curveOf } from './curve.js';

// A path has the same limits whether it comes from a file or from a program.

export const MAX_WAYPOINTS = 10_000;
export const MAX_TERMS = 32;
/** No small craft goes this far from its first waypoint: such a point is a slip, or a GPS's 0, 0 from before its first fix. */
export const FARTHEST_WAYPOINT_M = 50_000;

const countOf = (list: unknown): number => (Array.isArray(list) ? list.length : 0);

/** Why a shape is too big even to copy, or null. */
export function sizeProblem(shape: PathShape): string | null {
  if (shape.kind === 'waypoints') {
    const count = countOf(shape.waypoints);
    return count > MAX_WAYPOINTS
      ? `It has ${count} waypoints, and the limit is ${MAX_WAYPOINTS}. Use fewer.`
      : null;
  }
  const count = Math.max(countOf(shape.x), countOf(shape.y));
  return count > MAX_TERMS
    ? `It has ${count} terms on one axis, and the limit is ${MAX_TERMS}. Use fewer.`
    : null;
}

/** Why a shape cannot be driven, or null. It is quick for a shape that has been measured. */
export function pathProblem(shape: PathShape): string | null {
  try {
    const problem = sizeProblem(shape) ?? placeProblem(shape);
    if (!problem) curveOf(shape);
    return problem;
  } catch (error) {
    return error instanceof RangeError ? error.message : 'It is neither waypoints nor sine and cosine terms.';
  }
}

function placeProblem(shape: PathShape): string | null {
  if (shape.kind !== 'waypoints') return null;
  const { origin, waypoints } = shape;
  if (origin && !(Math.abs(origin.latRad) <= Math.PI / 2 && Number.isFinite(origin.lonRad)))
    return 'Its origin is not a place on Earth.';
  const far = waypoints.findIndex((pointM) => distance(pointM, waypoints[0] ?? pointM) > FARTHEST_WAYPOINT_M);
  return far < 0
    ? null
    : `Waypoint ${far + 1} is over ${FARTHEST_WAYPOINT_M / 1000} km from the first. Check the units.`;
}
