import type { Vec2 } from '../control/math/vector.js';
import type { MissionEnd, Waypoint } from '../control/paths/route.js';
import { inFile, readPoints, textOfFile } from './waypoints/formats.js';
import { paceProblem } from './waypoints/pace.js';
import { placePoints } from './waypoints/places.js';
import { WaypointProblem } from './waypoints/points.js';

export interface RouteFile {
  /** In degrees or in metres, as the file has them. */
  readonly waypoints: readonly Waypoint[];
  /** The same places in metres. Degrees are counted from the first. */
  readonly pointsM: readonly Vec2[];
  /** Null if the file does not say. */
  readonly end: MissionEnd | null;
  /** What was skipped or taken for granted, for the user to check. */
  readonly notes: readonly string[];
  /** The file holds a fence too. */
  readonly hasFence: boolean;
}

/** Reads a mission's route. Every failure is a UserError that names the line and the fix. */
export const readRouteFile = (path: string): RouteFile => parseRoute(textOfFile(path, 'mission'), path);

/** The name is only for messages. */
export const parseRoute = (text: string, name: string): RouteFile =>
  inFile(name, () => {
    const file = readPoints(text, 'mission');
    const { placed } = placePoints(file);
    if (placed.length === 0) {
      throw new WaypointProblem(
        null,
        file.hasFence
          ? 'There is a fence here, but no waypoints. Name this file under [fence], and give the route in another.'
          : 'There are no waypoints. Draw a line in a map program, or list one waypoint on each row ' +
              'under the header x,y or lat,lon.',
      );
    }
    const waypoints: Waypoint[] = [];
    for (const { point, place, isRepeat } of placed) {
      // A repeated point makes no leg, so it has no use for a speed. Its wait is added to the one before.
      const arrival = isRepeat ? waypoints.pop() : null;
      const waitS = (arrival?.waitS ?? 0) + (point.waitS ?? 0);
      const problem = paceProblem('waitS', waitS);
      if (problem)
        throw new WaypointProblem(point.line(), `The waits at one place add up to ${waitS} s. ${problem}`);
      waypoints.push({
        ...(arrival ?? { ...place, ...(point.speedMps && { speedMps: point.speedMps }) }),
        ...(waitS > 0 && { waitS }),
      });
    }
    return {
      waypoints,
      pointsM: placed.filter(({ isRepeat }) => !isRepeat).map(({ pointM }) => pointM),
      end: file.end ?? null,
      notes: file.notes,
      hasFence: file.hasFence ?? false,
    };
  });
