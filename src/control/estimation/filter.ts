import type { ControlConfig } from '../config.js';
import { clamp } from '../math/scalar.js';
import { subtract, ZERO, type Vec2, type Vec3 } from '../math/vector.js';
import { derivedGainsOf, GLIDE_S } from '../model/derived-gains.js';
import type { Pair } from '../model/thrust-curve.js';
import { addVariance, couple, draftOf, restart, type Belief, type Draft } from './kalman.js';

// The craft has no speed sensor. Its velocity comes from a model of thrust and drag, which the camera and the
// position source correct. Vectors are in the gyro's axes, which stay put as the hull turns; only the position is
// in the map's, which are the position source's. A vector takes two places, x and then y.
export const POSITION = 0;
/** Through the water. */
export const VELOCITY = 2;
export const CURRENT = 4;
/** How many times the rig file's thrust per mass, and drag per mass, the craft really has. */
export const THRUST_SCALE = 6;
export const DRAG_SCALE = 7;
/** The turn from the gyro's axes to the map's. */
export const MAP_TURN = 8;
/** From the craft to the marker. */
export const MARKER_OFFSET = 9;
/** Over the ground. */
export const MARKER_VELOCITY = 11;
const SIZE = 13;

/** What has happened since the covariance was last brought up to date. Doing that each tick would be wasteful. */
interface Pending {
  readonly forS: number;
  /** The changes of velocity that the rig file's thrust and drag would have made. */
  readonly thrustMps: Vec2;
  readonly dragMps: Vec2;
  /** The variance that the velocity has gained. */
  readonly varianceM2ps2: number;
}

export interface Filter extends Belief {
  readonly pending: Pending;
}

const NOTHING_PENDING: Pending = {
  forS: 0,
  thrustMps: { x: 0, y: 0 },
  dragMps: { x: 0, y: 0 },
  varianceM2ps2: 0,
};

// The noise values below were chosen in simulation. Those that are speeds are shares of the top speed.
const SCALE_DEVIATION = 0.2;
const SCALE_DRIFT_PER_ROOT_S = 0.002;
const MIN_SCALE = 0.4;
const MAX_SCALE = 2.5;
const CURRENT_DEVIATION = 0.1;
const CURRENT_DRIFT_PER_ROOT_S = 0.003;
const BUFFETING_PER_ROOT_S = 0.01;
/** The part of the thrust that no scale explains: a wrong curve, dead band or lag. */
const THRUST_NOISE_ROOT_S = 0.04;
const GYRO_DRIFT_RAD_PER_ROOT_S = 0.002;
// The accelerometer takes any error of tilt for motion, so it is believed only for a jolt that thrust cannot give.
const JOLT_MPS2 = 4;

export const valueOf = (belief: Belief, index: number): number => belief.mean[index] ?? 0;
export const vectorOf = ({ mean }: Belief, index: number): Vec2 => ({
  x: mean[index] ?? 0,
  y: mean[index + 1] ?? 0,
});

export function restartVector(draft: Draft, index: number, value: Vec2, deviation: number): void {
  restart(draft, index, value.x, deviation);
  restart(draft, index + 1, value.y, deviation);
}

function addVectorVariance(draft: Draft, index: number, variance: number): void {
  addVariance(draft, index, variance);
  addVariance(draft, index + 1, variance);
}

/** A current carries a hull only as far as the water grips it. */
const currentScaleMps = (config: ControlConfig): number =>
  config.craft.maxSpeedMps / (1 + derivedGainsOf(config).slideS ** 2);

export function initialFilter(config: ControlConfig): Filter {
  const zeros = (length: number) => Array.from({ length }, () => 0);
  const draft = { mean: zeros(SIZE), covariance: zeros(SIZE * SIZE) };
  addVectorVariance(draft, VELOCITY, (0.05 * config.craft.maxSpeedMps) ** 2);
  addVectorVariance(draft, CURRENT, (CURRENT_DEVIATION * currentScaleMps(config)) ** 2);
  forgetScales(draft);
  return finish(draft);
}

export function forgetScales(draft: Draft): void {
  restart(draft, THRUST_SCALE, 1, SCALE_DEVIATION);
  restart(draft, DRAG_SCALE, 1, SCALE_DEVIATION);
}

/** With no drag the model would have a craft gliding on for minutes after somebody had caught it and set it down. */
export function assumeAtRest(config: ControlConfig, draft: Draft): void {
  if (derivedGainsOf(config).slideS < GLIDE_S) return;
  const deviationMps = 0.05 * config.craft.maxSpeedMps;
  const relativeMps = subtract(vectorOf(draft, MARKER_VELOCITY), vectorOf(draft, VELOCITY));
  restartVector(draft, MARKER_VELOCITY, relativeMps, deviationMps);
  restartVector(draft, VELOCITY, ZERO, deviationMps);
}

export interface FilterInput {
  readonly thrustN: Pair;
  /** A unit vector along the bow. */
  readonly forward: Vec2;
  readonly measuredMps2: Vec3 | null;
  readonly struck: boolean;
}

/** Moves the estimate on by one tick. */
export function predict(config: ControlConfig, filter: Filter, input: FilterInput, dtS: number): Filter {
  const { massKg, surgeDrag, swayDrag, maxSpeedMps } = config.craft;
  const { forward, thrustN, measuredMps2 } = input;
  const velocity = vectorOf(filter, VELOCITY);
  const dragScale = valueOf(filter, DRAG_SCALE);
  const surgeMps = velocity.x * forward.x + velocity.y * forward.y;
  const swayMps = velocity.y * forward.x - velocity.x * forward.y;

  // In this form drag can only ever slow the craft, however long the tick.
  const surgeLoss = ((surgeDrag.linear + surgeDrag.quadratic * Math.abs(surgeMps)) * dtS) / massKg;
  const swayLoss = ((swayDrag.linear + swayDrag.quadratic * Math.abs(swayMps)) * dtS) / massKg;
  const surgeDragMps = (-surgeMps * surgeLoss) / (1 + dragScale * surgeLoss);
  const swayDragMps = (-swayMps * swayLoss) / (1 + dragScale * swayLoss);
  const thrustMps = ((thrustN.left + thrustN.right) * dtS) / massKg;
  let aheadMps = valueOf(filter, THRUST_SCALE) * thrustMps + dragScale * surgeDragMps;
  let leftMps = dragScale * swayDragMps;

  const effortMps2 = (Math.abs(thrustN.left) + Math.abs(thrustN.right)) / massKg;
  let varianceM2ps2 =
    ((BUFFETING_PER_ROOT_S * maxSpeedMps) ** 2 + (THRUST_NOISE_ROOT_S * effortMps2) ** 2) * dtS;
  if (measuredMps2 && measuredMps2.x ** 2 + measuredMps2.y ** 2 > (JOLT_MPS2 + effortMps2) ** 2) {
    aheadMps = measuredMps2.x * dtS;
    leftMps = measuredMps2.y * dtS;
    varianceM2ps2 += aheadMps ** 2 + leftMps ** 2;
  }
  if (input.struck) varianceM2ps2 += (0.5 * maxSpeedMps) ** 2;

  const mean = filter.mean.slice();
  const move = (index: number, x: number, y: number) => {
    mean[index] = (mean[index] ?? 0) + x;
    mean[index + 1] = (mean[index + 1] ?? 0) + y;
  };
  const movedX = (velocity.x + valueOf(filter, CURRENT)) * dtS;
  const movedY = (velocity.y + valueOf(filter, CURRENT + 1)) * dtS;
  const cos = Math.cos(valueOf(filter, MAP_TURN));
  const sin = Math.sin(valueOf(filter, MAP_TURN));
  const marker = vectorOf(filter, MARKER_VELOCITY);
  move(POSITION, movedX * cos - movedY * sin, movedX * sin + movedY * cos);
  move(MARKER_OFFSET, marker.x * dtS - movedX, marker.y * dtS - movedY);
  move(VELOCITY, aheadMps * forward.x - leftMps * forward.y, aheadMps * forward.y + leftMps * forward.x);

  const before = filter.pending;
  const pending = {
    forS: before.forS + dtS,
    thrustMps: {
      x: before.thrustMps.x + thrustMps * forward.x,
      y: before.thrustMps.y + thrustMps * forward.y,
    },
    dragMps: {
      x: before.dragMps.x + surgeDragMps * forward.x - swayDragMps * forward.y,
      y: before.dragMps.y + surgeDragMps * forward.y + swayDragMps * forward.x,
    },
    varianceM2ps2: before.varianceM2ps2 + varianceM2ps2,
  };
  return { mean, covariance: filter.covariance, pending };
}

export interface Drift {
  /** The variance that the marker's velocity gains each second. */
  readonly markerM2ps3: number;
  readonly mapIsKnown: boolean;
}

/** A draft with its covariance brought up to date, ready for measurements. */
export function catchUp(config: ControlConfig, filter: Filter, forward: Vec2, drift: Drift): Draft {
  const draft = draftOf(filter);
  const { forS, thrustMps, dragMps, varianceM2ps2 } = filter.pending;
  const velocity = vectorOf(filter, VELOCITY);
  // Without a map nothing measures the position, so its uncertainty is of no use.
  if (drift.mapIsKnown) spreadToPosition(draft, forS);
  for (let axis = 0; axis < 2; axis++) {
    couple(draft, MARKER_OFFSET + axis, MARKER_VELOCITY + axis, forS);
    couple(draft, MARKER_OFFSET + axis, VELOCITY + axis, -forS);
    couple(draft, MARKER_OFFSET + axis, CURRENT + axis, -forS);
  }

  const { massKg, surgeDrag, swayDrag } = config.craft;
  const lossOf = (slopeNsPerM: number) =>
    1 - Math.exp((-valueOf(filter, DRAG_SCALE) * slopeNsPerM * forS) / massKg);
  const { x, y } = forward;
  const surgeLoss = lossOf(
    surgeDrag.linear + 2 * surgeDrag.quadratic * Math.abs(velocity.x * x + velocity.y * y),
  );
  const swayLoss = lossOf(
    swayDrag.linear + 2 * swayDrag.quadratic * Math.abs(velocity.y * x - velocity.x * y),
  );
  couple(draft, VELOCITY, VELOCITY, -surgeLoss * x * x - swayLoss * y * y);
  couple(draft, VELOCITY, VELOCITY + 1, (swayLoss - surgeLoss) * x * y);
  couple(draft, VELOCITY + 1, VELOCITY + 1, -surgeLoss * y * y - swayLoss * x * x);
  couple(draft, VELOCITY + 1, VELOCITY, (swayLoss - surgeLoss) * x * y);
  couple(draft, VELOCITY, THRUST_SCALE, thrustMps.x);
  couple(draft, VELOCITY + 1, THRUST_SCALE, thrustMps.y);
  couple(draft, VELOCITY, DRAG_SCALE, dragMps.x);
  couple(draft, VELOCITY + 1, DRAG_SCALE, dragMps.y);

  addVectorVariance(draft, VELOCITY, varianceM2ps2);
  addVectorVariance(draft, CURRENT, (CURRENT_DRIFT_PER_ROOT_S * currentScaleMps(config)) ** 2 * forS);
  addVectorVariance(draft, MARKER_VELOCITY, drift.markerM2ps3 * forS);
  addVariance(draft, THRUST_SCALE, SCALE_DRIFT_PER_ROOT_S ** 2 * forS);
  addVariance(draft, DRAG_SCALE, SCALE_DRIFT_PER_ROOT_S ** 2 * forS);
  return draft;
}

function spreadToPosition(draft: Draft, forS: number): void {
  const cosS = Math.cos(valueOf(draft, MAP_TURN)) * forS;
  const sinS = Math.sin(valueOf(draft, MAP_TURN)) * forS;
  for (const index of [VELOCITY, CURRENT]) {
    const { x, y } = vectorOf(draft, index);
    couple(draft, POSITION, index, cosS);
    couple(draft, POSITION, index + 1, -sinS);
    couple(draft, POSITION + 1, index, sinS);
    couple(draft, POSITION + 1, index + 1, cosS);
    couple(draft, POSITION, MAP_TURN, -x * sinS - y * cosS);
    couple(draft, POSITION + 1, MAP_TURN, x * cosS - y * sinS);
  }
  addVariance(draft, MAP_TURN, GYRO_DRIFT_RAD_PER_ROOT_S ** 2 * forS);
}

/** Ends a draft. A craft that is held fast would otherwise learn that its thrusters do nothing. */
export function finish(draft: Draft): Filter {
  const { mean, covariance } = draft;
  mean[THRUST_SCALE] = clamp(valueOf(draft, THRUST_SCALE), MIN_SCALE, MAX_SCALE);
  mean[DRAG_SCALE] = clamp(valueOf(draft, DRAG_SCALE), MIN_SCALE, MAX_SCALE);
  return { mean, covariance, pending: NOTHING_PENDING };
}
