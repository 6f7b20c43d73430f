import type { ControlConfig } from '../config.js';
import { clamp } from '../math/scalar.js';
import { limit, subtract, ZERO, type Vec2 } from '../math/vector.js';
import { derivedGainsOf, GLIDE_S } from '../model/derived-gains.js';
import { addVariance, restart, varianceOf, type Belief, type Draft } from './kalman.js';

// The craft has no speed sensor. Its velocity comes from a model of thrust and drag, which the camera and the
// position source correct. Vectors are in the gyro's axes, which stay put as the hull turns; only the position is
// in the map's, which are the position source's. A vector takes two places, x and then y.
/** As the position source sees it. A GPS's slow error cannot be told from motion, so it is part of this. */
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
/** The acceleration that a steady outside force gives: the wind, or a table's slope. */
export const PUSH = 13;
/** What the gyro reads with the hull not turning. */
export const YAW_BIAS = 15;
/** The share of its thrust that a motor fails to give while it starts. */
export const START_LOSS = 16;
/** The share by which the pan servo turns farther than it is told. */
export const PAN_ERROR = 17;
/** How much older a frame is than its time says. */
export const CAMERA_LAG = 18;
/** How far the compass reads to the left. Iron and errors of tilt make it change with the heading. */
export const COMPASS_ERROR = 19;
const SIZE = 20;

/** What has happened since the covariance was last brought up to date. Doing that each tick would be wasteful. */
export interface Pending {
  readonly forS: number;
  /** The changes of velocity that the rig file's thrust and drag would have made. */
  readonly thrustMps: Vec2;
  readonly dragMps: Vec2;
  /** The part of that thrust which was asked of a motor that was starting. */
  readonly startingMps: Vec2;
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
  startingMps: { x: 0, y: 0 },
  varianceM2ps2: 0,
};

// All chosen in simulation. Speeds are shares of the top speed, and pushes of the full acceleration.
const SCALE_DEVIATION = 0.2;
const MIN_SCALE = 0.4;
const MAX_SCALE = 2.5;
const SPEED_DEVIATION = 0.05;
const MAX_SPEED_DEVIATION = 0.5;
// A camera alone can hardly tell a current from a marker that moves, so it is given less room to blame one.
const CURRENT_DEVIATION = { mapped: 0.25, unmapped: 0.1 };
const PUSH_DEVIATION = 0.04;
const MAX_PUSH = 0.3;
const PAN_DEVIATION = 0.07;
const MAX_PAN_ERROR = 0.25;
const LAG_DEVIATION_S = 0.03;
const MAX_LAG_S = 0.15;
const START_LOSS_DEVIATION = 0.3;

export const valueOf = (belief: Belief, index: number): number => belief.mean[index] ?? 0;
export const vectorOf = ({ mean }: Belief, index: number): Vec2 => ({
  x: mean[index] ?? 0,
  y: mean[index + 1] ?? 0,
});

export function restartVector(draft: Draft, index: number, value: Vec2, deviation: number): void {
  restart(draft, index, value.x, deviation);
  restart(draft, index + 1, value.y, deviation);
}

export function addVectorVariance(draft: Draft, index: number, variance: number): void {
  addVariance(draft, index, variance);
  addVariance(draft, index + 1, variance);
}

/** A current carries a hull only as far as the water grips it. */
export const currentScaleMps = (config: ControlConfig): number =>
  config.craft.maxSpeedMps / (1 + derivedGainsOf(config).slideS ** 2);

/** With drag and only a camera, a steady push looks just like a marker that moves, and is left to look so. */
export function pushScaleMps2(config: ControlConfig): number {
  const { slideS, maxAccelMps2 } = derivedGainsOf(config);
  return config.position || slideS > GLIDE_S ? maxAccelMps2 : 0;
}

export function initialFilter(config: ControlConfig): Filter {
  const zeros = (length: number) => Array.from({ length }, () => 0);
  const draft = { mean: zeros(SIZE), covariance: zeros(SIZE * SIZE) };
  addVectorVariance(draft, VELOCITY, (SPEED_DEVIATION * config.craft.maxSpeedMps) ** 2);
  doubtCurrent(config, draft);
  restart(draft, START_LOSS, 0, START_LOSS_DEVIATION);
  restart(draft, PAN_ERROR, 0, PAN_DEVIATION);
  restart(draft, CAMERA_LAG, 0, LAG_DEVIATION_S);
  forgetPush(config, draft);
  forgetScales(draft);
  return finish(config, draft);
}

export function doubtCurrent(config: ControlConfig, draft: Draft): void {
  const share = CURRENT_DEVIATION[config.position ? 'mapped' : 'unmapped'];
  addVectorVariance(draft, CURRENT, (share * currentScaleMps(config)) ** 2);
}

export function forgetPush(config: ControlConfig, draft: Draft): void {
  restartVector(draft, PUSH, ZERO, PUSH_DEVIATION * pushScaleMps2(config));
}

export function forgetScales(draft: Draft): void {
  restart(draft, THRUST_SCALE, 1, SCALE_DEVIATION);
  restart(draft, DRAG_SCALE, 1, SCALE_DEVIATION);
}

/** With no drag the model would have a craft gliding on for minutes after somebody had caught it and set it down. */
export function assumeAtRest(config: ControlConfig, draft: Draft): void {
  if (derivedGainsOf(config).slideS < GLIDE_S) return;
  const deviationMps = SPEED_DEVIATION * config.craft.maxSpeedMps;
  const relativeMps = subtract(vectorOf(draft, MARKER_VELOCITY), vectorOf(draft, VELOCITY));
  restartVector(draft, MARKER_VELOCITY, relativeMps, deviationMps);
  restartVector(draft, VELOCITY, ZERO, deviationMps);
  forgetPush(config, draft);
}

/**
 * A puck that has glided blind could have any speed, were the table to slope. With so much doubt, one glimpse of a far
 * marker would be taken at its word, and the craft would brake from a speed that it does not have.
 */
export function limitVelocityDoubt(config: ControlConfig, draft: Draft): void {
  const deviationMps = MAX_SPEED_DEVIATION * config.craft.maxSpeedMps;
  if (derivedGainsOf(config).slideS > GLIDE_S && varianceOf(draft, [[VELOCITY, 1]]) > (2 * deviationMps) ** 2)
    restartVector(draft, VELOCITY, vectorOf(draft, VELOCITY), deviationMps);
}

/** Ends a draft, with each value kept to what is possible. A craft that is held fast would learn that it has no thrust. */
export function finish(config: ControlConfig, draft: Draft): Filter {
  const { mean, covariance } = draft;
  mean[THRUST_SCALE] = clamp(valueOf(draft, THRUST_SCALE), MIN_SCALE, MAX_SCALE);
  mean[DRAG_SCALE] = clamp(valueOf(draft, DRAG_SCALE), MIN_SCALE, MAX_SCALE);
  const pushMps2 = limit(vectorOf(draft, PUSH), MAX_PUSH * pushScaleMps2(config));
  mean[PUSH] = pushMps2.x;
  mean[PUSH + 1] = pushMps2.y;
  mean[PAN_ERROR] = clamp(valueOf(draft, PAN_ERROR), -MAX_PAN_ERROR, MAX_PAN_ERROR);
  mean[START_LOSS] = clamp(valueOf(draft, START_LOSS), 0, 1);
  mean[CAMERA_LAG] = clamp(valueOf(draft, CAMERA_LAG), -MAX_LAG_S, MAX_LAG_S);
  return { mean, covariance, pending: NOTHING_PENDING };
}
