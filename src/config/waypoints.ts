import type { PathShape } from '../control/config.js';
import { pathProblem } from '../control/paths/limits.js';
import { inFile, readPoints, textOfFile } from './waypoints/formats.js';
import { loopOf, placePoints } from './waypoints/places.js';
import { WaypointProblem } from './waypoints/points.js';

export type Waypoints = Extract<PathShape, { kind: 'waypoints' }>;

export interface WaypointFile {
  readonly shape: Waypoints;
  /** What was taken for granted in reading it, for the user to check. */
  readonly notes: readonly string[];
  /** The file holds a fence too. */
  readonly hasFence: boolean;
}

/** Reads a file of waypoints as a closed path. Every failure is a UserError that names the line and the fix. */
export const readWaypointFile = (path: string): WaypointFile =>
  parseWaypoints(textOfFile(path, 'path'), path);

/** The name is only for messages. */
export const parseWaypoints = (text: string, name: string): WaypointFile =>
  inFile(name, () => {
    const file = readPoints(text, 'path');
    if (file.points.length === 0) {
      throw new WaypointProblem(
        null,
        'There are no waypoints. Draw a line in a map program, or list three or more, one on each ' +
          'row, under the header x,y or lat,lon.',
      );
    }
    const { origin, placed } = placePoints(file);
    const shape: Waypoints = {
      kind: 'waypoints',
      waypoints: loopOf(placed).map(({ pointM }) => pointM),
      origin,
    };
    const noLoop = pathProblem(shape);
    if (noLoop)
      throw new WaypointProblem(
        null,
        `${noLoop} A mission does not have to be a loop: see twinhelm mission --help.`,
      );
    const isPaced = file.end !== undefined || file.points.some(({ speedMps, waitS }) => speedMps ?? waitS);
    const unused = isPaced
      ? ['A path ignores the speeds, waits and ending in this file. To use them, drive it as a mission.']
      : [];
    return { shape, notes: [...file.notes, ...unused], hasFence: file.hasFence ?? false };
  });
