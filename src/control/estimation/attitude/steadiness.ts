import { toRad } from '../../math/scalar.js';
import { mean, rms } from '../../math/statistics.js';
import type { Vec3 } from '../../math/vector.js';

export type Axis = keyof Vec3;

/** A quarter of a second of samples, in the sensor's axes. */
export interface SampleBlock {
  readonly gyroRadps: Vec3;
  /** How fast the accelerometer saw the sensor tilt since the block before. */
  readonly tiltingRadps: Vec3;
  /** What the gyro read over that same time, less the tilting. */
  readonly unexplainedRadps: Vec3;
}

/** What one axis of the gyro would read if the sensor were not turning. */
export interface Reading {
  readonly radps: number;
  readonly errorRadps: number;
  /** How many blocks it rests on. Readings overlap, so each is worth one part in this many. */
  readonly blocks: number;
}

const REST_BLOCKS = 4;
// Rocking cancels out of a mean, and more fully out of a long one: `leak` is the share of it that may be left.
const ROCKING_WINDOWS = [
  { blocks: 6, leak: 1 },
  { blocks: 16, leak: 0.3 },
  { blocks: 32, leak: 0.1 },
];
export const BLOCKS_KEPT = 32;
// About the noise of a hobby gyro over one block.
const MIN_ERROR_RADPS = toRad(0.02);

/** Weighted toward the middle, so that it matters little where in a wave the values begin and end. */
function taperedMean(values: readonly number[]): number {
  let sum = 0;
  let weights = 0;
  values.forEach((value, i) => {
    const weight = ((i + 1) * (values.length - i)) ** 2;
    sum += weight * value;
    weights += weight;
  });
  return sum / weights;
}

function atRest(blocks: readonly SampleBlock[], axis: Axis): Reading {
  const rates = blocks.map((block) => block.gyroRadps[axis]);
  const radps = mean(rates);
  const tiltingRadps = Math.abs(mean(blocks.map((block) => block.tiltingRadps[axis])));
  // A wave of a few blocks' length scatters the rates, but a slow one only slopes them, and hides far more.
  const slopeRadps = Math.abs(mean(rates.slice(0, 2)) - mean(rates.slice(-2)));
  return {
    radps,
    errorRadps: MIN_ERROR_RADPS + rms(rates, radps) + slopeRadps + tiltingRadps,
    blocks: blocks.length,
  };
}

function whileRocking(blocks: readonly SampleBlock[], axis: Axis, leak: number): Reading {
  const rates = blocks.map((block) => block.unexplainedRadps[axis]);
  const radps = taperedMean(rates);
  const count = Math.round(0.75 * rates.length);
  const trendRadps = Math.abs(taperedMean(rates.slice(0, count)) - taperedMean(rates.slice(-count)));
  const errorRadps = MIN_ERROR_RADPS + leak * rms(rates, radps) + 2 * trendRadps;
  return { radps, errorRadps, blocks: blocks.length };
}

/** The surest reading that the latest blocks allow; null if there are too few. */
export function steadiestReading(blocks: readonly SampleBlock[], axis: Axis): Reading | null {
  if (blocks.length < REST_BLOCKS) return null;
  let best = atRest(blocks.slice(-REST_BLOCKS), axis);
  for (const window of ROCKING_WINDOWS) {
    if (blocks.length < window.blocks || best.errorRadps < 4 * MIN_ERROR_RADPS) break;
    const reading = whileRocking(blocks.slice(-window.blocks), axis, window.leak);
    if (reading.errorRadps < best.errorRadps) best = reading;
  }
  return best;
}

// A few times that noise. No hull that is free to swing stays so steady for all the blocks that are kept.
const RESTING_SCATTER_RADPS = toRad(0.05);

/** What the yaw axis reads, if it has been quite steady for a long while. */
export function restingYawRadps(blocks: readonly SampleBlock[]): number | null {
  if (blocks.length < BLOCKS_KEPT) return null;
  const rates = blocks.map(({ gyroRadps }) => gyroRadps.z);
  const radps = mean(rates);
  return rms(rates, radps) < RESTING_SCATTER_RADPS ? radps : null;
}
