import type { ControlConfig } from '../config.js';
import type { LatLon } from '../math/geo.js';
import { add, distance, rotate, scale, subtract, type Vec2 } from '../math/vector.js';
import type { PositionFix } from '../sensing/samples.js';
import { detectionsIn } from './detections.js';
import { ownMotionOf, type Navigation, type NavigationInput } from './navigation.js';

// The one owner of the places that outlast a mode: the map's origin, the launch, home and the fence.

export interface HomeState {
  /** Where a GPS's metres are counted from. Null until its first fix. */
  readonly origin: LatLon | null;
  /** Where the craft was armed. */
  readonly launchM: Vec2 | null;
  /** Where the home marker was last seen. */
  readonly markerM: Vec2 | null;
}

export interface Fence {
  readonly centreM: Vec2;
  readonly radiusM: number;
}

/** What every later stage, and the status, may know of those places. All are on the map. */
export interface Places {
  readonly origin: LatLon | null;
  readonly launchM: Vec2 | null;
  /** The home marker or the launch, as the rig file says. Null while unknown, and on a rig with no home. */
  readonly homeM: Vec2 | null;
  readonly fence: Fence | null;
}

// Each sighting moves the home marker this share of the way, which averages about five. A guess.
const SIGHTING_WEIGHT = 0.2;

export const NO_HOME: HomeState = { origin: null, launchM: null, markerM: null };

export function placesOf({ home, position }: ControlConfig, { origin, launchM, markerM }: HomeState): Places {
  const fence = position?.fence;
  const centreM = fence?.centreM ?? launchM;
  return {
    origin,
    launchM,
    homeM: home && (home.kind === 'marker' ? markerM : launchM),
    fence: fence && centreM ? { centreM, radiusM: fence.radiusM } : null,
  };
}

/** Negative inside. */
export const outsideFenceM = ({ centreM, radiusM }: Fence, positionM: Vec2): number =>
  distance(positionM, centreM) - radiusM;

/** The origin is the rig file's, or else the first fix. It never moves after that. */
export function withOrigin(
  { position }: ControlConfig,
  home: HomeState,
  fixes: readonly PositionFix[],
): HomeState {
  const [fix] = fixes;
  return !home.origin && position && fix?.kind === 'earth'
    ? { ...home, origin: position.origin ?? fix.place }
    : home;
}

/** Marks the launch as soon as the armed craft's position is known. */
export function withLaunch(config: ControlConfig, home: HomeState, navigation: Navigation): HomeState {
  const isKnown = navigation.map !== null || !config.position;
  return !home.launchM && isKnown ? { ...home, launchM: ownMotionOf(navigation).positionM } : home;
}

export const withoutLaunch = (home: HomeState): HomeState => ({ ...home, launchM: null });

/** Notes where the home marker is whenever it passes through the picture, whatever is being looked for. */
export function withHomeMarker(
  config: ControlConfig,
  home: HomeState,
  navigation: Navigation,
  input: NavigationInput,
  mapShifted: boolean,
): HomeState {
  if (config.home?.kind !== 'marker') return home;
  let markerM = mapShifted ? null : home.markerM;
  for (const frame of input.sensed.frames) {
    const seen = detectionsIn(config, frame, config.home.markerId, input)?.candidates[0];
    if (!seen || seen.sighting.clipped) continue;
    const { positionM, mapTurnRad } = ownMotionOf(navigation);
    const seenM = add(positionM, rotate(seen.offsetM, mapTurnRad));
    markerM = markerM ? add(markerM, scale(subtract(seenM, markerM), SIGHTING_WEIGHT)) : seenM;
  }
  return markerM === home.markerM ? home : { ...home, markerM };
}

/** A position source puts a restarted estimator back on the same map. Dead reckoning starts a new one. */
export const afterRestart = (config: ControlConfig, home: HomeState): HomeState =>
  config.position ? home : NO_HOME;
