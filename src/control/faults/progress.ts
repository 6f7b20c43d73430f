import type { ControlConfig } from '../config.js';
import { drivenVelocityMps } from '../estimation/dead-reckoning.js';
import type { StateEstimate } from '../estimation/estimator.js';
import { headingRunM } from '../estimation/map-frame.js';
import { add, distance, length, scale, type Vec2 } from '../math/vector.js';
import { HEADING_AGREES_RAD, headingErrorRad } from './course.js';
import { derivedGainsOf } from '../model/derived-gains.js';
import { faultOf, type Fault } from './fault.js';

// Is the craft getting nearer? This goes by the distance that a sensor measures, which a wrong heading, a mirrored
// map or a diverged filter does not change.

/** What an automatic mode is driving toward. */
export type Objective =
  /**
   * - `marker`: the wanted marker should be at that place, so a glimpse of it counts too.
   * - `waypoint`: one of a row of places. Moving on to the next is neither a gain nor a loss.
   * - `station`: the craft is there, and may use thrust to stay.
   */
  | { readonly kind: 'place'; readonly placeM: Vec2; readonly role?: 'marker' | 'waypoint' | 'station' }
  | { readonly kind: 'marker'; readonly standoffM: number }
  /** A straight run, which ends when the heading is known. */
  | { readonly kind: 'heading' }
  /** It is near enough and may drift, or has no goal. */
  | { readonly kind: 'rest' };

/** How the gap to one objective has gone. */
interface Approach {
  /** Smoothed. */
  readonly gapM: number;
  readonly bestM: number;
  /** Since the craft was there, or last came nearer than ever. */
  readonly stalledS: number;
  /** The gap is compared over spans of time. Of the last ones: how many in a row it grew in, and how fast. */
  readonly span: { readonly forS: number; readonly fromM: number };
  readonly growingSpans: number;
  readonly growthMps: number;
}

export interface ProgressMonitor {
  // A return may go by both in turn, and neither count may start again each time.
  readonly place: Approach | null;
  readonly marker: Approach | null;
  /** What `place` is measured to. */
  readonly placeM: Vec2 | null;
  /** Where the craft was when the marker was last locked, and its velocity by dead reckoning. */
  readonly seen: { readonly atM: Vec2; readonly reckonedMps: Vec2; readonly agoS: number } | null;
  /** Travel since the last gain on a place. A craft may go round and round without getting any farther. */
  readonly wastedM: number;
  readonly headingRun: { readonly forS: number; readonly distanceM: number };
}

// All chosen in simulation.
const SMOOTHING_S = 0.5;
const SPAN_S = 3;
// Of the top speed. A gap that changes more slowly is steady.
const STEADY_SHARE = 0.02;
// The craft may lose this much ground: enough to turn round, or to learn its heading again.
const LOST_STANDOFFS = { place: 8, marker: 5 };
const LOST_TRAVEL_S = 8;
const LOST_DEVIATIONS = 6;
// A marker may make a dash for it, so its gap must grow for longer.
const GROWING_SPANS = { place: 1, marker: 3 };
// However quickly, and with the marker in sight or not.
const MAX_LOST_STANDOFFS = 9;
const MAX_STALLED_S = 120;
// With no position source, travel that gains nothing may be taking the craft straight away.
const MAX_WASTED = { measured: { standoffs: 20, travelS: 30 }, blind: { standoffs: 9, travelS: 15 } };
// The heading run needs four deviations of a fix, at half the top speed. It is given this many times as much.
const HEADING_RUN_MARGIN = 4;
const MIN_HEADING_RUN_S = 20;
// Only a course fit as close as this clears the position source of blame.
const CLOSE_FIT_SHARE = 0.1;

const NO_MARKER = { marker: null, seen: null };

export const NO_PROGRESS_YET: ProgressMonitor = {
  place: null,
  placeM: null,
  ...NO_MARKER,
  wastedM: 0,
  headingRun: { forS: 0, distanceM: 0 },
};

/** The craft's sizes as a position source that reads short would show them. */
function asShown(config: ControlConfig, share: number): ControlConfig {
  if (share === 1) return config;
  const { follow, craft } = config;
  return {
    ...config,
    follow: { ...follow, standoffM: share * follow.standoffM },
    craft: { ...craft, maxSpeedMps: share * craft.maxSpeedMps },
  };
}

/** `objective` is that of the last tick, if the thrusters were allowed to serve it. */
export function stepProgress(
  config: ControlConfig,
  last: ProgressMonitor,
  objective: Objective | null,
  estimate: StateEstimate,
  shownShare: number,
  dtS: number,
): ProgressMonitor {
  const drivenM = length(drivenVelocityMps(estimate.reckoning)) * dtS;
  const { track } = estimate.measured;
  // Dead reckoning takes a glider's leaning on a slope for travel.
  const travelledM = track ? length(track.velocityMps) * dtS : derivedGainsOf(config).glides ? 0 : drivenM;
  switch (objective?.kind) {
    case undefined:
      return last;
    case 'rest':
      return NO_PROGRESS_YET;
    case 'heading': {
      const { forS, distanceM } = last.headingRun;
      return { ...last, headingRun: { forS: forS + dtS, distanceM: distanceM + drivenM } };
    }
    case 'place': {
      // With no position source there is only the filter to go by.
      const positionM = track?.fix.positionM ?? estimate.own.positionM;
      const { placeM, role } = objective;
      const gapM = distance(positionM, placeM);
      const movedM = role === 'waypoint' && last.placeM ? gapM - distance(positionM, last.placeM) : 0;
      const place = stepApproach(asShown(config, shownShare), shifted(last.place, movedM), gapM, dtS);
      const { marker, seen } =
        role === 'marker' ? stepMarker(config, last, estimate, config.follow.standoffM, dtS) : NO_MARKER;
      return {
        place,
        placeM,
        marker,
        seen,
        wastedM: place.stalledS > 0 ? last.wastedM + travelledM : 0,
        headingRun: NO_PROGRESS_YET.headingRun,
      };
    }
    case 'marker': {
      const { marker, seen } = stepMarker(config, last, estimate, objective.standoffM, dtS);
      const wastedM = last.place && marker?.stalledS !== 0 ? last.wastedM + travelledM : 0;
      return { place: last.place, placeM: last.placeM, marker, seen, wastedM, headingRun: last.headingRun };
    }
  }
}

/** The same record for a goal that is now farther off. Ground that was lost stays lost. */
function shifted(approach: Approach | null, byM: number): Approach | null {
  if (!approach || byM === 0) return approach;
  const { gapM, bestM, span } = approach;
  return { ...approach, gapM: gapM + byM, bestM: bestM + byM, span: { ...span, fromM: span.fromM + byM } };
}

/** Where the craft is by the fixes, or else by dead reckoning. */
const whereM = ({ measured, reckoning }: StateEstimate): Vec2 =>
  measured.track?.fix.positionM ?? reckoning.displacementM;

function stepMarker(
  config: ControlConfig,
  last: ProgressMonitor,
  estimate: StateEstimate,
  standoffM: number,
  dtS: number,
): Pick<ProgressMonitor, 'marker' | 'seen'> {
  const { marker } = estimate;
  const agoS = (last.seen?.agoS ?? 0) + dtS;
  if (marker?.status !== 'locked') return { marker: last.marker, seen: last.seen && { ...last.seen, agoS } };
  const gapM = Math.max(marker.sighting.rangeM - standoffM, 0);
  return {
    marker: stepApproach(config, last.marker, gapM, agoS),
    seen: { atM: whereM(estimate), reckonedMps: estimate.reckoning.velocityMps, agoS: 0 },
  };
}

/** A craft may drift or glide a long way while it searches, with no growing range to show it. */
function isFarFromMarker(
  config: ControlConfig,
  { marker, seen }: ProgressMonitor,
  estimate: StateEstimate,
): boolean {
  if (!marker || !seen) return false;
  const { standoffM } = config.follow;
  const gliding = derivedGainsOf(config).glides && !estimate.measured.track;
  // Dead reckoning takes a glider's leaning on a slope for speed, so only what it has added since counts.
  const fromM = gliding ? add(seen.atM, scale(seen.reckonedMps, seen.agoS)) : seen.atM;
  const movedM = distance(whereM(estimate), fromM);
  // Until it has gone farther than the marker was, it may be heading straight for it.
  const passedM = movedM > marker.gapM + standoffM ? movedM : 0;
  const glidedM = gliding ? Math.max(marker.growthMps, 0) * seen.agoS : 0;
  return marker.gapM + passedM + glidedM > marker.bestM + MAX_LOST_STANDOFFS * standoffM;
}

const noiseM = ({ position }: ControlConfig): number => LOST_DEVIATIONS * (position?.noiseM ?? 0);

function stepApproach(
  config: ControlConfig,
  last: Approach | null,
  measuredM: number,
  dtS: number,
): Approach {
  if (!last)
    return {
      gapM: measuredM,
      bestM: measuredM,
      stalledS: 0,
      span: { forS: 0, fromM: measuredM },
      growingSpans: 0,
      growthMps: 0,
    };
  const gapM = last.gapM + ((measuredM - last.gapM) * dtS) / (SMOOTHING_S + dtS);
  const nearM = config.follow.standoffM + noiseM(config);
  const gained = gapM < nearM || gapM < last.bestM - nearM / 2;
  const bestM = gained ? Math.min(gapM, last.bestM) : last.bestM;
  const stalledS = gained ? 0 : last.stalledS + dtS;
  const forS = last.span.forS + dtS;
  const { growingSpans, growthMps } = last;
  if (forS < SPAN_S)
    return { gapM, bestM, stalledS, span: { forS, fromM: last.span.fromM }, growingSpans, growthMps };
  const growthShare = (gapM - last.span.fromM) / (forS * config.craft.maxSpeedMps);
  return {
    gapM,
    bestM,
    stalledS,
    span: { forS: 0, fromM: gapM },
    growingSpans: growthShare > STEADY_SHARE ? growingSpans + 1 : 0,
    growthMps: (gapM - last.span.fromM) / forS,
  };
}

function isReceding(config: ControlConfig, approach: Approach | null, kind: 'place' | 'marker'): boolean {
  if (!approach) return false;
  const lostM = Math.max(
    LOST_STANDOFFS[kind] * config.follow.standoffM,
    LOST_TRAVEL_S * config.craft.maxSpeedMps,
  );
  const allowedM = lostM + (kind === 'place' ? noiseM(config) : 0);
  return approach.gapM > approach.bestM + allowedM && approach.growingSpans >= GROWING_SPANS[kind];
}

function isStalled({ craft }: ControlConfig, approach: Approach | null, limitS: number): boolean {
  if (!approach) return false;
  const closing = approach.growthMps < -STEADY_SHARE * craft.maxSpeedMps;
  return approach.stalledS > (closing ? 2 : 1) * limitS;
}

/** The fault that the lack of progress amounts to, if any. */
export function progressFault(
  config: ControlConfig,
  progress: ProgressMonitor,
  estimate: StateEstimate,
  shownShare: number,
): Fault | null {
  const { follow, craft } = config;
  const { place, marker, wastedM, headingRun } = progress;
  const waste = estimate.measured.track ? MAX_WASTED.measured : MAX_WASTED.blind;
  const isCircling =
    wastedM > Math.max(waste.standoffs * follow.standoffM, waste.travelS * craft.maxSpeedMps);
  if (isReceding(asShown(config, shownShare), place, 'place'))
    return {
      code: 'runaway',
      text: `The craft kept getting farther from its goal: ${likelyCause(config, estimate)}.`,
    };
  if (isFarFromMarker(config, progress, estimate) || isReceding(config, marker, 'marker'))
    return { code: 'runaway', text: `The marker kept getting farther away: ${CHASE_CAUSE}.` };
  if (isCircling || isStalled(config, place, MAX_STALLED_S))
    return {
      code: 'no-headway',
      text: `The craft was getting no nearer to its goal: ${likelyCause(config, estimate)}.`,
    };
  if (isStalled(config, marker, MAX_STALLED_S + config.follow.searchS))
    return { code: 'no-headway', text: `The craft was getting no nearer to the marker: ${CHASE_CAUSE}.` };
  const allowedM = HEADING_RUN_MARGIN * headingRunM(config.position?.noiseM ?? 0);
  const allowedS = Math.max((2 * allowedM) / config.craft.maxSpeedMps, MIN_HEADING_RUN_S);
  return headingRun.distanceM > Math.max(allowedM, 2 * config.follow.standoffM) || headingRun.forS > allowedS
    ? faultOf('no-heading')
    : null;
}

const CHASE_CAUSE =
  'it may be quicker than the craft, the current or wind may be too strong, or the thrusters may push the wrong way';

/** A steady course cannot tell a current from a wrong heading. Only a change of velocity can, so both may be named. */
export function likelyCause({ position }: ControlConfig, { measured, own }: StateEstimate): string {
  const current = 'the current or wind may be stronger than the craft';
  const { course } = measured.fit;
  const fitsWell = course !== null && course.deviation < CLOSE_FIT_SHARE * course.scale;
  if (!position) return `${current}, or the thrusters may push the wrong way`;
  if (fitsWell && headingErrorRad(course, own) < HEADING_AGREES_RAD) return current;
  return typeof measured.track?.fix.headingRad === 'number'
    ? `the tracker's heading or axes may be wrong, the thrusters may be swapped and reversed, or ${current}`
    : `${current}, or the position source or the gyro may be wrong`;
}
