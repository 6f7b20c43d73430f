// The kinds of value that a rig file's keys take.
import * as z from 'zod';
import type { Vec3 } from '../../control/math/vector.js';

export const table = z.strictObject;
export const between = (min: number, max: number) => z.number().min(min).max(max);
export const upTo = (max: number) => z.number().positive().max(max);
export const whole = (min: number, max: number) => z.int().min(min).max(max);
export const text = z.string().trim().min(1).max(4096);
export const metres = between(-100_000, 100_000);
export const point = z.tuple([metres, metres]);
export const triple = (max: number) => z.tuple([between(-max, max), between(-max, max), between(-max, max)]);
export const vec3 = ([x, y, z]: readonly [number, number, number]): Vec3 => ({ x, y, z });
export const pin = whole(0, 69);
export const analogPin = z
  .string()
  .trim()
  .regex(/^a\d{1,2}$/i, 'must name an analog pin, as "A0".');
export const analogChannel = (pinName: string): number => Number(pinName.slice(1));
export const markerId = whole(0, 65535);

/** An optional key whose default follows from other keys. `fallback` says how, for the reference. */
export const derived = <Schema extends z.ZodType>(schema: Schema, fallback: string, description: string) =>
  schema.optional().meta({ fallback, description });
