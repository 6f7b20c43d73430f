import { clamp } from '../../control/math/scalar.js';
import { Random } from '../random.js';
import { HEADROOM } from './panorama.js';

// A guess at a small sensor in daylight, in levels.
const DEVIATION = 2;
const STARTS = 1 << 15;
const MAX_ROW_PX = 4096;

let noise: Uint8Array | undefined;

/** A long run of sensor noise, raised by `HEADROOM`. Each row of a picture takes a stretch from a random start. */
export function sensorNoise(): Uint8Array {
  const random = new Random(2);
  const level = () => HEADROOM + clamp(Math.round(random.normal(DEVIATION)), -HEADROOM, HEADROOM);
  return (noise ??= Uint8Array.from({ length: STARTS + MAX_ROW_PX }, level));
}

export const noiseStart = (random: Random): number => Math.floor(random.next() * STARTS);
