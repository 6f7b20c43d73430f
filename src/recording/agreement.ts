import type { Command } from '../control/outputs.js';

// Processors and Node versions may round a sine or an exponential differently in its last bit.

/**
 * In throttle or radians, so about a ten-thousandth of a microsecond of pulse. It is also the share by which a large
 * number may differ. Rounding gathers far less than this between two checkpoints.
 */
const TOLERANCE = 1e-7;

const COMMAND_FIELDS = ['armed', 'left', 'right', 'panRad', 'tiltRad', 'lock'] as const;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** Whether two pieces of plain data differ by no more than rounding. */
export function agree(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a === 'number' && typeof b === 'number')
    return Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.min(Math.abs(a), Math.abs(b)));
  if (!isObject(a) || !isObject(b)) return false;
  return (
    Object.keys(a).every((key) => agree(a[key], b[key])) &&
    Object.keys(b).every((key) => key in a || b[key] === undefined)
  );
}

export const differingFields = (a: Command, b: Command): (keyof Command)[] =>
  COMMAND_FIELDS.filter((field) => !agree(a[field], b[field]));
