import type { PathShape } from '../control/config.js';
import { toLocalM, type LatLon } from '../control/math/geo.js';
import { toRad } from '../control/math/scalar.js';
import { distance, type Vec2 } from '../control/math/vector.js';
import { curveOf } from '../control/paths/curve.js';
import { FARTHEST_WAYPOINT_M } from '../control/paths/limits.js';
import { UserError } from '../errors.js';
import { MEGABYTE, readTextFile } from './text.js';
import { readCsv } from './waypoints/csv.js';
import { readGpx } from './waypoints/gpx.js';
import {
  MAX_WAYPOINTS,
  TOO_MANY,
  WaypointProblem,
  type FilePoint,
  type FilePoints,
} from './waypoints/points.js';

export type Waypoints = Extract<PathShape, { kind: 'waypoints' }>;

export interface WaypointFile {
  readonly shape: Waypoints;
  /** What was taken for granted in reading it, for the user to check. */
  readonly notes: readonly string[];
}

/** Room for 10,000 points as wordy as a sports watch writes them. */
const MAX_BYTES = 8 * MEGABYTE;

/** Reads a CSV or GPX file of waypoints. Every failure is a UserError that names the line and the fix. */
export const loadWaypoints = (path: string): PathShape => readWaypointFile(path).shape;

export const readWaypointFile = (path: string): WaypointFile =>
  parseWaypoints(readTextFile(path, 'waypoint file', MAX_BYTES).text, path);

/** The text decides the format, not the name, which is only for messages. */
export function parseWaypoints(text: string, name: string): WaypointFile {
  try {
    const file = text.trimStart().startsWith('<') ? readGpx(text) : readCsv(text);
    const shape = toShape(file);
    curveOf(shape);
    return { shape, notes: file.notes };
  } catch (error) {
    if (!(error instanceof WaypointProblem || error instanceof RangeError)) throw error;
    const line = error instanceof WaypointProblem && error.line !== null ? `:${error.line}` : '';
    throw new UserError(`${name}${line}: ${error.message}`);
  }
}

function placeOf(point: FilePoint): LatLon {
  if (Math.abs(point.y) <= 90 && point.x >= -180 && point.x <= 360) {
    return { latRad: toRad(point.y), lonRad: toRad(point.x) };
  }
  throw new WaypointProblem(
    point.line(),
    `Latitude ${point.y}, longitude ${point.x} is not on Earth. ` +
      'Latitude runs to 90 degrees and longitude to 180: check their order and their decimal points.',
  );
}

function toShape({ points, onEarth }: FilePoints): Waypoints {
  const [first] = points;
  if (!first) {
    throw new WaypointProblem(
      null,
      'There are no waypoints. Give three or more, one to a row, under x,y or lat,lon.',
    );
  }
  if (points.length > MAX_WAYPOINTS) throw new WaypointProblem(null, TOO_MANY);
  const origin = onEarth ? placeOf(first) : null;
  // Whole micrometres, so that 130 cm is exactly 1.3 m. Adding zero turns -0 into 0.
  const tidy = (valueM: number): number => Math.round(valueM * 1e6) / 1e6 + 0;

  const waypoints: Vec2[] = [];
  for (const point of points) {
    const { x, y } = origin ? toLocalM(origin, placeOf(point)) : point;
    const pointM = { x: tidy(x), y: tidy(y) };
    const awayM = distance(pointM, waypoints[0] ?? pointM);
    if (!(awayM <= FARTHEST_WAYPOINT_M)) {
      throw new WaypointProblem(
        point.line(),
        `This waypoint is over ${FARTHEST_WAYPOINT_M / 1000} km from the first. Check the signs, decimal points and units of both.`,
      );
    }
    // A GPS at rest repeats its point.
    const last = waypoints.at(-1);
    if (!last || distance(last, pointM) > 0) waypoints.push(pointM);
  }
  // The loop closes by itself, whether or not the file repeats its first point.
  const [start, end] = [waypoints[0], waypoints.at(-1)];
  if (start && end && waypoints.length > 1 && distance(start, end) === 0) waypoints.pop();
  return { kind: 'waypoints', waypoints, origin };
}
