import { isOnMap, type MissionEnd, type Place, type Route, type Waypoint } from '../control/paths/route.js';

// A route between the server and a page. Heartbeats and STOP share that socket, so it is made as small as is simple.

/** Degrees of latitude and longitude if the first is 1, or else x and y. A speed of 0 is the rig's own. */
export type WaypointRow = readonly [
  onEarth: 0 | 1,
  first: number,
  second: number,
  speedMps: number,
  waitS: number,
];

export interface PackedRoute {
  readonly rows: readonly WaypointRow[];
  readonly end: MissionEnd;
}

/** This many of the longest rows fit in one message. */
export const ROWS_PER_PART = 64;

/** Both keep about a millimetre. */
const DEGREE_DIGITS = 8;
const METRE_DIGITS = 3;

const rounded = (value: number, digits: number): number => Number(value.toFixed(digits));

export function packWaypoint(waypoint: Waypoint): WaypointRow {
  const speedMps = Number((waypoint.speedMps ?? 0).toPrecision(4));
  const waitS = rounded(waypoint.waitS ?? 0, 2);
  return isOnMap(waypoint)
    ? [0, rounded(waypoint.xM, METRE_DIGITS), rounded(waypoint.yM, METRE_DIGITS), speedMps, waitS]
    : [1, rounded(waypoint.latDeg, DEGREE_DIGITS), rounded(waypoint.lonDeg, DEGREE_DIGITS), speedMps, waitS];
}

export function unpackWaypoint([onEarth, first, second, speedMps, waitS]: WaypointRow): Waypoint {
  // Objects that are built by spreading are many times slower for the controller to read.
  const waypoint: Place & { speedMps?: number; waitS?: number } = onEarth
    ? { latDeg: first, lonDeg: second }
    : { xM: first, yM: second };
  if (speedMps > 0) waypoint.speedMps = speedMps;
  if (waitS > 0) waypoint.waitS = waitS;
  return waypoint;
}

export const packRoute = ({ waypoints, end }: Route): PackedRoute => ({
  rows: waypoints.map(packWaypoint),
  end,
});

export const unpackRoute = ({ rows, end }: PackedRoute): Route => ({
  waypoints: rows.map(unpackWaypoint),
  end,
});
