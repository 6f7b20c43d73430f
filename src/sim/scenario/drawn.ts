import * as z from 'zod';
import type { Random } from '../random.js';

export const between = (min: number, max: number) => z.number().min(min).max(max);

/** A number, or [least, most] for one that the seed picks. */
export const drawn = (min: number, max: number) =>
  z.union([between(min, max), z.tuple([between(min, max), between(min, max)])], {
    error:
      `must be a number from ${min} to ${max}, or a range as [lowest, highest], from ` +
      'which each run picks a random value.',
  });

export const draw = (value: number | readonly [number, number], random: Random): number =>
  typeof value === 'number' ? value : random.between(...value);
