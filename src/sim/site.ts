import type { ControlConfig } from '../control/config.js';
import type { RigAction } from '../control/inputs.js';
import { toLatLon, toLocalM, type LatLon } from '../control/math/geo.js';
import { toRad } from '../control/math/scalar.js';
import { add, blend, distance, length, scale, ZERO, type Vec2 } from '../control/math/vector.js';
import { insideM, inwardOf, isClear, polygonOnMap, type Polygon } from '../control/paths/polygon.js';
import { isOnMap, placeOnMap, type Place, type Route } from '../control/paths/route.js';
import type { Rig } from '../runtime/types.js';
import { DEFAULT_ORIGIN } from './devices/sim-sensors.js';

// A route or a fence in latitude and longitude may be at any lake on Earth. The simulated world goes to it.

/** A world whose origin is this near was laid out round those places, and stays where it is. */
const SAME_LAKE_M = 500;

/** The route from a file, or else the rig's. */
export function routeIn({ mission }: ControlConfig, actions: readonly RigAction[]): Route | null {
  const given = actions.findLast((action) => action.kind === 'mission');
  return given ? { waypoints: given.waypoints, end: given.end ?? 'hold' } : mission.route;
}

function placesIn(control: ControlConfig, actions: readonly RigAction[]) {
  return {
    first: routeIn(control, actions)?.waypoints[0],
    corners:
      actions.findLast((action) => action.kind === 'fence')?.corners ?? control.position?.polygon ?? [],
  };
}

const onEarth = (place: Place | undefined): LatLon | null =>
  !place || isOnMap(place) ? null : { latRad: toRad(place.latDeg), lonRad: toRad(place.lonDeg) };

/** A point well inside. The mean of the corners will not do, since that of an L is on the bank. */
function openWaterIn(polygon: Polygon): Vec2 {
  return polygon.sides
    .flatMap((side) =>
      [1, 0.5, 0.1].map((share) =>
        add(blend(side.fromM, side.toM, 0.5), scale(inwardOf(side), share * polygon.sizeM)),
      ),
    )
    .map((pointM) => ({ pointM, depthM: insideM(polygon, pointM) }))
    .reduce((best, next) => (next.depthM > best.depthM ? next : best)).pointM;
}

/** Where on Earth the world's origin lies, for a route or a fence in degrees. Null if there is neither. */
export function siteOf(control: ControlConfig, actions: readonly RigAction[]): LatLon | null {
  const { first, corners } = placesIn(control, actions);
  const here = control.position?.origin ?? DEFAULT_ORIGIN;
  const corner = onEarth(corners[0]);
  const places = [first, ...corners].flatMap((place) => onEarth(place) ?? []);
  if (control.position?.kind !== 'gps' || places.length === 0) return null;
  if (places.some((place) => length(toLocalM(here, place)) <= SAME_LAKE_M)) return here;
  const polygon = polygonOnMap(corners, corner);
  return onEarth(first) ?? (corner && polygon && toLatLon(corner, openWaterIn(polygon)));
}

/** The craft as built, with its GPS at the site. An origin in the rig file stands. */
export function builtAtSite(built: Rig, rig: Rig, actions: readonly RigAction[]): Rig {
  const { position } = built.control;
  const origin = position && !position.origin && siteOf(rig.control, actions);
  return origin ? { ...built, control: { ...built.control, position: { ...position, origin } } } : built;
}

/** Where a rehearsal is launched: `offsetM` from the route's start if that is inside the fence, or else at the start. */
export function launchPlaceOf(control: ControlConfig, actions: readonly RigAction[], offsetM: Vec2): Vec2 {
  const { position, follow } = control;
  const { first, corners } = placesIn(control, actions);
  const origin = position?.origin ?? null;
  const firstM = (first && placeOnMap(first, origin)) ?? ZERO;
  // An overhead tracker may not see far beyond the route.
  if (position?.kind !== 'gps') return firstM;
  const startM = add(firstM, offsetM);
  const polygon = polygonOnMap(corners, origin);
  const { fence } = position;
  const roomM = 2 * follow.standoffM;
  const isInPolygon = !polygon || (isClear(polygon, startM, firstM, 0) && insideM(polygon, startM) > roomM);
  const isInCircle = !fence?.centreM || distance(startM, fence.centreM) < fence.radiusM - roomM;
  return isInPolygon && isInCircle ? startM : firstM;
}
