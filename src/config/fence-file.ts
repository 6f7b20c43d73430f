import { polygonProblem } from '../control/paths/polygon.js';
import type { Place } from '../control/paths/route.js';
import { inFile, readPoints, textOfFile } from './waypoints/formats.js';
import { loopOf, placePoints } from './waypoints/places.js';
import { WaypointProblem } from './waypoints/points.js';

export interface FenceFile {
  /** In degrees or in metres, as the file has them. */
  readonly corners: readonly Place[];
  /** What was taken for granted, for the user to check. */
  readonly notes: readonly string[];
}

/** Reads a polygon fence. Every failure is a UserError that names the fix. */
export const readFenceFile = (path: string): FenceFile => parseFence(textOfFile(path, 'fence'), path);

/** The name is only for messages. */
export const parseFence = (text: string, name: string): FenceFile =>
  inFile(name, () => {
    const file = readPoints(text, 'fence');
    const loop = loopOf(placePoints(file).placed);
    const problem = polygonProblem(loop.map(({ pointM }) => pointM));
    if (problem) throw new WaypointProblem(null, problem);
    return { corners: loop.map(({ place }) => place), notes: file.notes };
  });
