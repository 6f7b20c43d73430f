import type { ControlConfig } from '../control/config.js';
import type { MissionEnd } from '../control/paths/route.js';
import type { Rig } from '../runtime/types.js';
import type { LoadedRig } from './rig.js';

/** Files named by a flag or an option, in place of the rig file's. */
export interface ChosenFiles {
  readonly path?: string;
  readonly mission?: string;
}

/** The files that a run reads before it starts, and the rig that they must suit. */
export interface RigFiles {
  readonly control: ControlConfig;
  readonly path: string | null;
  readonly mission: string | null;
  readonly fence: string | null;
  readonly missionEnd: MissionEnd | null;
}

export function filesOf(rig: Rig | LoadedRig, chosen: ChosenFiles = {}): RigFiles {
  const named = 'pathFile' in rig ? rig : null;
  return {
    control: rig.control,
    path: chosen.path ?? named?.pathFile ?? null,
    mission: chosen.mission ?? named?.missionFile ?? null,
    fence: named?.fenceFile ?? null,
    missionEnd: named?.missionEnd ?? null,
  };
}
