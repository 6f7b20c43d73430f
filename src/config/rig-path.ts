import type { Action } from '../control/inputs.js';
import type { Rig } from '../runtime/types.js';
import type { LoadedRig } from './rig.js';

/**
 * Reads the waypoint file that is given, or else the rig's own. As an action, it reaches the log too.
 * `say` is told what the reader took for granted or left out.
 */
export async function pathActions(
  rig: Rig | LoadedRig,
  file: string | undefined,
  say: (text: string) => void,
): Promise<Action[]> {
  const chosen = file ?? ('pathFile' in rig ? rig.pathFile : null);
  if (chosen === null) return [];
  // The CSV and XML readers are large, and most runs need neither.
  const { readWaypointFile } = await import('./waypoints.js');
  const { shape, notes } = readWaypointFile(chosen);
  for (const note of notes) say(`${chosen}: ${note}`);
  return [{ kind: 'path', shape }];
}
