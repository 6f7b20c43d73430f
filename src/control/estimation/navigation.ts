import type { Pair } from '../actuation/mixer.js';
import type { ControlConfig } from '../config.js';
import type { CameraFrame, Sighting } from '../inputs.js';
import { add, fromAngle, length, rotate, scale, subtract, ZERO, type Vec2 } from '../math/vector.js';
import type { Orders } from '../pilot/orders.js';
import {
  assumeAtRest,
  catchUp,
  CURRENT,
  DRAG_SCALE,
  finish,
  initialFilter,
  MAP_TURN,
  MARKER_OFFSET,
  MARKER_VELOCITY,
  POSITION,
  predict,
  restartVector,
  THRUST_SCALE,
  valueOf,
  vectorOf,
  VELOCITY,
  type Filter,
} from './filter.js';
import type { Belief, Draft } from './kalman.js';
import { applyFix, type MapFrame } from './map-frame.js';
import { exposureAt, offsetOfSighting, OLDEST_FRAME_S, type Pose } from './pose.js';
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

export interface Navigation {
  readonly filter: Filter;
  readonly track: Track | null;
  readonly map: MapFrame | null;
  /** On the map: where the home marker was last seen, and where the craft was armed. */
  readonly homeMarkerM: Vec2 | null;
  readonly armedAtM: Vec2 | null;
}

export interface NavigationInput {
  readonly orders: Orders;
  readonly pose: Pose;
  readonly history: readonly Pose[];
  readonly thrustN: Pair;
  readonly wanted: WantedMarker | null;
  readonly justArmed: boolean;
}

// The covariance is brought up to date at least this often, while its steps are still nearly linear.
const LONGEST_PENDING_S = 0.1;
const OLDEST_FIX_S = 2;

export const initialNavigation = (config: ControlConfig): Navigation => ({
  filter: initialFilter(config),
  track: null,
  map: null,
  homeMarkerM: null,
  armedAtM: null,
});

export function stepNavigation(config: ControlConfig, state: Navigation, input: NavigationInput): Navigation {
  const { orders, pose, thrustN, wanted } = input;
  const forward = fromAngle(pose.headingRad);
  const push = { thrustN, forward, measuredMps2: orders.motion?.accelMps2 ?? null, struck: orders.struck };
  let filter = predict(config, state.filter, push, orders.dtS);
  let { map, homeMarkerM } = state;
  let track = state.track?.id === wanted?.id ? state.track : null;
  let armedAtM = input.justArmed ? null : state.armedAtM;

  if (
    orders.entered ||
    orders.frames.length + orders.fixes.length > 0 ||
    filter.pending.forS > LONGEST_PENDING_S
  ) {
    const drift = {
      markerM2ps3: markerDriftM2ps3(config, track, wanted),
      mapIsKnown: map?.aligned ?? false,
    };
    const draft = catchUp(config, filter, forward, drift);
    if (input.justArmed && !map) assumeAtRest(config, draft);
    if (!track) restartVector(draft, MARKER_VELOCITY, ZERO, 0);
    else if (!isLive(track, orders.timeS)) forgetMotion(draft, length(vectorOf(draft, MARKER_OFFSET)));
    else if (orders.entered && !wanted?.still) expectMotion(config, draft);

    for (const fix of orders.fixes) {
      const ageS = Math.max(orders.timeS - fix.capturedAtS, 0);
      if (!config.position || !(ageS < OLDEST_FIX_S)) continue;
      const { headingRad } = exposureAt(input.history, pose, fix.capturedAtS).hull;
      const wasAligned = map?.aligned ?? false;
      map = applyFix(config.position, draft, map, fix, { ageS, headingRad });
      // Until the map is aligned it shifts with every fix, and what was marked on it would be misplaced.
      if (!wasAligned) homeMarkerM = null;
    }
    for (const frame of orders.frames) {
      if (!(orders.timeS - frame.capturedAtS < OLDEST_FRAME_S)) continue;
      if (wanted) track = applyFrame(config, draft, track, wanted, frame, input);
      homeMarkerM = placeHome(config, draft, homeMarkerM, frame, input);
    }
    filter = finish(draft);
    // Should a sum ever overflow, starting afresh is safe and going on is not.
    if (!Number.isFinite(filter.mean.reduce((sum, value) => sum + value))) {
      return { ...initialNavigation(config), armedAtM, map: map && { ...map, aligned: false } };
    }
  }

  if (!armedAtM && orders.mode !== 'disarmed' && (map || !config.position)) {
    armedAtM = vectorOf(filter, POSITION);
  }
  return { filter, track, map, homeMarkerM, armedAtM };
}

function candidatesIn(
  config: ControlConfig,
  frame: CameraFrame,
  id: number,
  { history, pose }: NavigationInput,
) {
  const usable = (one: Sighting) =>
    one.id === id && one.rangeM > 0 && Number.isFinite(one.rangeM + one.bearingRad + one.elevationRad);
  const sightings = frame.sightings.filter(usable);
  if (!config.camera || sightings.length === 0) return null;
  const exposure = exposureAt(history, pose, frame.capturedAtS);
  const lensM = config.camera.offsetM;
  return {
    capturedAtS: frame.capturedAtS,
    ageS: Math.max(pose.timeS - frame.capturedAtS, 0),
    sweepRadps: exposure.sweepRadps,
    candidates: sightings.map((sighting) => ({
      sighting,
      offsetM: offsetOfSighting(exposure, lensM, sighting),
    })),
  };
}

function applyFrame(
  config: ControlConfig,
  draft: Draft,
  track: Track | null,
  wanted: WantedMarker,
  frame: CameraFrame,
  input: NavigationInput,
): Track | null {
  if (track && frame.capturedAtS < track.seenAtS) return track;
  const detections = candidatesIn(config, frame, wanted.id, input);
  return detections ? applyDetections(config, draft, track, wanted, detections) : track;
}

/** Notes where home is whenever it passes through the picture, whatever is being looked for. */
function placeHome(
  config: ControlConfig,
  belief: Belief,
  homeM: Vec2 | null,
  frame: CameraFrame,
  input: NavigationInput,
) {
  if (config.home?.kind !== 'marker') return homeM;
  const seen = candidatesIn(config, frame, config.home.markerId, input)?.candidates[0];
  if (!seen || seen.sighting.clipped) return homeM;
  const seenM = add(vectorOf(belief, POSITION), rotate(seen.offsetM, valueOf(belief, MAP_TURN)));
  return homeM ? add(homeM, scale(subtract(seenM, homeM), 0.2)) : seenM;
}

/** The craft's own motion. Directions are in the gyro's axes; only `positionM` is on the map. */
export interface OwnMotion {
  readonly positionM: Vec2;
  readonly mapTurnRad: number;
  readonly velocityMps: Vec2;
  readonly currentMps: Vec2;
  readonly thrustScale: number;
  readonly dragScale: number;
}

export function ownMotionOf({ filter }: Navigation): OwnMotion {
  const currentMps = vectorOf(filter, CURRENT);
  return {
    positionM: vectorOf(filter, POSITION),
    mapTurnRad: valueOf(filter, MAP_TURN),
    velocityMps: add(vectorOf(filter, VELOCITY), currentMps),
    currentMps,
    thrustScale: valueOf(filter, THRUST_SCALE),
    dragScale: valueOf(filter, DRAG_SCALE),
  };
}

/** From the craft to a place on the map, in the gyro's axes. */
export const offsetTo = (own: OwnMotion, placeM: Vec2): Vec2 =>
  rotate(subtract(placeM, own.positionM), -own.mapTurnRad);

export interface Marker {
  readonly id: number;
  /** `tentative` is too new to trust with thrust, and `lost` is only where it was. */
  readonly status: 'tentative' | 'locked' | 'lost';
  readonly offsetM: Vec2;
  readonly heightM: number;
  readonly rangeM: number;
  readonly velocityMps: Vec2;
  /** Since a frame last brought its range. */
  readonly unseenS: number;
}

export function trackedMarkerOf({ filter, track }: Navigation, timeS: number): Marker | null {
  if (!track) return null;
  const offsetM = vectorOf(filter, MARKER_OFFSET);
  return {
    id: track.id,
    status: isLocked(track, timeS) ? 'locked' : isLive(track, timeS) ? 'tentative' : 'lost',
    offsetM,
    heightM: track.heightM,
    rangeM: length(offsetM),
    velocityMps: vectorOf(filter, MARKER_VELOCITY),
    unseenS: timeS - track.rangedAtS,
  };
}

export const hasFix = ({ map }: Navigation, timeS: number): boolean =>
  map !== null && timeS - map.lastAtS < OLDEST_FIX_S;
