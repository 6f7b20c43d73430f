import type { Action } from '../control/inputs.js';
import type { Rig } from '../runtime/types.js';
import type { LoadedRig } from './rig.js';

/** Reads the waypoint file that is given, or else the rig's own. As an action, it reaches the log too. */
export async function pathActions(rig: Rig | LoadedRig, file?: string): Promise<Action[]> {
  const chosen = file ?? ('pathFile' in rig ? rig.pathFile : null);
  if (chosen === null) return [];
  // The CSV and XML readers are large, and most runs need neither.
  const { loadWaypoints } = await import('./waypoints.js');
  return [{ kind: 'path', shape: loadWaypoints(chosen) }];
}
