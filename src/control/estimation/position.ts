import type { ControlConfig } from '../config.js';
import type { LatLon } from '../math/geo.js';
import { scale, subtract } from '../math/vector.js';
import type { PositionFix } from '../sensing/samples.js';
import { NO_COURSE_FIT, stepCourseFit, type CourseFit } from './course-fit.js';
import type { DeadReckoning } from './dead-reckoning.js';
import { mapFixOf, trackFix, type FixTrack, type MapFix } from './fixes.js';
import { exposureAt, type Pose } from './pose.js';

/** What the position source says, checked against the thrust and the gyro. The filter plays no part in it. */
export interface MeasuredPosition {
  /** Null until the first fix. */
  readonly track: FixTrack | null;
  readonly fit: CourseFit;
}

export const NOT_MEASURED: MeasuredPosition = { track: null, fit: NO_COURSE_FIT };

export interface PositionInput {
  readonly origin: LatLon | null;
  readonly armed: boolean;
  readonly pose: Pose;
  readonly history: readonly Pose[];
  readonly reckoning: DeadReckoning;
}

/** Also gives this tick's fixes as the filter should have them. */
export function measurePosition(
  config: ControlConfig,
  last: MeasuredPosition,
  fixes: readonly PositionFix[],
  input: PositionInput,
) {
  const { origin, armed, pose, history, reckoning } = input;
  let { track } = last;
  let fit = armed ? last.fit : NO_COURSE_FIT;
  const mapFixes: MapFix[] = [];
  for (const reported of config.position ? fixes : []) {
    track = trackFix(config, track, mapFixOf(reported, origin), armed);
    const { fix } = track;
    mapFixes.push(fix);
    if (!armed || track.shiftedAtS === fix.capturedAtS) {
      fit = NO_COURSE_FIT;
      continue;
    }
    const { velocityMps } = reckoning;
    const displacementM = subtract(reckoning.displacementM, scale(velocityMps, pose.timeS - fix.capturedAtS));
    const { headingRad } = exposureAt(history, pose, fix.capturedAtS).hull;
    fit = stepCourseFit(config, fit, fix, { velocityMps, displacementM, headingRad });
  }
  return { measured: track === last.track && fit === last.fit ? last : { track, fit }, mapFixes };
}
