// What the rules between keys share. Any value may be absent here, having failed a check of its own.
import type { RigFile } from './rig-schema.js';
import { type Problem, showValue, type ValidPart } from './toml.js';

export type File = ValidPart<RigFile>;
export type Problems = Generator<Problem>;

/** True only when both are known. */
export const atLeast = (value: number | undefined, limit: number | undefined) =>
  value !== undefined && limit !== undefined && value >= limit;
export const above = (value: number | undefined, limit: number | undefined) =>
  atLeast(value, limit) && value !== limit;
export const is = (value: unknown) => `is ${showValue(value)}, but`;
