import { showsTurn, SURE_DEVIATIONS, type Course } from '../estimation/course-fit.js';
import type { StateEstimate } from '../estimation/estimator.js';
import type { Places } from '../estimation/home.js';
import type { OwnMotion } from '../estimation/own-motion.js';
import { toRad, wrapAngle } from '../math/scalar.js';
import { distance } from '../math/vector.js';
import type { Fence } from '../paths/fence.js';
import { debounce, OFF, type Debouncer } from './debouncer.js';

// Turns the course fit's findings into faults, once they have lasted.

export interface CourseMonitor {
  readonly mirrored: Debouncer;
  readonly turned: Debouncer;
  readonly scaled: Debouncer;
  /** The share of each metre that a source which reads short was found to show. Steady motion cannot test it again. */
  readonly shownShare: number;
}

// All chosen in simulation.
export const HEADING_AGREES_RAD = toRad(30);
const HEADING_WRONG_RAD = toRad(60);
// A hull that moves less than this share of what was expected may only be sliding along a wall.
const MIN_TURNED_SCALE = 0.4;
const OPPOSED_TURN_RATIO = -0.3;
// A rig file may be out by a factor of two, so only more than that is blamed on the source.
const MIN_SCALE = 0.35;
const MAX_SCALE = 3;
// In fence radii, of the distance that the craft would truly be out if the source is as wrong as it seems.
const SCALED_FENCE = 1.5;
const WRONG_FOR_S = 1.5;
const SCALED_FOR_S = 3;

export const COURSE_AGREES: CourseMonitor = { mirrored: OFF, turned: OFF, scaled: OFF, shownShare: 1 };

/** How far the heading that is steered by is from the one that the motion shows. Infinite while it shows none. */
export const headingErrorRad = (course: Course | null, own: OwnMotion): number =>
  showsTurn(course) ? Math.abs(wrapAngle(course.turnRad - own.mapTurnRad)) : Infinity;

export function stepCourseMonitor(last: CourseMonitor, estimate: StateEstimate, dtS: number): CourseMonitor {
  const { course, turnRatio } = estimate.measured.fit;
  const scaled = debounce(last.scaled, isScaled(estimate), SCALED_FOR_S, dtS);
  const shownShare = shownShareOf(last, estimate, scaled.on);
  if (!course && turnRatio === null)
    return shownShare === 1 ? COURSE_AGREES : { ...COURSE_AGREES, shownShare };
  const mirrored = Boolean(course?.isMirrored) || (turnRatio ?? 1) < OPPOSED_TURN_RATIO;
  // A heading that was only learnt is learnt again, so this can last only for one that the source reports.
  const turned =
    showsTurn(course) &&
    course.scale > MIN_TURNED_SCALE &&
    headingErrorRad(course, estimate.own) > HEADING_WRONG_RAD;
  return {
    mirrored: debounce(last.mirrored, mirrored, WRONG_FOR_S, dtS),
    turned: debounce(last.turned, turned, WRONG_FOR_S, dtS),
    scaled,
    shownShare,
  };
}

function shownShareOf(last: CourseMonitor, { measured: { fit } }: StateEstimate, scaled: boolean): number {
  if (fit.armedAtS === null) return 1;
  if (!showsTurn(fit.course)) return last.shownShare;
  return scaled || last.shownShare < MIN_SCALE ? Math.min(fit.course.scale, 1) : 1;
}

function isScaled({ measured: { fit, track }, places }: StateEstimate): boolean {
  const { course } = fit;
  // A craft that does not move at all is stuck, and is told so.
  if (!showsTurn(course)) return false;
  const marginShare = SURE_DEVIATIONS * course.deviation;
  if (course.scale + marginShare < MIN_SCALE || course.scale - marginShare > MAX_SCALE) return true;
  const shown = course.scale + course.deviation;
  if (!track || SCALED_FENCE * shown >= 1) return false;
  return circlesRound(places).some(({ centreM, radiusM }) => {
    const outM = distance(track.fix.positionM, centreM);
    return outM < radiusM && outM / shown > SCALED_FENCE * radiusM;
  });
}

/** For a polygon, the smallest circle about the launch that holds it. */
function circlesRound({ fence, polygon, launchM }: Places): Fence[] {
  const circles = fence ? [fence] : [];
  if (!polygon || !launchM) return circles;
  const radiusM = polygon.sides.reduce((mostM, { toM }) => Math.max(mostM, distance(toM, launchM)), 0);
  return [...circles, { centreM: launchM, radiusM }];
}
