import { toLatLon } from '../../control/math/geo.js';
import { toDeg, toRad, TURN_RAD } from '../../control/math/scalar.js';
import { fromAngle } from '../../control/math/vector.js';
import { WaypointProblem, type FilePoint, type FilePoints } from './points.js';

/** One part of a planner's fence. */
export type Zone = { readonly isInclusion: boolean; readonly line: number | null } & (
  | { readonly corners: readonly FilePoint[] }
  /** The centre is null if it is home, which is known only at the launch. */
  | { readonly centre: FilePoint | null; readonly radiusM: number }
);

/** Their sides then lie within a thousandth of the radius inside the circle. */
const CIRCLE_CORNERS = 72;

export function fenceOfZones(zones: readonly Zone[]): FilePoints {
  const [zone, second] = zones;
  const exclusion = zones.find(({ isInclusion }) => !isInclusion);
  if (!zone)
    throw new WaypointProblem(null, 'This mission has no fence. Draw one in the planner, and save it again.');
  if (exclusion) {
    throw new WaypointProblem(
      exclusion.line,
      'The fence has an exclusion zone, and the craft cannot be kept out of one. Draw a single inclusion polygon that leaves it outside.',
    );
  }
  if (second)
    throw new WaypointProblem(
      second.line,
      `The fence has ${zones.length} zones, and only one can be used. Remove the others.`,
    );
  if ('corners' in zone) return { onEarth: true, points: zone.corners, notes: [] };

  const { centre, radiusM, line } = zone;
  if (!centre)
    throw new WaypointProblem(
      line,
      'The fence is a circle round home. Give it as radius_m under [fence] instead.',
    );
  if (!(radiusM > 0))
    throw new WaypointProblem(line, "The fence's circle has no radius. Give it one in metres.");
  const origin = { latRad: toRad(centre.y), lonRad: toRad(centre.x) };
  const points = Array.from({ length: CIRCLE_CORNERS }, (_, index) => {
    const { latRad, lonRad } = toLatLon(origin, fromAngle((index * TURN_RAD) / CIRCLE_CORNERS, radiusM));
    return { x: toDeg(lonRad), y: toDeg(latRad), line: () => line };
  });
  return { onEarth: true, points, notes: [`The circle is used as a polygon of ${CIRCLE_CORNERS} corners.`] };
}
