import type { SimClock } from '../clock.js';
import type { Random } from '../random.js';
import type { SensorFlaws } from './flaws.js';
import type { Lies } from './lies.js';
import type { SensorTruth } from './truth.js';

/** What every simulated sensor is made from. */
export interface SimSensorParts {
  readonly clock: SimClock;
  readonly random: Random;
  readonly truth: SensorTruth;
  readonly flaws: SensorFlaws;
  readonly lies: Lies;
}

/** Calls back once a period, from a random point in the first. Returns the way to stop. */
export function everyWithRandomPhase(
  { clock, random }: SimSensorParts,
  periodS: number,
  callback: () => void,
): () => void {
  let running = true;
  const tick = (): void => {
    if (!running) return;
    cancel = clock.after(periodS, tick);
    callback();
  };
  let cancel = clock.after(random.between(0, periodS), tick);
  return () => {
    running = false;
    cancel();
  };
}

export const wordsLE = (...words: number[]): number[] =>
  words.flatMap((word) => [word & 0xff, (word >> 8) & 0xff]);
export const byteSum = (bytes: readonly number[]): number => bytes.reduce((sum, byte) => sum + byte, 0);
export const randomBytes = (random: Random, count: number): number[] =>
  Array.from({ length: count }, () => Math.floor(random.between(0, 256)));
