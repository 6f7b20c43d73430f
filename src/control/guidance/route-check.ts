import type { ControlConfig } from '../config.js';
import type { Places } from '../estimation/home.js';
import { distance, type Vec2 } from '../math/vector.js';
import { insideM, isClear } from '../paths/polygon.js';
import { waypointProblem } from '../paths/route-problems.js';
import { placeOnMap, type Route } from '../paths/route.js';

/** `next` is the waypoint to go on from, or null once all have been looked at. */
export type RouteCheck = { readonly problem: string } | { readonly next: number | null };

// One slice's work, counted in sides of the fence. A waypoint costs about as much as ten.
const SLICE_SIDES = 2000;
const WAYPOINT_SIDES = 10;

export const NEEDS_GPS = 'Latitude and longitude need a GPS. Give the places in metres.';

export const formatDistance = (awayM: number): string =>
  awayM < 2000 ? `${awayM.toFixed(0)} m` : `${(awayM / 1000).toFixed(1)} km`;

/** Why a place is too far to drive to in one leg, or null. It reads on from the place's name. */
export function reachProblem(
  { mission }: ControlConfig,
  fromM: Vec2,
  toM: Vec2,
  from: string,
): string | null {
  const awayM = distance(fromM, toM);
  if (awayM <= mission.maxDistanceM) return null;
  return `is ${formatDistance(awayM)} from ${from}. Check that its latitude and longitude are not swapped. To allow this distance, raise mission.max_distance_m in the rig file.`;
}

/** Looks at a slice of the route, since a long one inside a long shore takes too long for one tick. */
export function checkRoute(config: ControlConfig, places: Places, route: Route, first: number): RouteCheck {
  const { waypoints } = route;
  const { fence, polygon, origin } = places;
  // A route that repeats has one more leg, back to its start.
  const count = waypoints.length + (route.end === 'repeat' ? 1 : 0);
  const before = waypoints[first - 1];
  let lastM = before ? placeOnMap(before, origin) : null;
  // No side comes into this disc, so nor does a leg within it need looking at.
  let clear = { centreM: { x: 0, y: 0 }, radiusM: 0 };
  const isInClear = (pointM: Vec2) => distance(pointM, clear.centreM) < clear.radiusM;

  for (let index = first, work = 0; index < count; index++, work += WAYPOINT_SIDES) {
    if (work >= SLICE_SIDES) return { next: index };
    const waypoint = waypoints[index % waypoints.length];
    const number = (index % waypoints.length) + 1;
    const malformed = waypointProblem(waypoint);
    if (malformed) return { problem: `Waypoint ${number} ${malformed}` };
    const pointM = waypoint && placeOnMap(waypoint, origin);
    if (!pointM) return { problem: NEEDS_GPS };
    const tooFar = lastM && reachProblem(config, lastM, pointM, 'the one before');
    if (tooFar) return { problem: `Waypoint ${number} ${tooFar}` };

    let isOutside = fence !== null && distance(pointM, fence.centreM) >= fence.radiusM;
    if (polygon && !(isInClear(pointM) && lastM && isInClear(lastM))) {
      work += 2 * polygon.sides.length;
      clear = { centreM: pointM, radiusM: insideM(polygon, pointM) };
      isOutside ||= clear.radiusM <= 0;
      if (!isOutside && lastM && !isInClear(lastM) && !isClear(polygon, lastM, pointM, 0))
        return {
          problem: `The leg to waypoint ${number} leaves the fence. Add a waypoint to keep it inside.`,
        };
    }
    if (isOutside)
      return { problem: `Waypoint ${number} is outside the fence. Move the waypoint or the fence.` };
    lastM = pointM;
  }
  return { next: null };
}
