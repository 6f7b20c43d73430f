import type { ControlConfig } from '../config.js';
import type { LatLon } from '../math/geo.js';
import { add, distance, rotate, scale, subtract, type Vec2 } from '../math/vector.js';
import type { Fences } from '../paths/fence.js';
import { polygonOnMap } from '../paths/polygon.js';
import type { Place } from '../paths/route.js';
import type { PositionFix } from '../sensing/samples.js';
import type { Sensed } from '../sensing/sense.js';
import { isGoodFix } from '../sensing/sensors.js';
import type { DeadReckoning } from './dead-reckoning.js';
import { detectionsIn } from './detections.js';
import { CAMERA_LAG, valueOf } from './filter.js';
import type { FixTrack } from './fixes.js';
import type { Navigation, NavigationInput } from './navigation.js';
import { ownMotionOf } from './own-motion.js';

// The one owner of the places that outlast a mode: the map's origin, the launch, home and the fence.

export interface HomeState {
  /** Where a GPS's metres are counted from. Null until its first fix. */
  readonly origin: LatLon | null;
  /** Where the craft was first armed, or where the operator has put home since. */
  readonly launchM: Vec2 | null;
  /** While the launch is unknown: the arming that had no good fix, or that the craft has left it behind. */
  readonly unfixed: { readonly atS: number; readonly displacementM: Vec2 } | 'missed' | null;
  /** Where the home marker was last seen. */
  readonly markerM: Vec2 | null;
  /** A polygon fence that came from a file. */
  readonly corners: readonly Place[] | null;
}

/** What every later stage, and the status, may know of those places. All are on the map. */
export interface Places extends Fences {
  readonly origin: LatLon | null;
  readonly launchM: Vec2 | null;
  /** The home marker or the launch, as the rig file says. Null while unknown, and on a rig with no home. */
  readonly homeM: Vec2 | null;
}

// Each sighting moves the home marker this share of the way, which averages about five. A guess.
const SIGHTING_WEIGHT = 0.2;
// The craft is still at the launch until it has driven this far, or has had this long to drift. Guesses.
const LEFT_STANDOFFS = 1;
const LATE_FIX_S = 10;

export const NO_HOME: HomeState = {
  origin: null,
  launchM: null,
  unfixed: null,
  markerM: null,
  corners: null,
};

export const cornersOf = ({ position }: ControlConfig, { corners }: HomeState): readonly Place[] | null =>
  corners ?? position?.polygon ?? null;

export function placesOf(config: ControlConfig, state: HomeState): Places {
  const { home, position } = config;
  const { origin, launchM, markerM } = state;
  const corners = cornersOf(config, state);
  const fence = position?.fence;
  const centreM = fence?.centreM ?? launchM;
  return {
    origin,
    launchM,
    homeM: home && (home.kind === 'marker' ? markerM : launchM),
    fence: fence && centreM ? { centreM, radiusM: fence.radiusM } : null,
    polygon: corners && polygonOnMap(corners, origin),
  };
}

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

/** Where the craft is, if that is known well enough to call it home. */
export function placeForHome(
  config: ControlConfig,
  { state }: Sensed,
  track: FixTrack | null,
  navigation: Navigation,
): Vec2 | null {
  if (!config.position) return ownMotionOf(navigation.filter).positionM;
  return track && isGoodFix(state.fix) ? track.fix.positionM : null;
}

/**
 * Marks the launch at the first arming. A good fix that comes later will do while the craft is still there. Once it
 * has driven off, only the operator can say where home is.
 */
export function withLaunch(
  config: ControlConfig,
  home: HomeState,
  hereM: Vec2 | null,
  reckoning: DeadReckoning,
  timeS: number,
): HomeState {
  if (home.launchM || home.unfixed === 'missed') return home;
  const unfixed = home.unfixed ?? { atS: timeS, displacementM: reckoning.displacementM };
  const hasLeft =
    distance(reckoning.displacementM, unfixed.displacementM) > LEFT_STANDOFFS * config.follow.standoffM;
  if (hasLeft) return { ...home, unfixed: 'missed' };
  if (hereM && timeS - unfixed.atS < LATE_FIX_S) return { ...home, launchM: hereM, unfixed: null };
  return home.unfixed ? home : { ...home, unfixed };
}

/** A craft that was armed with no fix and never left gets another chance when it is armed again. */
export const withNewArming = (home: HomeState, timeS: number): HomeState =>
  home.unfixed && home.unfixed !== 'missed' ? { ...home, unfixed: { ...home.unfixed, atS: timeS } } : home;

export const withLaunchAt = (home: HomeState, launchM: Vec2): HomeState => ({
  ...home,
  launchM,
  unfixed: null,
});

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
    const seen = detectionsIn(
      config,
      frame,
      config.home.markerId,
      valueOf(navigation.filter, CAMERA_LAG),
      input,
    )?.candidates[0];
    if (!seen || seen.sighting.clipped) continue;
    const { positionM, mapTurnRad } = ownMotionOf(navigation.filter);
    const seenM = add(positionM, rotate(seen.offsetM, mapTurnRad));
    markerM = markerM ? add(markerM, scale(subtract(seenM, markerM), SIGHTING_WEIGHT)) : seenM;
  }
  return markerM === home.markerM ? home : { ...home, markerM };
}

/** A position source puts a restarted estimator back on the same map. Dead reckoning starts a new one. */
export const afterRestart = (config: ControlConfig, home: HomeState): HomeState =>
  config.position ? home : NO_HOME;
