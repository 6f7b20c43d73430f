import { toLocalM } from '../control/math/geo.js';
import { toRad } from '../control/math/scalar.js';
import { length } from '../control/math/vector.js';
import { FARTHEST_WAYPOINT_M } from '../control/paths/limits.js';
import { polygonProblem } from '../control/paths/polygon.js';
import { matchName } from './names.js';
import type { RigFile } from './rig-schema.js';
import { type Problem, problem, showValue, type ValidPart } from './toml.js';

// Rules between the keys of [fence] and [mission]. Any value may be absent here, having failed a check of its own.

type File = ValidPart<RigFile>;

export function* checkFence({ fence, position }: File): Generator<Problem> {
  if (!fence) return;
  if (!position) yield problem('fence', 'needs a position source. Add a [position] section.');
  const { file, corners_m: metres, corners_deg: degrees } = fence;
  const polygons = [file, metres, degrees].filter(Boolean).length;
  if (polygons > 1)
    yield problem('fence', 'has more than one of file, corners_m and corners_deg. Keep one of them.');
  if (fence.centre_m && !fence.radius_m)
    yield problem('fence.radius_m', 'is missing, though centre_m is given. Add it, or remove centre_m.');

  const inMetres = metres && polygonProblem(metres.map(([x, y]) => ({ x, y })));
  if (inMetres) yield problem('fence.corners_m', `does not make a polygon. ${inMetres}`);
  if (!degrees) return;
  const isGps = position?.kind ? position.kind === 'gps' : matchName(position?.type ?? '', ['nmea']);
  if (position && !isGps) yield problem('fence.corners_deg', 'needs a GPS. Give corners_m instead.');
  const places = degrees.map(([latDeg, lonDeg]) => ({ latRad: toRad(latDeg), lonRad: toRad(lonDeg) }));
  const cornersM = places.map((place) => toLocalM(places[0] ?? place, place));
  const far = cornersM.findIndex((cornerM) => length(cornerM) > FARTHEST_WAYPOINT_M);
  const inDegrees =
    far < 0
      ? polygonProblem(cornersM)
      : `Corner ${far + 1} is over ${FARTHEST_WAYPOINT_M / 1000} km from the first. ` +
        'Check the signs of both corners, and that latitude comes before longitude.';
  if (inDegrees) yield problem('fence.corners_deg', `does not make a polygon. ${inDegrees}`);
}

export function* checkMission({ mission = {}, craft }: File): Generator<Problem> {
  if (mission.file && mission.waypoints_m)
    yield problem('mission', 'has both file and waypoints_m. Keep one of them.');
  if ((mission.speed_mps ?? 0) > (craft?.max_speed_mps ?? Infinity))
    yield problem(
      'mission.speed_mps',
      `is ${showValue(mission.speed_mps)}, but must be at most craft.max_speed_mps.`,
    );
}
