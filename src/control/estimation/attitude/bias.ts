import { toRad } from '../../math/scalar.js';
import {
  blend3,
  cross3,
  earthX,
  earthY,
  length3,
  scale3,
  subtract3,
  ZERO3,
  type Quaternion,
} from '../../math/space.js';
import type { Vec3 } from '../../math/vector.js';
import { BLOCKS_KEPT, steadiestReading, type Axis, type Reading, type SampleBlock } from './steadiness.js';

/** `running` bars learning from a steady reading. `disarmed` makes a long steady reading believed sooner. */
export type Motors = 'running' | 'disarmed';

/** One axis has a Kalman filter of its own, with a single state. */
interface AxisBias {
  readonly radps: number;
  readonly variance: number;
  /** How long readings have agreed with it, and the least error among them. */
  readonly supportS: number;
  readonly bestErrorRadps: number;
  /** A steady reading that disagrees: either the sensor is turning now, or it was when the bias was learnt. */
  readonly alternative: { readonly radps: number; readonly forS: number } | null;
}

export interface BiasState extends Readonly<Record<Axis, AxisBias>> {
  /** Since the motors last ran, oldest first. */
  readonly blocks: readonly SampleBlock[];
  readonly last: { readonly gyroRadps: Vec3; readonly up: Vec3 } | null;
  /** The earth's level axes as the sensor sees them, smoothed about as much as the levelling is. */
  readonly earthX: Vec3;
  readonly earthY: Vec3;
}

export type KnownBias = Pick<AxisBias, 'radps' | 'variance'>;

export interface BlockSums {
  readonly forS: number;
  readonly turnRad: Vec3;
  readonly pushMps: Vec3;
  readonly orientation: Quaternion;
  /** Null until the level has settled. */
  readonly levellingRadps: Vec3 | null;
  readonly motors: Motors | undefined;
}

// The MPU-6050's data sheet allows 20 degrees/s.
const MAX_BIAS_RADPS = toRad(23);
const MAX_ERROR_RADPS = toRad(1.5);
// About a level axis a rough value is better than none, since the levelling goes on to correct it.
const MAX_LEVEL_ERROR_RADPS = toRad(8);
// How far a bias wanders in a second, mostly with temperature. A guess.
const WANDER_RADPS = toRad(0.01);
const AGREES_WITHIN = 3;
// Levelling is a slow and noisy witness: it lags by seconds, and a quicker loop through it would ring.
const LEVELLING_LAG_S = 3;
const LEVELLING_NOISE_RADPS = toRad(0.25);
const MAX_LEVELLING_GAIN_PER_S = 0.08;

const UNKNOWN_AXIS: AxisBias = {
  radps: 0,
  variance: toRad(10) ** 2,
  supportS: 0,
  bestErrorRadps: MAX_ERROR_RADPS,
  alternative: null,
};

export const UNKNOWN_BIAS: BiasState = {
  x: UNKNOWN_AXIS,
  y: UNKNOWN_AXIS,
  z: UNKNOWN_AXIS,
  blocks: [],
  last: null,
  earthX: ZERO3,
  earthY: ZERO3,
};

export const biasOf = ({ x, y, z }: BiasState): Vec3 => ({ x: x.radps, y: y.radps, z: z.radps });

/** Replaces the yaw axis's bias with one that was found some other way. */
export function withYawBias(state: BiasState, { radps, variance }: KnownBias): BiasState {
  const { x, y, blocks, last } = state;
  return {
    x,
    y,
    z: withEstimate(UNKNOWN_AXIS, radps, variance),
    blocks,
    last,
    earthX: state.earthX,
    earthY: state.earthY,
  };
}

const withEstimate = (
  { supportS, bestErrorRadps, alternative }: AxisBias,
  radps: number,
  variance: number,
): AxisBias => ({ radps, variance, supportS, bestErrorRadps, alternative });

export function learnBias(state: BiasState, sums: BlockSums): BiasState {
  const { forS, motors, levellingRadps } = sums;
  const gyroRadps = scale3(sums.turnRad, 1 / forS);
  const up = scale3(sums.pushMps, 1 / Math.max(length3(sums.pushMps), 1e-9));
  const last = state.last ?? { gyroRadps, up };
  const tiltingRadps = scale3(cross3(up, last.up), 1 / forS);
  const block = {
    gyroRadps,
    tiltingRadps,
    unexplainedRadps: subtract3(blend3(last.gyroRadps, gyroRadps, 0.5), tiltingRadps),
  };
  const blocks = motors === 'running' ? [] : [...state.blocks.slice(1 - BLOCKS_KEPT), block];

  const share = forS / (LEVELLING_LAG_S + forS);
  const levelX = blend3(state.earthX, earthX(sums.orientation), share);
  const levelY = blend3(state.earthY, earthY(sums.orientation), share);

  function learn(axis: Axis): AxisBias {
    const aged = withEstimate(
      state[axis],
      state[axis].radps,
      state[axis].variance + WANDER_RADPS ** 2 * forS,
    );
    const reading = steadiestReading(blocks, axis);
    const maxErrorRadps = Math.abs(up[axis]) < 0.3 ? MAX_LEVEL_ERROR_RADPS : MAX_ERROR_RADPS;
    const steady = reading && reading.errorRadps < maxErrorRadps && Math.abs(reading.radps) < MAX_BIAS_RADPS;
    const bias = steady ? fromReading(aged, reading, forS, motors) : { ...aged, alternative: null };
    return levellingRadps ? fromLevelling(bias, levellingRadps, levelX[axis], levelY[axis], forS) : bias;
  }
  return {
    x: learn('x'),
    y: learn('y'),
    z: learn('z'),
    blocks,
    last: { gyroRadps, up },
    earthX: levelX,
    earthY: levelY,
  };
}

function fromReading(bias: AxisBias, reading: Reading, forS: number, motors: Motors | undefined): AxisBias {
  const { radps, errorRadps, blocks } = reading;
  const innovationRadps = radps - bias.radps;
  if (innovationRadps ** 2 < AGREES_WITHIN ** 2 * (bias.variance + errorRadps ** 2)) {
    // Readings share most of their blocks. But a first rough one counts in full, as there may be time for no other.
    const overlap = bias.supportS === 0 && errorRadps > MAX_ERROR_RADPS ? 1 : blocks;
    const gain = bias.variance / (bias.variance + overlap * errorRadps ** 2);
    return {
      radps: bias.radps + gain * innovationRadps,
      variance: bias.variance * (1 - gain),
      supportS: bias.supportS + forS,
      bestErrorRadps: Math.min(bias.bestErrorRadps, errorRadps),
      alternative: null,
    };
  }
  const same =
    bias.alternative !== null && Math.abs(radps - bias.alternative.radps) < AGREES_WITHIN * errorRadps;
  const alternative = same
    ? { radps: bias.alternative.radps, forS: bias.alternative.forS + forS }
    : { radps, forS: 0 };
  if (!overturns(bias, reading, alternative.forS, motors)) return { ...bias, alternative };
  return {
    radps,
    variance: errorRadps ** 2,
    supportS: alternative.forS,
    bestErrorRadps: errorRadps,
    alternative: null,
  };
}

/** Whether an alternative reading is more likely to be the true rest than the one that was learnt. */
function overturns(bias: AxisBias, reading: Reading, forS: number, motors: Motors | undefined): boolean {
  if (forS < 1 || reading.errorRadps > 3 * bias.bestErrorRadps) return false;
  const muchStiller = reading.errorRadps < bias.bestErrorRadps / 3;
  // Most gyros have a small bias, and a turn seldom happens to cancel a large one.
  const muchSmaller = Math.abs(bias.radps) > Math.max(4 * Math.abs(reading.radps), toRad(1.5));
  const patienceS = motors === 'disarmed' ? Math.min(3 + 3 * bias.supportS, 60) : 60 + 20 * bias.supportS;
  return muchStiller || muchSmaller || forS > patienceS;
}

/** A bias about a level axis tips the orientation, so the levelling that undoes it measures it, even under way. */
function fromLevelling(
  bias: AxisBias,
  levellingRadps: Vec3,
  alongX: number,
  alongY: number,
  forS: number,
): AxisBias {
  const innovationRadps = -(levellingRadps.x * alongX + levellingRadps.y * alongY);
  const gain = Math.min(bias.variance / LEVELLING_NOISE_RADPS ** 2, MAX_LEVELLING_GAIN_PER_S) * forS;
  const variance = bias.variance * (1 - gain * (alongX * alongX + alongY * alongY));
  return withEstimate(bias, bias.radps + gain * innovationRadps, variance);
}
