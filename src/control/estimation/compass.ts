import type { CompassConfig } from '../config.js';
import { clamp, lagToward, toRad, wrapAngle } from '../math/scalar.js';
import type { CompassHeading } from './compass-heading.js';
import { showsTurn, type Course } from './course-fit.js';
import { COMPASS_ERROR, MAP_TURN, valueOf } from './filter.js';
import { addVariance, correct, couple, restart, varianceOf, type Draft, type Slopes } from './kalman.js';
import type { MapFrame } from './map-frame.js';

// A compass gives the heading at once and at rest, but steel, a motor's current or a wrong mounting spoils it with no
// sign of its own. So it is checked against the Earth's strength, the gyro and the GPS, and dropped if it disagrees.

export interface CompassTrust {
  readonly lastAtS: number | null;
  /** Smoothed: the field's strength, and how far the compass is from the filter. */
  readonly strengthShare: number;
  readonly errorRad: number;
  /** Smoothed too. See `CompassContext`. */
  readonly driftShare: number;
  /** The motion over the ground has borne its heading out. */
  readonly confirmed: boolean;
  /** Why it is not being used, and how long it has looked right again. */
  readonly dropped: { readonly why: 'strength' | 'heading'; readonly soundS: number } | null;
  readonly drops: number;
}

// All chosen in simulation. The Earth's field dips steeply, so each degree of error in the level costs two or three.
const NOISE_RAD = toRad(10);
const ERROR_DEVIATION_RAD = { calibrated: toRad(6), uncalibrated: toRad(15) };
// The error is another one after this long, or after this much of a turn.
const ERROR_LASTS_S = 120;
const ERROR_LASTS_RAD = Math.PI;
const SMOOTHING_S = 0.7;
// On a steady course a compass that points backward looks like a current, but one that is faster than the craft.
const DRIFT_SMOOTHING_S = 2;
const MAX_DRIFT_SHARE = 1.2;
const MAX_STRENGTH_FACTOR = 1.6;
const WRONG_RAD = toRad(25);
const AGREES_RAD = toRad(12);
const COURSE_AGREES_RAD = toRad(30);
// A wave can put one sample far out. One that is farther than this is passed over.
const MAX_STEP_RAD = toRad(35);
// It must look right for this long before it is used again, and for twice as long after each drop.
const SOUND_S = 5;
const MAX_GAP_S = 0.5;

const HEADING: Slopes = [
  [MAP_TURN, 1],
  [COMPASS_ERROR, 1],
];

export const UNUSED_COMPASS: CompassTrust = {
  lastAtS: null,
  strengthShare: 1,
  errorRad: 0,
  driftShare: 0,
  confirmed: false,
  dropped: null,
  drops: 0,
};

export interface CompassContext {
  readonly config: CompassConfig;
  readonly armed: boolean;
  readonly yawRateRadps: number;
  readonly course: Course | null;
  /** The current that would be needed to square the heading with the GPS's velocity, as a share of the top speed. */
  readonly driftShare: number;
}

const drop = (trust: CompassTrust, why: 'strength' | 'heading'): CompassTrust => ({
  ...trust,
  dropped: { why, soundS: 0 },
  drops: trust.drops + 1,
});

/** Applies one sample to the draft, if the compass is to be believed. It can align the map, or find it wrongly aligned. */
export function applyCompass(
  draft: Draft,
  map: MapFrame,
  last: CompassTrust,
  heading: CompassHeading,
  context: CompassContext,
): { readonly map: MapFrame; readonly trust: CompassTrust } {
  const { capturedAtS, turnRad } = heading;
  const dtS = clamp(capturedAtS - (last.lastAtS ?? -Infinity), 0, MAX_GAP_S);
  const strengthShare = lagToward(
    last.strengthShare,
    heading.strengthShare,
    last.lastAtS === null ? 0 : SMOOTHING_S,
    dtS,
  );
  const isEarths = strengthShare < MAX_STRENGTH_FACTOR && strengthShare > 1 / MAX_STRENGTH_FACTOR;
  const compassErrorRad = last.dropped ? 0 : valueOf(draft, COMPASS_ERROR);
  const innovationRad = map.aligned ? wrapAngle(turnRad - valueOf(draft, MAP_TURN) - compassErrorRad) : 0;
  const errorRad = lagToward(last.errorRad, innovationRad, SMOOTHING_S, dtS);
  const driftShare = lagToward(last.driftShare, context.driftShare, DRIFT_SMOOTHING_S, dtS);
  const trust = { ...last, lastAtS: capturedAtS, strengthShare, errorRad, driftShare };
  const deviationRad = ERROR_DEVIATION_RAD[context.config.calibrated ? 'calibrated' : 'uncalibrated'];

  if (trust.dropped) {
    // With no heading to check it by, only a compass whose heading was never found wrong can come back.
    const agrees = map.aligned ? Math.abs(errorRad) < AGREES_RAD : trust.dropped.why === 'strength';
    const soundS = isEarths && agrees ? trust.dropped.soundS + dtS : 0;
    if (soundS < SOUND_S * 2 ** trust.drops)
      return { map, trust: { ...trust, dropped: { ...trust.dropped, soundS } } };
    restart(draft, COMPASS_ERROR, 0, deviationRad);
    return { map, trust: { ...trust, dropped: null } };
  }
  if (!isEarths) return { map, trust: drop(trust, 'strength') };

  const isWrong = Math.abs(errorRad) > WRONG_RAD + Math.sqrt(varianceOf(draft, HEADING));
  // A craft that is being carried about has nothing better to go by.
  if (!map.aligned || (isWrong && !context.armed && !trust.confirmed)) {
    restart(draft, MAP_TURN, wrapAngle(turnRad), Math.PI);
    restart(draft, COMPASS_ERROR, 0, deviationRad);
    correct(draft, HEADING, 0, NOISE_RAD ** 2);
    return { map: { ...map, aligned: true }, trust: { ...trust, errorRad: 0 } };
  }
  // A heading that came from this compass alone goes with it.
  const goesBackward = context.armed && !trust.confirmed && driftShare > MAX_DRIFT_SHARE;
  if (isWrong || goesBackward)
    return { map: { ...map, aligned: trust.confirmed }, trust: drop(trust, 'heading') };

  const forgotten = Math.min(dtS / ERROR_LASTS_S + Math.abs(context.yawRateRadps * dtS) / ERROR_LASTS_RAD, 1);
  draft.mean[COMPASS_ERROR] = (1 - forgotten) * valueOf(draft, COMPASS_ERROR);
  couple(draft, COMPASS_ERROR, COMPASS_ERROR, -forgotten);
  addVariance(draft, COMPASS_ERROR, forgotten * (2 - forgotten) * deviationRad ** 2);
  if (Math.abs(innovationRad) < MAX_STEP_RAD) correct(draft, HEADING, innovationRad, NOISE_RAD ** 2);

  const { course } = context;
  const isBorneOut =
    showsTurn(course) && Math.abs(wrapAngle(course.turnRad - valueOf(draft, MAP_TURN))) < COURSE_AGREES_RAD;
  return { map, trust: isBorneOut && !trust.confirmed ? { ...trust, confirmed: true } : trust };
}

/** The GPS has shown the heading to be wrong, and so the compass that gave it. */
export const overruled = (trust: CompassTrust): CompassTrust =>
  trust.dropped || trust.lastAtS === null ? trust : drop(trust, 'heading');
