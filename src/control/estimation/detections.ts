import type { ControlConfig } from '../config.js';
import type { Vec3 } from '../math/vector.js';
import type { CameraFrame, Sighting } from '../sensing/samples.js';
import { exposureAt, offsetOfSighting, type Pose } from './pose.js';

/** A sighting of the right id, placed in level axes. */
export interface Candidate {
  readonly sighting: Sighting;
  readonly offsetM: Vec3;
}

/** The sightings of one marker id in one frame. */
export interface Detections {
  readonly capturedAtS: number;
  readonly ageS: number;
  readonly sweepRadps: number;
  readonly lensRadps: number;
  readonly panRad: number;
  readonly candidates: readonly Candidate[];
}

/** `lagS` is how much older than its time the frame is thought to be. */
export function detectionsIn(
  { camera }: ControlConfig,
  frame: CameraFrame,
  id: number,
  lagS: number,
  { pose, history }: { readonly pose: Pose; readonly history: readonly Pose[] },
): Detections | null {
  const sightings = frame.sightings.filter((sighting) => sighting.id === id);
  if (!camera || sightings.length === 0) return null;
  const exposure = exposureAt(history, pose, frame.capturedAtS - lagS);
  return {
    capturedAtS: frame.capturedAtS,
    ageS: Math.max(pose.timeS - frame.capturedAtS, 0),
    sweepRadps: exposure.sweepRadps,
    lensRadps: exposure.lensRadps,
    panRad: exposure.aim.panRad,
    candidates: sightings.map((sighting) => ({
      sighting,
      offsetM: offsetOfSighting(exposure, camera.offsetM, sighting),
    })),
  };
}
