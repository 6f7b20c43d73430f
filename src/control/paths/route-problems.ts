import { MAX_WAYPOINTS } from './limits.js';
import { MAX_WAIT_S, MISSION_ENDS } from './route.js';

// These take what a program gave, which may be anything.

const isBetween = (value: unknown, min: number, max: number): boolean =>
  typeof value === 'number' && value >= min && value <= max;

/** This and the next read on from the thing's name. */
export function placeProblem(place: unknown): string | null {
  if (typeof place === 'object' && place !== null) {
    const { xM, yM, latDeg, lonDeg } = place as Record<string, unknown>;
    if (
      'xM' in place
        ? Number.isFinite(xM) && Number.isFinite(yM)
        : isBetween(latDeg, -90, 90) && isBetween(lonDeg, -180, 180)
    )
      return null;
  }
  return 'needs the numbers xM and yM, or latDeg from -90 to 90 and lonDeg from -180 to 180.';
}

export function waypointProblem(waypoint: unknown): string | null {
  const misplaced = placeProblem(waypoint);
  if (misplaced) return misplaced;
  const { speedMps = 1, waitS = 0 } = waypoint as Record<string, unknown>;
  if (!isBetween(speedMps, Number.MIN_VALUE, Number.MAX_VALUE)) return 'needs a speedMps above 0, or none.';
  return isBetween(waitS, 0, MAX_WAIT_S) ? null : `needs a waitS from 0 to ${MAX_WAIT_S}, or none.`;
}

/** It does not look at each waypoint, so it is quick on any route. */
export function routeShapeProblem({
  waypoints,
  end = 'hold',
}: {
  waypoints: unknown;
  end?: unknown;
}): string | null {
  if (!Array.isArray(waypoints) || waypoints.length === 0)
    return 'A route needs a list of one waypoint or more.';
  if (waypoints.length > MAX_WAYPOINTS)
    return `The route has ${waypoints.length} waypoints, and the limit is ${MAX_WAYPOINTS}. Use fewer.`;
  return MISSION_ENDS.some((known) => known === end)
    ? null
    : `Its end must be one of: ${MISSION_ENDS.join(', ')}.`;
}
