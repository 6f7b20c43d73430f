import { resolve } from 'node:path';
import type { RigAction } from '../control/inputs.js';
import { isOnMap, type Place, type Route } from '../control/paths/route.js';
import { UserError } from '../errors.js';
import { printable } from '../printable.js';
import { readFenceFile } from './fence-file.js';
import type { RigFiles } from './rig-files.js';
import { readRouteFile, type RouteFile } from './route-file.js';
import { readWaypointFile } from './waypoints.js';

export const UNUSED_FENCE =
  'This file also holds a fence or a polygon, which is not used. ' +
  'To keep the craft inside it, name this file under [fence] in the rig file.';

const isOnEarth = (places: readonly Place[]): boolean => !places.every(isOnMap);

/** What to tell the user of a file's own fence. */
const fenceNotes = (file: string, hasFence: boolean, fence: string | null): string[] =>
  hasFence && (fence === null || resolve(fence) !== resolve(file)) ? [UNUSED_FENCE] : [];

/** A file's route with the rig's ending, which comes before the file's own. */
export function routeFor(
  { fence, missionEnd }: Pick<RigFiles, 'fence' | 'missionEnd'>,
  path: string,
  { waypoints, end, notes, hasFence }: RouteFile,
): { route: Route; notes: string[] } {
  const overruled =
    end && missionEnd && end !== missionEnd
      ? [
          `The file says to end with ${end}, but [mission] end in the rig file says ${missionEnd}. ` +
            "The rig file's setting is used.",
        ]
      : [];
  return {
    route: { waypoints, end: missionEnd ?? end ?? 'hold' },
    notes: [...notes, ...overruled, ...fenceNotes(path, hasFence, fence)],
  };
}

/**
 * Reads the files into actions for the first tick. As actions, they reach the log too.
 * `say` is told what the readers took for granted or left out, and what will not work.
 */
export function fileActions(files: RigFiles, say: (text: string) => void = () => undefined): RigAction[] {
  const { position } = files.control;
  const actions: RigAction[] = [];
  const tell = (file: string, notes: readonly string[]): void => {
    for (const note of notes) say(printable(`${file}: ${note}`));
  };

  // The fence comes first, so that the others are checked against it.
  if (files.fence !== null) {
    const { corners, notes } = readFenceFile(files.fence);
    if (isOnEarth(corners) && position?.kind !== 'gps') {
      throw new UserError(
        `${files.fence}: This fence is in latitude and longitude, which needs a GPS. Give its corners in metres.`,
      );
    }
    tell(files.fence, notes);
    actions.push({ kind: 'fence', corners });
  }
  if (files.path !== null) {
    const { shape, notes, hasFence } = readWaypointFile(files.path);
    tell(files.path, [...notes, ...fenceNotes(files.path, hasFence, files.fence)]);
    actions.push({ kind: 'path', shape });
  }
  if (files.mission !== null) {
    const { route, notes } = routeFor(files, files.mission, readRouteFile(files.mission));
    tell(files.mission, notes);
    if (!position) {
      say(
        'warning: A route needs a position source, so the mission mode will refuse to start: ' +
          'add [position] to the rig file.',
      );
    } else if (isOnEarth(route.waypoints) && position.kind !== 'gps') {
      say(
        'warning: The route is in latitude and longitude, which needs a GPS, so ' +
          'the mission mode will refuse to start.',
      );
    }
    actions.push({ kind: 'mission', ...route });
  }
  return actions;
}
