import type { ControlConfig } from '../config.js';
import { wrapAngle } from '../math/scalar.js';
import type { Sighting } from '../sensing/samples.js';

// A sighting has two kinds of error. Pixels make one that is new in each frame, and so averages out. Changing light, a
// servo's backlash and the waves make one that lasts a while, and would pass for motion. Both are learnt as they come.

/** How unevenly a value runs, from the means of three spans of time in a row. */
interface Wobble {
  readonly sum: number;
  readonly means: readonly number[];
  /** How much the means bend, beyond what pixels and motion explain. A variance, which may be negative. */
  readonly excess: number;
}

export interface SightingNoise {
  /** Of one over the range, which is the blob's size in other units, and so the same at any distance. */
  readonly pixelsPerM: number;
  readonly span: { readonly fromS: number; readonly count: number };
  readonly spans: number;
  /** Of the logarithm of the size, and of the direction in the gyro's axes. */
  readonly size: Wobble;
  readonly direction: Wobble;
}

/** A sighting that is whole, and follows another. */
export interface CleanSighting {
  readonly capturedAtS: number;
  readonly sighting: Sighting;
  readonly last: Sighting;
  readonly directionRad: number;
}

/** Mostly the servo's dead band; a pixel is less. */
export const BEARING_NOISE_RAD = 0.008;
// A marker some 45 pixels wide at the standoff, measured to a pixel. The true value is learnt from there.
const NOISE_AT_STANDOFF = 0.02;
// The mean size of the difference of two normal values, in their deviations: 2 over the root of pi.
const MEAN_DIFFERENCE_DEVIATIONS = 1.13;
// The variance of a - 2b + c, in variances of each.
const BEND_VARIANCES = 6;

// The rest were chosen in simulation.
const MEAN_FRAMES = 60;
// One frame's noise counts as at most this many times the learnt noise, which stays above a share of the first.
const MAX_NOISE_STEP = 4;
const MIN_NOISE_SHARE = 0.4;
// Over so short a span, a craft or marker that accelerates bends either value by less than the next.
const SPAN_S = 0.15;
const MOTION_BEND = 0.01;
const MAX_BEND = 0.1;
const PIXEL_MARGIN = 2;
const MEAN_SPANS = { first: 8, last: 60 };
// An error that lasts for several frames counts for as much as this many times its variance, new in each.
const LASTING_FRAMES = 6;

const STEADY: Wobble = { sum: 0, means: [], excess: 0 };

export const firstSightingNoise = ({ follow }: ControlConfig): SightingNoise => ({
  pixelsPerM: NOISE_AT_STANDOFF / follow.standoffM,
  span: { fromS: 0, count: 0 },
  spans: MEAN_SPANS.first,
  size: STEADY,
  direction: STEADY,
});

export const wobbles = ({ size, direction }: SightingNoise): boolean =>
  Math.max(size.excess, direction.excess) > 0;

export const rangeNoiseM = ({ pixelsPerM, size }: SightingNoise, rangeM: number): number =>
  rangeM * Math.sqrt((pixelsPerM * rangeM) ** 2 + LASTING_FRAMES * Math.max(size.excess, 0));

export const bearingNoiseRad = ({ direction }: SightingNoise): number =>
  Math.sqrt(BEARING_NOISE_RAD ** 2 + LASTING_FRAMES * Math.max(direction.excess, 0));

export function learnNoise(config: ControlConfig, noise: SightingNoise, seen: CleanSighting): SightingNoise {
  const { capturedAtS, sighting } = seen;
  const pixelsPerM = learnPixels(config, noise.pixelsPerM, seen);
  const { span, size, direction } = noise;
  const logSize = -Math.log(sighting.rangeM);
  // Unwrapped, so that a mean never straddles the seam.
  const nearRad = span.count > 0 ? direction.sum / span.count : seen.directionRad;
  const directionRad = nearRad + wrapAngle(seen.directionRad - nearRad);
  const ageS = capturedAtS - span.fromS;
  if (ageS < SPAN_S) {
    return {
      pixelsPerM,
      span: { fromS: span.fromS, count: span.count + 1 },
      spans: noise.spans,
      size: withValue(size, logSize),
      direction: withValue(direction, directionRad),
    };
  }

  const spans = Math.min(noise.spans + 1, MEAN_SPANS.last);
  const count = ageS < 2 * SPAN_S ? span.count : 0;
  return {
    pixelsPerM,
    span: { fromS: capturedAtS, count: 1 },
    spans,
    size: endSpan(size, count, pixelsPerM * sighting.rangeM, spans, logSize),
    direction: endSpan(direction, count, BEARING_NOISE_RAD, spans, directionRad),
  };
}

const withValue = ({ sum, means, excess }: Wobble, value: number): Wobble => ({
  sum: sum + value,
  means,
  excess,
});

/** From one frame to the next the range hardly changes, so the difference is nearly all noise. */
function learnPixels(
  { follow }: ControlConfig,
  pixelsPerM: number,
  { sighting, last }: CleanSighting,
): number {
  const samplePerM = Math.min(
    Math.abs(1 / sighting.rangeM - 1 / last.rangeM) / MEAN_DIFFERENCE_DEVIATIONS,
    MAX_NOISE_STEP * pixelsPerM,
  );
  return Math.max(
    pixelsPerM + (samplePerM - pixelsPerM) / MEAN_FRAMES,
    (MIN_NOISE_SHARE * NOISE_AT_STANDOFF) / follow.standoffM,
  );
}

/** `count` is 0 for a span with a gap after it. `first` is the first value of the next span. */
function endSpan(
  { sum, means, excess }: Wobble,
  count: number,
  frameNoise: number,
  spans: number,
  first: number,
): Wobble {
  if (count === 0) return { sum: first, means: [], excess };
  const mean = sum / count;
  const next = { sum: first, means: [...means.slice(-1), mean], excess };
  const [older, old] = means;
  if (older === undefined || old === undefined) return next;
  const explained = (PIXEL_MARGIN * BEND_VARIANCES * frameNoise ** 2) / count + MOTION_BEND ** 2;
  const sample = Math.min((mean - 2 * old + older) ** 2 - explained, MAX_BEND ** 2);
  // A far marker is a few pixels wide, and says little of the light.
  const weight = Math.min(MAX_BEND ** 2 / (10 * explained), 1);
  return { sum: first, means: next.means, excess: excess + (weight * (sample - excess)) / spans };
}
