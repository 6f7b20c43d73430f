import type { ControlConfig } from '../control/config.js';
import { checkRoute, type RouteCheck } from '../control/guidance/route-check.js';
import { toRad } from '../control/math/scalar.js';
import { subtract, ZERO, type Vec2 } from '../control/math/vector.js';
import { polygonOnMap } from '../control/paths/polygon.js';
import { isOnMap, placeOnMap, type Place, type Route } from '../control/paths/route.js';

export interface RouteOnRig {
  /** Why the controller would refuse it, or null. */
  readonly problem: string | null;
  /** True only if the rig has a fence, and all of it could be checked. */
  readonly isInsideFence: boolean;
  /** The polygon fence. For a route in degrees, it is in metres from the first waypoint. */
  readonly cornersM: readonly Vec2[];
  readonly notes: readonly string[];
}

/** The controller's own check of a route, as far as it can be made before the launch is known. */
export function routeOnRig(control: ControlConfig, route: Route, fileCorners?: readonly Place[]): RouteOnRig {
  const { position } = control;
  const refused = (problem: string) => ({ problem, isInsideFence: false, cornersM: [], notes: [] });
  if (!position) return refused('It has no position source: add [position] to the rig file.');
  if (route.end === 'return' && !control.home)
    return refused('The route ends at home: add [home] to the rig file.');

  const [first = { xM: 0, yM: 0 }] = route.waypoints;
  const start = isOnMap(first) ? null : { latRad: toRad(first.latDeg), lonRad: toRad(first.lonDeg) };
  const origin = position.kind === 'gps' ? (position.origin ?? start) : null;
  // With no origin in the rig file, metres count from the first fix, so they cannot be compared with degrees yet.
  const isComparable = (place: Place) => position.origin !== null || isOnMap(place) === isOnMap(first);
  const corners = fileCorners ?? position.polygon;
  const polygon = corners?.every(isComparable) ? polygonOnMap(corners, origin) : null;
  const centreM = position.fence?.centreM;
  const circle =
    centreM && isComparable({ xM: 0, yM: 0 }) ? { centreM, radiusM: position.fence.radiusM } : null;

  let check: RouteCheck = { next: 0 };
  while ('next' in check && check.next !== null)
    check = checkRoute(
      control,
      { origin, fence: circle, polygon, launchM: null, homeM: null },
      route,
      check.next,
    );
  const problem = 'problem' in check ? check.problem : null;
  const isUnchecked = (corners !== null && !polygon) || (position.fence !== null && !circle);
  const zeroM = (start && placeOnMap(first, origin)) ?? ZERO;
  return {
    problem,
    isInsideFence: !problem && !isUnchecked && (polygon ?? circle) !== null,
    cornersM: polygon?.sides.map(({ fromM }) => subtract(fromM, zeroM)) ?? [],
    notes:
      isUnchecked && !problem
        ? [
            "The fence's position depends on where the craft is launched, so the route " +
              'can only be checked against it then.',
          ]
        : [],
  };
}
