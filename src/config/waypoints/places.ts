import { toLocalM, type LatLon } from '../../control/math/geo.js';
import { toRad } from '../../control/math/scalar.js';
import { distance, type Vec2 } from '../../control/math/vector.js';
import { FARTHEST_WAYPOINT_M } from '../../control/paths/limits.js';
import type { Place } from '../../control/paths/route.js';
import { MAX_WAYPOINTS, TOO_MANY, WaypointProblem, type FilePoint, type FilePoints } from './points.js';

export interface PlacedPoint {
  readonly point: FilePoint;
  /** As the file gives it: in degrees or in metres. */
  readonly place: Place;
  /** In metres either way. Degrees are counted from the first point. */
  readonly pointM: Vec2;
  /** It is where the point before it is, as when a GPS is at rest. */
  readonly isRepeat: boolean;
}

function latLonOf(point: FilePoint): LatLon {
  if (Math.abs(point.y) <= 90 && point.x >= -360 && point.x <= 360) {
    return { latRad: toRad(point.y), lonRad: toRad(point.x) };
  }
  throw new WaypointProblem(
    point.line(),
    `Latitude ${point.y}, longitude ${point.x} is not on Earth. ` +
      'Latitude runs to 90 degrees and longitude to 180: check their order and their decimal points.',
  );
}

// Whole micrometres, so that 130 cm is exactly 1.3 m. Adding zero turns -0 into 0.
const tidy = (valueM: number): number => Math.round(valueM * 1e6) / 1e6 + 0;
/** Some maps go on counting past the date line. */
const wrapped = (lonDeg: number): number =>
  Math.abs(lonDeg) > 180 ? Number((lonDeg - 360 * Math.sign(lonDeg)).toFixed(12)) : lonDeg;

/** Checks that the points are real places, near one another. */
export function placePoints({ points, onEarth }: FilePoints): {
  origin: LatLon | null;
  placed: PlacedPoint[];
} {
  if (points.length > MAX_WAYPOINTS) throw new WaypointProblem(null, TOO_MANY);
  const origin = onEarth && points[0] ? latLonOf(points[0]) : null;
  const placed: PlacedPoint[] = [];
  for (const point of points) {
    const { x, y } = origin ? toLocalM(origin, latLonOf(point)) : point;
    const pointM = { x: tidy(x), y: tidy(y) };
    if (!(distance(pointM, placed[0]?.pointM ?? pointM) <= FARTHEST_WAYPOINT_M)) {
      const line = point.line();
      throw new WaypointProblem(
        line,
        `${line === null ? `Point ${placed.length + 1}` : 'This waypoint'} is over ${FARTHEST_WAYPOINT_M / 1000} km from the first. Check the signs, decimal points and units of both.`,
      );
    }
    const last = placed.at(-1);
    placed.push({
      point,
      place: origin ? { latDeg: point.y, lonDeg: wrapped(point.x) } : { xM: pointM.x, yM: pointM.y },
      pointM,
      isRepeat: last !== undefined && distance(last.pointM, pointM) === 0,
    });
  }
  return { origin, placed };
}

/** Without repeats. A loop closes by itself, whether or not the file repeats its first point. */
export function loopOf(placed: readonly PlacedPoint[]): PlacedPoint[] {
  const loop = placed.filter(({ isRepeat }) => !isRepeat);
  const [start, end] = [loop[0], loop.at(-1)];
  if (start && end && loop.length > 1 && distance(start.pointM, end.pointM) === 0) loop.pop();
  return loop;
}
