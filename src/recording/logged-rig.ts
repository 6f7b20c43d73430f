import { isDeepStrictEqual } from 'node:util';
import { parseRig } from '../config/rig.js';
import type { ControlConfig } from '../control/config.js';
import type { Rig } from '../runtime/types.js';
import type { LogHeader } from './format.js';

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** What was `used`, except where `wanted` differs from what the logged text gives. */
function merge(fromText: unknown, used: unknown, wanted: unknown): unknown {
  if (isTable(fromText) && isTable(used) && isTable(wanted) && used.kind === fromText.kind) {
    // Key by key, so that a setting which is newer than the log gets its default.
    return Object.fromEntries(
      Object.keys(wanted).map((key) => [key, merge(fromText[key], used[key], wanted[key])]),
    );
  }
  return used !== undefined && isDeepStrictEqual(fromText, wanted) ? used : wanted;
}

/**
 * The rig that a log was made with, including what a scenario or a flag changed after its file was read.
 * With `whatIf`, each setting in which that rig differs from the logged file is taken from it.
 */
export function loggedRig(header: LogHeader, whatIf?: Rig): Rig {
  const logged = parseRig(header.rigText, undefined, { driverTypes: 'any' });
  const wanted = whatIf ?? { ...logged, name: header.rigName };
  return { ...wanted, control: merge(logged.control, header.control, wanted.control) as ControlConfig };
}
