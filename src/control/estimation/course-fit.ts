import type { ControlConfig } from '../config.js';
import { wrapAngle } from '../math/scalar.js';
import {
  add,
  angleOf,
  cross,
  dot,
  length,
  rotate,
  scale,
  subtract,
  ZERO,
  type Vec2,
} from '../math/vector.js';
import { derivedGainsOf } from '../model/derived-gains.js';
import type { MapFix } from './fixes.js';

// Does the craft move on the map as its thrust and gyro say that it should? A running least-squares fit of
//     measured velocity = scale * turn * dead-reckoned velocity + drift
// answers that with no first guess, so it finds a heading that is half a turn out, where the filter cannot. Only
// changes of velocity show the turn and the scale. That is what keeps a current from passing for a wrong heading.

/** What dead reckoning and the gyro said when a fix was taken. */
export interface Reckoned {
  readonly velocityMps: Vec2;
  readonly displacementM: Vec2;
  readonly headingRad: number;
}

/** The fixes since the last point of the fit. Together they make the next one. */
interface Span {
  readonly from: MapFix;
  readonly reckoned: Reckoned;
  /** Sums over the fixes that measure a velocity. */
  readonly count: number;
  readonly measuredMps: Vec2;
  readonly reckonedMps: Vec2;
}

/** Weighted means, and sums of products about them, of the reckoned (r) and the measured (m) velocities. */
interface Moments {
  readonly weightS: number;
  readonly reckonedMps: Vec2;
  readonly measuredMps: Vec2;
  readonly rr: number;
  readonly mm: number;
  /** As complex numbers: m times the conjugate of r, and m times r, which is the fit of a mirror image. */
  readonly direct: Vec2;
  readonly mirrored: Vec2;
  /** Sums of products of the gyro's turns with themselves, and with the source's. */
  readonly gyroTurns: number;
  readonly bothTurns: number;
}

export interface Course {
  /** From the gyro's axes to the map's. */
  readonly turnRad: number;
  readonly scale: number;
  /** One standard deviation of the scale. Over the scale, it is that of the turn. */
  readonly deviation: number;
  /** On the map: the current, or what the wind does. */
  readonly driftMps: Vec2;
  readonly isMirrored: boolean;
}

export interface CourseFit {
  readonly armedAtS: number | null;
  readonly span: Span | null;
  readonly moments: Moments;
  /** Null while the velocity has changed too little to tell. */
  readonly course: Course | null;
  /** How far the source's heading turns for each radian of the gyro's. Null without one, or with too little turning. */
  readonly turnRatio: number | null;
}

// All chosen in simulation.
const MEMORY_S = 8;
const MEMORY_SPANS = 6;
const MIN_SPAN_S = 0.5;
// Of the top speed. Positions are differenced over a time that brings their noise down to the first. The second is
// the least spread of velocities that says anything.
const SPAN_NOISE_SHARE = 0.2;
const MIN_SPREAD_SHARE = 0.12;
// The model's errors last about this long, so points that are closer together do not count in full.
const ERROR_LASTS_S = 1.5;
const MIN_WEIGHT_S = 2;
// The mirror image must leave this share of the error, and the true image at least the next share of the motion.
const MIRROR_RESIDUAL_SHARE = 0.3;
const MIRROR_UNEXPLAINED_SHARE = 0.35;
const MIN_GYRO_TURNS_RAD2 = 0.15;
// A craft that has just been let go is still being taken up by the current, which looks like thrust.
const MAX_SETTLING_S = 3;
/** A value is sure when it is this many standard deviations clear. */
export const SURE_DEVIATIONS = 3;

export const NO_COURSE_FIT: CourseFit = {
  armedAtS: null,
  span: null,
  moments: {
    weightS: 0,
    reckonedMps: ZERO,
    measuredMps: ZERO,
    rr: 0,
    mm: 0,
    direct: ZERO,
    mirrored: ZERO,
    gyroTurns: 0,
    bothTurns: 0,
  },
  course: null,
  turnRatio: null,
};

/** Whether the turn is known well enough to steer by. */
export const showsTurn = (course: Course | null): course is Course =>
  course !== null && !course.isMirrored && course.scale > SURE_DEVIATIONS * course.deviation;

/** Takes one fix of an armed craft. */
export function stepCourseFit(
  config: ControlConfig,
  last: CourseFit,
  fix: MapFix,
  reckoned: Reckoned,
): CourseFit {
  const armedAtS = last.armedAtS ?? fix.capturedAtS;
  const newSpan = { from: fix, reckoned, count: 0, measuredMps: ZERO, reckonedMps: ZERO };
  const { coastS, glides } = derivedGainsOf(config);
  const settlingS = glides ? 0 : Math.min(coastS, MAX_SETTLING_S);
  if (!last.span || fix.capturedAtS - armedAtS < settlingS) return { ...last, armedAtS, span: newSpan };

  const span = fix.velocityMps
    ? {
        ...last.span,
        count: last.span.count + 1,
        measuredMps: add(last.span.measuredMps, fix.velocityMps),
        reckonedMps: add(last.span.reckonedMps, reckoned.velocityMps),
      }
    : last.span;
  const { maxSpeedMps } = config.craft;
  const noiseM = span.count > 0 ? 0 : Math.SQRT2 * (config.position?.noiseM ?? 0);
  const spanS = fix.capturedAtS - span.from.capturedAtS;
  if (spanS < Math.max(MIN_SPAN_S, noiseM / (SPAN_NOISE_SHARE * maxSpeedMps))) return { ...last, span };

  const moments = addSpan(last.moments, span, fix, reckoned);
  return {
    armedAtS,
    span: newSpan,
    moments,
    course: solve(moments, Math.max(spanS, ERROR_LASTS_S), MIN_SPREAD_SHARE * maxSpeedMps),
    turnRatio: moments.gyroTurns > MIN_GYRO_TURNS_RAD2 ? moments.bothTurns / moments.gyroTurns : null,
  };
}

function addSpan(last: Moments, span: Span, to: MapFix, reckoned: Reckoned): Moments {
  const spanS = to.capturedAtS - span.from.capturedAtS;
  const meanOf = (sumMps: Vec2, fromM: Vec2, toM: Vec2) =>
    span.count > 0 ? scale(sumMps, 1 / span.count) : scale(subtract(toM, fromM), 1 / spanS);
  const r = subtract(
    meanOf(span.reckonedMps, span.reckoned.displacementM, reckoned.displacementM),
    last.reckonedMps,
  );
  const m = subtract(meanOf(span.measuredMps, span.from.positionM, to.positionM), last.measuredMps);

  const kept = Math.exp(-spanS / Math.max(MEMORY_S, MEMORY_SPANS * spanS));
  const weightS = kept * last.weightS + spanS;
  const share = spanS / weightS;
  const productS = spanS * (1 - share);
  const hasHeading = to.headingRad !== null && span.from.headingRad !== null;
  const gyroRad = hasHeading ? wrapAngle(reckoned.headingRad - span.reckoned.headingRad) : 0;
  const sourceRad = hasHeading ? wrapAngle(to.headingRad - span.from.headingRad) : 0;
  return {
    weightS,
    reckonedMps: add(last.reckonedMps, scale(r, share)),
    measuredMps: add(last.measuredMps, scale(m, share)),
    rr: kept * last.rr + productS * dot(r, r),
    mm: kept * last.mm + productS * dot(m, m),
    direct: add(scale(last.direct, kept), scale({ x: dot(r, m), y: cross(r, m) }, productS)),
    mirrored: add(
      scale(last.mirrored, kept),
      scale({ x: r.x * m.x - r.y * m.y, y: r.x * m.y + r.y * m.x }, productS),
    ),
    gyroTurns: kept * last.gyroTurns + gyroRad * gyroRad,
    bothTurns: kept * last.bothTurns + gyroRad * sourceRad,
  };
}

function solve(moments: Moments, pointS: number, minSpreadMps: number): Course | null {
  const { weightS, rr, mm, direct, mirrored } = moments;
  // Two points always fit, so they show nothing of the error.
  const spare = weightS / pointS - 1;
  if (weightS < MIN_WEIGHT_S || spare < 1 || rr < weightS * minSpreadMps ** 2) return null;
  const residual = Math.max(mm - dot(direct, direct) / rr, 0);
  const mirroredResidual = mm - dot(mirrored, mirrored) / rr;
  const turnRad = angleOf(direct);
  const size = length(direct) / rr;
  return {
    turnRad,
    scale: size,
    // The residual is shared between two axes.
    deviation: Math.sqrt(residual / (2 * rr * spare)),
    driftMps: subtract(moments.measuredMps, scale(rotate(moments.reckonedMps, turnRad), size)),
    isMirrored:
      residual > MIRROR_UNEXPLAINED_SHARE * mm && mirroredResidual < MIRROR_RESIDUAL_SHARE * residual,
  };
}
