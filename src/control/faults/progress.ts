import type { ControlConfig } from '../config.js';
import { drivenVelocityMps } from '../estimation/dead-reckoning.js';
import type { StateEstimate } from '../estimation/estimator.js';
import { headingRunM } from '../estimation/map-frame.js';
import { distance, length, ZERO, type Vec2 } from '../math/vector.js';
import { HEADING_AGREES_RAD, headingErrorRad } from './course.js';
import { faultOf, type Fault } from './fault.js';

// Is the craft getting nearer? This goes by the distance that a sensor measures, which a wrong heading, a mirrored
// map or a diverged filter does not change.

/** What an automatic mode is driving toward. */
export type Objective =
  | { readonly kind: 'place'; readonly placeM: Vec2 }
  | { readonly kind: 'marker'; readonly standoffM: number }
  /** A straight run, which ends when the heading is known. */
  | { readonly kind: 'heading' };

/** How the gap to one objective has gone. */
interface Approach {
  /** Smoothed. */
  readonly gapM: number;
  readonly bestM: number;
  /** Since the craft was there, or last came nearer than ever. */
  readonly stalledS: number;
  /** The gap is compared over spans of time. Of the last ones: how many in a row it grew in, and whether it shrank. */
  readonly span: { readonly forS: number; readonly fromM: number };
  readonly growingSpans: number;
  readonly closing: boolean;
}

export interface ProgressMonitor {
  // A return may go by both in turn, and neither count may start again each time.
  readonly place: Approach | null;
  readonly marker: Approach | null;
  /** Where dead reckoning had the craft when the marker was last locked. */
  readonly lockedAtM: Vec2 | null;
  /** Over the ground, since the last gain on a place. A craft may go round and round without getting any farther. */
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
// With the marker out of sight, by dead reckoning.
const MAX_LOST_STANDOFFS = 12;
const MAX_STALLED_S = 120;
const MAX_WASTED_STANDOFFS = 20;
const MAX_WASTED_TRAVEL_S = 30;
// The heading run needs four deviations of a fix, at half the top speed. It is given this many times as much.
const HEADING_RUN_MARGIN = 4;
const MIN_HEADING_RUN_S = 20;

export const NO_PROGRESS_YET: ProgressMonitor = {
  place: null,
  marker: null,
  lockedAtM: null,
  wastedM: 0,
  headingRun: { forS: 0, distanceM: 0 },
};

/** `objective` is that of the last tick, if the thrusters were allowed to serve it. */
export function stepProgress(
  config: ControlConfig,
  last: ProgressMonitor,
  objective: Objective | null,
  estimate: StateEstimate,
  dtS: number,
): ProgressMonitor {
  const groundM = length(estimate.measured.track?.velocityMps ?? ZERO) * dtS;
  switch (objective?.kind) {
    case undefined:
      return last;
    case 'heading': {
      const { forS, distanceM } = last.headingRun;
      const runM = length(drivenVelocityMps(estimate.reckoning)) * dtS;
      return { ...last, headingRun: { forS: forS + dtS, distanceM: distanceM + runM } };
    }
    case 'place': {
      const { track } = estimate.measured;
      // With no position source there is only the filter to go by, and whatever the camera glimpses.
      const positionM = track?.fix.positionM ?? estimate.own.positionM;
      const place = stepApproach(config, last.place, distance(positionM, objective.placeM), dtS);
      const seen = track ? null : withSighting(config, last, estimate, config.follow.standoffM, dtS);
      const lockedAtM = track ? null : (seen ?? last).lockedAtM;
      return {
        ...(seen ?? last),
        place,
        lockedAtM,
        wastedM: place.stalledS > 0 ? last.wastedM + groundM : 0,
      };
    }
    case 'marker': {
      const seen = withSighting(config, last, estimate, objective.standoffM, dtS);
      if (!seen)
        return last.marker
          ? { ...last, marker: { ...last.marker, stalledS: last.marker.stalledS + dtS } }
          : last;
      return { ...seen, wastedM: last.place && seen.marker.stalledS > 0 ? last.wastedM + groundM : 0 };
    }
  }
}

/** Null unless the marker is locked. */
function withSighting(
  config: ControlConfig,
  last: ProgressMonitor,
  { marker, reckoning }: StateEstimate,
  standoffM: number,
  dtS: number,
) {
  if (marker?.status !== 'locked') return null;
  const approach = stepApproach(config, last.marker, Math.max(marker.sighting.rangeM - standoffM, 0), dtS);
  return { ...last, marker: approach, lockedAtM: reckoning.displacementM };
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
      closing: false,
    };
  const gapM = last.gapM + ((measuredM - last.gapM) * dtS) / (SMOOTHING_S + dtS);
  const nearM = config.follow.standoffM + noiseM(config);
  const gained = gapM < nearM || gapM < last.bestM - nearM / 2;
  const bestM = gained ? Math.min(gapM, last.bestM) : last.bestM;
  const stalledS = gained ? 0 : last.stalledS + dtS;
  const forS = last.span.forS + dtS;
  const { growingSpans, closing } = last;
  if (forS < SPAN_S)
    return { gapM, bestM, stalledS, span: { forS, fromM: last.span.fromM }, growingSpans, closing };
  const growthShare = (gapM - last.span.fromM) / (forS * config.craft.maxSpeedMps);
  return {
    gapM,
    bestM,
    stalledS,
    span: { forS: 0, fromM: gapM },
    growingSpans: growthShare > STEADY_SHARE ? growingSpans + 1 : 0,
    closing: growthShare < -STEADY_SHARE,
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

const isStalled = (approach: Approach | null, limitS: number): boolean =>
  approach !== null && approach.stalledS > (approach.closing ? 2 : 1) * limitS;

/** The fault that the lack of progress amounts to, if any. */
export function progressFault(
  config: ControlConfig,
  { place, marker, lockedAtM, wastedM, headingRun }: ProgressMonitor,
  estimate: StateEstimate,
): Fault | null {
  const { follow, craft } = config;
  // A craft with no drag goes on gliding away while it searches.
  const blindM = lockedAtM ? distance(estimate.reckoning.displacementM, lockedAtM) : 0;
  const isFarOff =
    marker !== null &&
    blindM > marker.gapM + follow.standoffM &&
    marker.gapM + blindM > marker.bestM + MAX_LOST_STANDOFFS * follow.standoffM;
  const isCircling =
    wastedM > Math.max(MAX_WASTED_STANDOFFS * follow.standoffM, MAX_WASTED_TRAVEL_S * craft.maxSpeedMps);
  if (isReceding(config, place, 'place'))
    return {
      code: 'runaway',
      text: `The craft kept getting farther from its goal: ${likelyCause(config, estimate)}.`,
    };
  if (isFarOff || isReceding(config, marker, 'marker'))
    return { code: 'runaway', text: `The marker kept getting farther away: ${CHASE_CAUSE}.` };
  if (isCircling || isStalled(place, MAX_STALLED_S))
    return {
      code: 'no-headway',
      text: `The craft is getting no nearer to its goal: ${likelyCause(config, estimate)}.`,
    };
  if (isStalled(marker, MAX_STALLED_S + config.follow.searchS))
    return { code: 'no-headway', text: `The craft is getting no nearer to the marker: ${CHASE_CAUSE}.` };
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
  if (!position || headingErrorRad(measured.fit.course, own) < HEADING_AGREES_RAD) return current;
  return typeof measured.track?.fix.headingRad === 'number'
    ? `the tracker's heading or axes may be wrong, the thrusters may be swapped and reversed, or ${current}`
    : `${current}, or the position source or the gyro may be wrong`;
}
