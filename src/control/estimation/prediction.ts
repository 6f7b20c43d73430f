import type { ControlConfig } from '../config.js';
import { toRad } from '../math/scalar.js';
import { length, type Vec2, type Vec3 } from '../math/vector.js';
import type { Pair } from '../model/thrust-curve.js';
import {
  addVectorVariance,
  CURRENT,
  currentScaleMps,
  DRAG_SCALE,
  MAP_TURN,
  MARKER_OFFSET,
  MARKER_VELOCITY,
  POSITION,
  PUSH,
  pushScaleMps2,
  START_LOSS,
  THRUST_SCALE,
  valueOf,
  vectorOf,
  VELOCITY,
  YAW_BIAS,
  type Filter,
} from './filter.js';
import { addVariance, couple, draftOf, type Draft } from './kalman.js';

// How the filter's states move between measurements, and how much less sure of them it grows.

// All chosen in simulation. Speeds are shares of the top speed, and pushes of the full acceleration.
const SCALE_DRIFT_PER_ROOT_S = 0.002;
const CURRENT_DRIFT_PER_ROOT_S = 0.003;
const BUFFETING_PER_ROOT_S = 0.01;
const PUSH_DRIFT_PER_ROOT_S = 0.0005;
/** A wind's force changes with each gust and each turn of the hull, by this share of itself. */
const GUSTS_PER_ROOT_S = 0.1;
/** The part of the thrust that no scale explains: a wrong curve, dead band or lag. */
const THRUST_NOISE_ROOT_S = 0.04;
const GYRO_DRIFT_RAD_PER_ROOT_S = 0.002;
/** A cheap gyro reads each turn a few percent wrong. */
const TURN_NOISE_ROOT_S = 0.04;
/** Half a degree a second, in the minutes that a chip takes to warm up. */
const BIAS_DRIFT_RADPS_PER_ROOT_S = toRad(0.03);
/** Of `position.noise_m`. */
const GPS_WANDER_PER_ROOT_S = 0.5;
// The accelerometer takes any error of tilt for motion, so it is believed only for a jolt that thrust cannot give.
const JOLT_MPS2 = 4;

export interface FilterInput {
  readonly thrustN: Pair;
  readonly startingN: number;
  /** A unit vector along the bow. */
  readonly forward: Vec2;
  readonly measuredMps2: Vec3 | null;
  readonly shakingMps2: number;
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
  const startingMps = (input.startingN * dtS) / massKg;
  const thrustMps =
    ((thrustN.left + thrustN.right) * dtS) / massKg - valueOf(filter, START_LOSS) * startingMps;
  let aheadMps = valueOf(filter, THRUST_SCALE) * thrustMps + dragScale * surgeDragMps;
  let leftMps = dragScale * swayDragMps;

  const effortMps2 = (Math.abs(thrustN.left) + Math.abs(thrustN.right)) / massKg;
  let varianceM2ps2 =
    ((BUFFETING_PER_ROOT_S * maxSpeedMps) ** 2 + (THRUST_NOISE_ROOT_S * effortMps2) ** 2) * dtS;
  if (
    measuredMps2 &&
    measuredMps2.x ** 2 + measuredMps2.y ** 2 > (JOLT_MPS2 + effortMps2 + input.shakingMps2) ** 2
  ) {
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
  move(VELOCITY, valueOf(filter, PUSH) * dtS, valueOf(filter, PUSH + 1) * dtS);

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
    startingMps: {
      x: before.startingMps.x + startingMps * forward.x,
      y: before.startingMps.y + startingMps * forward.y,
    },
    varianceM2ps2: before.varianceM2ps2 + varianceM2ps2,
  };
  return { mean, covariance: filter.covariance, pending };
}

export interface Drift {
  /** The variance that the marker's velocity gains each second. */
  readonly markerM2ps3: number;
  readonly mapIsKnown: boolean;
  readonly ownsYawBias: boolean;
  readonly yawRateRadps: number;
}

/** A draft with its covariance brought up to date, ready for measurements. */
export function catchUp(config: ControlConfig, filter: Filter, forward: Vec2, drift: Drift): Draft {
  const draft = draftOf(filter);
  const { forS, thrustMps, dragMps, startingMps, varianceM2ps2 } = filter.pending;
  const velocity = vectorOf(filter, VELOCITY);
  // Without a map nothing measures the position, so its uncertainty is of no use.
  if (drift.mapIsKnown) spreadToMap(config, draft, drift.yawRateRadps, forS);
  for (let axis = 0; axis < 2; axis++) {
    couple(draft, MARKER_OFFSET + axis, MARKER_VELOCITY + axis, forS);
    couple(draft, MARKER_OFFSET + axis, VELOCITY + axis, -forS);
    couple(draft, MARKER_OFFSET + axis, CURRENT + axis, -forS);
  }
  // The estimated bias is already out of the gyro's readings. Its error turns the gyro's axes under the marker.
  if (drift.ownsYawBias) {
    const offsetM = vectorOf(filter, MARKER_OFFSET);
    couple(draft, MARKER_OFFSET, YAW_BIAS, -offsetM.y * forS);
    couple(draft, MARKER_OFFSET + 1, YAW_BIAS, offsetM.x * forS);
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
  couple(draft, VELOCITY, START_LOSS, -valueOf(filter, THRUST_SCALE) * startingMps.x);
  couple(draft, VELOCITY + 1, START_LOSS, -valueOf(filter, THRUST_SCALE) * startingMps.y);
  couple(draft, VELOCITY, DRAG_SCALE, dragMps.x);
  couple(draft, VELOCITY + 1, DRAG_SCALE, dragMps.y);
  if (pushScaleMps2(config) > 0) spreadPush(config, draft, forS);

  addVectorVariance(draft, VELOCITY, varianceM2ps2);
  addVectorVariance(draft, CURRENT, (CURRENT_DRIFT_PER_ROOT_S * currentScaleMps(config)) ** 2 * forS);
  addVectorVariance(draft, MARKER_VELOCITY, drift.markerM2ps3 * forS);
  addVariance(draft, THRUST_SCALE, SCALE_DRIFT_PER_ROOT_S ** 2 * forS);
  addVariance(draft, DRAG_SCALE, SCALE_DRIFT_PER_ROOT_S ** 2 * forS);
  return draft;
}

function spreadPush(config: ControlConfig, draft: Draft, forS: number): void {
  couple(draft, VELOCITY, PUSH, forS);
  couple(draft, VELOCITY + 1, PUSH + 1, forS);
  const gustsMps2 = config.position ? GUSTS_PER_ROOT_S * length(vectorOf(draft, PUSH)) : 0;
  addVectorVariance(
    draft,
    PUSH,
    ((PUSH_DRIFT_PER_ROOT_S * pushScaleMps2(config)) ** 2 + gustsMps2 ** 2) * forS,
  );
}

function spreadToMap({ position }: ControlConfig, draft: Draft, yawRateRadps: number, forS: number): void {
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
  if (position?.kind === 'gps')
    addVectorVariance(draft, POSITION, (GPS_WANDER_PER_ROOT_S * position.noiseM) ** 2 * forS);
  couple(draft, MAP_TURN, YAW_BIAS, -forS);
  // Only a map is trusted to follow the bias as it drifts. A marker on a bend would pass for that.
  addVariance(draft, YAW_BIAS, BIAS_DRIFT_RADPS_PER_ROOT_S ** 2 * forS);
  addVariance(
    draft,
    MAP_TURN,
    (GYRO_DRIFT_RAD_PER_ROOT_S ** 2 + (TURN_NOISE_ROOT_S * yawRateRadps) ** 2) * forS,
  );
}
