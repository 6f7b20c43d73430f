import { toLocalM, type LatLon } from '../math/geo.js';
import { toRad } from '../math/scalar.js';
import type { Vec2 } from '../math/vector.js';

/** On the map, or on Earth. */
export type Place =
  { readonly xM: number; readonly yM: number } | { readonly latDeg: number; readonly lonDeg: number };

/** `speedMps` is for the leg that ends here. `waitS` is how long the craft stays before it goes on. */
export type Waypoint = Place & { readonly speedMps?: number; readonly waitS?: number };

export const MISSION_ENDS = ['hold', 'return', 'repeat'] as const;
export type MissionEnd = (typeof MISSION_ENDS)[number];

/** Straight legs from each waypoint to the next. */
export interface Route {
  readonly waypoints: readonly Waypoint[];
  readonly end: MissionEnd;
}

/** Each tick measures the craft's distance from every side of the fence. */
export const MAX_FENCE_CORNERS = 500;
export const MAX_WAIT_S = 3600;

/** A place that has both, as telemetry's do, is taken by its metres. */
export const isOnMap = (place: Place): place is Extract<Place, { xM: number }> => 'xM' in place;

/** Null for a place on Earth while the map has no origin there. */
export function placeOnMap(place: Place, origin: LatLon | null): Vec2 | null {
  if (isOnMap(place)) return { x: place.xM, y: place.yM };
  return origin && toLocalM(origin, { latRad: toRad(place.latDeg), lonRad: toRad(place.lonDeg) });
}

/** How far along its route a mission is. */
export interface RouteProgress {
  /** The waypoint that it is driving to, or waiting at. */
  readonly index: number;
  /** The one that its leg starts from. Null on the way to the first. */
  readonly from: number | null;
  /** About how far the craft has got on that leg. */
  readonly reachedM: Vec2 | null;
  readonly finished: boolean;
}

export const ROUTE_START: RouteProgress = { index: 0, from: null, reachedM: null, finished: false };
