import type { ControlConfig } from '../config.js';
import { fromAngle, length, rotate, subtract, ZERO, type Vec2 } from '../math/vector.js';
import type { Pair } from '../model/thrust-curve.js';
import type { Sensed } from '../sensing/sense.js';
import type { KnownBias } from './attitude/bias.js';
import { compassHeadingOf } from './compass-heading.js';
import { applyCompass, overruled, UNUSED_COMPASS, type CompassTrust } from './compass.js';
import type { Course } from './course-fit.js';
import type { DeadReckoning } from './dead-reckoning.js';
import { detectionsIn } from './detections.js';
import {
  assumeAtRest,
  CAMERA_LAG,
  doubtCurrent,
  finish,
  forgetPush,
  initialFilter,
  limitVelocityDoubt,
  MAP_TURN,
  MARKER_OFFSET,
  MARKER_VELOCITY,
  YAW_BIAS,
  restartVector,
  valueOf,
  vectorOf,
  type Filter,
} from './filter.js';
import type { MapFix } from './fixes.js';
import type { Inertial } from './inertial.js';
import { varianceOf, type Draft } from './kalman.js';
import { applyFix, forgetWhatHeadingTaught, relearnHeading, type MapFrame } from './map-frame.js';
import { exposureAt, type Pose } from './pose.js';
import { catchUp, predict } from './prediction.js';
import { applyRest, passYawBias, type BiasOwner } from './yaw-bias.js';
import {
  applyDetections,
  expectMotion,
  forgetMotion,
  isLive,
  isLocked,
  markerDriftM2ps3,
  type Track,
  type WantedMarker,
} from './track.js';

/** The filter, with what it knows of the marker and of the map. */
export interface Navigation {
  readonly filter: Filter;
  readonly wanted: WantedMarker | null;
  readonly track: Track | null;
  readonly map: MapFrame | null;
  readonly compass: CompassTrust;
  readonly automatic: boolean;
  readonly biasOwner: BiasOwner;
}

export interface NavigationInput {
  readonly sensed: Sensed;
  readonly armed: boolean;
  readonly inertial: Inertial;
  readonly pose: Pose;
  readonly history: readonly Pose[];
  readonly thrustN: Pair;
  readonly startingN: number;
  readonly reckoning: DeadReckoning;
  readonly fixes: readonly MapFix[];
  readonly course: Course | null;
  /** As the position source last gave it. */
  readonly groundMps: Vec2;
}

/** The start of a mode, as far as it matters to the estimate. */
export interface ModeEntry {
  readonly wanted: WantedMarker | null;
  readonly automatic: boolean;
  readonly justArmed: boolean;
}

// The covariance is brought up to date at least this often, while its steps are still nearly linear.
const LONGEST_PENDING_S = 0.1;
// For this long after a fix was taken, the position counts as known. Longer than a slow GPS's period and delay.
const FIX_LASTS_S = 2;

export const initialNavigation = (config: ControlConfig, wanted: WantedMarker | null): Navigation => ({
  filter: initialFilter(config),
  wanted,
  track: null,
  map: null,
  compass: UNUSED_COMPASS,
  automatic: false,
  biasOwner: 'gyro',
});

export function stepNavigation(config: ControlConfig, last: Navigation, input: NavigationInput): Navigation {
  const { sensed, inertial, pose, history, thrustN, startingN, fixes } = input;
  const { timeS, dtS, frames } = sensed;
  const forward = fromAngle(pose.headingRad);
  const measuredMps2 = inertial.motion?.accelMps2 ?? null;
  const filter = predict(
    config,
    last.filter,
    {
      thrustN,
      startingN,
      forward,
      measuredMps2,
      shakingMps2: inertial.state.jolts.shakingMps2,
      struck: inertial.struck,
    },
    dtS,
  );
  const { wanted, automatic } = last;
  let { map, track, compass, biasOwner } = last;
  if (
    frames.length + fixes.length + sensed.compass.length === 0 &&
    !(filter.pending.forS > LONGEST_PENDING_S)
  )
    return { filter, wanted, track, map, compass, automatic, biasOwner };

  const draft = beginUpdate(
    config,
    { filter, wanted, track, map, compass, automatic, biasOwner },
    pose,
    null,
  );
  for (const fix of fixes) {
    const ageS = Math.max(timeS - fix.capturedAtS, 0);
    if (!config.position) continue;
    const { headingRad } = exposureAt(history, pose, fix.capturedAtS).hull;
    map = applyFix(config.position, draft, map, fix, {
      ageS,
      headingRad,
      accelMps2: input.reckoning.accelMps2,
    });
    if (fix.headingRad === null)
      map = relearnHeading(config, draft, map, input.course, input.reckoning.velocityMps);
  }
  if (map?.relearntAtS !== last.map?.relearntAtS && map?.relearntAtS) compass = overruled(compass);
  if (map) ({ map, compass } = applyCompassSamples(config, draft, { map, compass }, input));
  const { bias } = inertial.state.hull.attitude;
  if (biasOwner === 'map' && fixes.length > 0) applyRest(draft, bias);
  // By hand, a marker that moves must not bend the course.
  const witnesses = { mapIsAligned: map?.aligned ?? false, marker: automatic ? { track, wanted } : null };
  biasOwner = passYawBias(config, draft, biasOwner, bias, witnesses);
  for (const frame of frames) {
    if (!wanted || (track && frame.capturedAtS < track.seenAtS)) continue;
    const detections = detectionsIn(config, frame, wanted.id, valueOf(draft, CAMERA_LAG), input);
    if (!detections) continue;
    if (!isLocked(track, frame.capturedAtS)) limitVelocityDoubt(config, draft);
    track = applyDetections(config, draft, track, wanted, detections);
  }
  return { filter: finish(config, draft), wanted, track, map, compass, automatic, biasOwner };
}

function applyCompassSamples(
  config: ControlConfig,
  draft: Draft,
  last: { readonly map: MapFrame; readonly compass: CompassTrust },
  { sensed, armed, inertial, pose, history, reckoning, course, groundMps }: NavigationInput,
) {
  // An overhead tracker's map has no north, and without the IMU the lean is not known.
  if (!config.compass || config.position?.kind !== 'gps' || !inertial.motion) return last;
  let { map, compass } = last;
  for (const sample of sensed.compass) {
    const heading = compassHeadingOf(
      config.compass,
      sample,
      exposureAt(history, pose, sample.capturedAtS).hull,
    );
    if (!heading) continue;
    const driftMps = subtract(groundMps, rotate(reckoning.velocityMps, valueOf(draft, MAP_TURN)));
    const driftShare = length(driftMps) / config.craft.maxSpeedMps;
    const context = { config: config.compass, armed, yawRateRadps: pose.yawRateRadps, course, driftShare };
    ({ map, trust: compass } = applyCompass(draft, map, compass, heading, context));
  }
  if (last.map.aligned && !map.aligned) forgetWhatHeadingTaught(config, draft, reckoning.velocityMps, ZERO);
  return { map, compass };
}

/** Turns to the marker that a new mode wants. */
export function retarget(config: ControlConfig, last: Navigation, pose: Pose, entry: ModeEntry): Navigation {
  const { wanted, automatic } = entry;
  const next = { ...last, wanted, automatic, track: last.track?.id === wanted?.id ? last.track : null };
  return { ...next, filter: finish(config, beginUpdate(config, next, pose, entry)) };
}

/** A draft of the filter that is ready for measurements. */
function beginUpdate(
  config: ControlConfig,
  { filter, wanted, track, map, biasOwner }: Navigation,
  pose: Pose,
  entry: ModeEntry | null,
): Draft {
  const drift = {
    markerM2ps3: markerDriftM2ps3(config, track, wanted),
    mapIsKnown: map?.aligned ?? false,
    ownsYawBias: biasOwner !== 'gyro',
    yawRateRadps: pose.yawRateRadps,
  };
  const draft = catchUp(config, filter, fromAngle(pose.headingRad), drift);
  if (entry?.justArmed && !map) assumeAtRest(config, draft);
  // A craft that was held at the bank has not felt the stream or the wind yet.
  if (entry?.justArmed && map?.aligned) {
    doubtCurrent(config, draft);
    forgetPush(config, draft);
  }
  if (!track) restartVector(draft, MARKER_VELOCITY, ZERO, 0);
  else if (!isLive(track, pose.timeS)) forgetMotion(draft, length(vectorOf(draft, MARKER_OFFSET)));
  else if (entry && !wanted?.still) expectMotion(config, draft);
  return draft;
}

export const yawBiasOf = ({ filter, biasOwner }: Navigation): KnownBias | null =>
  biasOwner !== 'gyro'
    ? { radps: valueOf(filter, YAW_BIAS), variance: varianceOf(filter, [[YAW_BIAS, 1]]) }
    : null;

export const hasRecentFix = ({ map }: Navigation, timeS: number): boolean =>
  map !== null && timeS - map.lastAtS < FIX_LASTS_S;
