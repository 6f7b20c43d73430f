import { basename } from 'node:path';
import { parseRigFile } from '../config/rig.js';
import { isTable } from '../config/toml-document.js';
import type { LogHeader } from '../recording/format.js';
import type { Rig } from '../runtime/types.js';
import type { WhatIf } from './messages.js';

/** A longer value, such as a list of waypoints, would only fill the page. */
const MAX_VALUE_LENGTH = 40;

function differences(key: string, recorded: unknown, wanted: unknown): string[] {
  if (isTable(recorded) && isTable(wanted)) {
    const names = new Set([...Object.keys(recorded), ...Object.keys(wanted)]);
    return [...names].flatMap((name) =>
      differences(key ? `${key}.${name}` : name, recorded[name], wanted[name]),
    );
  }
  if (isTable(recorded) || isTable(wanted)) return [`[${key}] is ${isTable(wanted) ? 'added' : 'left out'}`];
  const [was, is] = [recorded, wanted].map((value) =>
    value === undefined ? 'not set' : JSON.stringify(value),
  );
  if (was === is) return [];
  return [
    `${was}${is}`.length > 2 * MAX_VALUE_LENGTH ? `${key} is changed` : `${key} is ${is} (recorded: ${was})`,
  ];
}

function keysOf(text: string): object {
  // These two are worked out from the sections, and are no keys of the file.
  return { ...parseRigFile(text, 'rig', { driverTypes: 'any' }), hasThrusters: null, hasTurret: null };
}

export const whatIfOf = (header: LogHeader, rig: Rig): WhatIf => ({
  rig: rig.path === null ? rig.name : basename(rig.path),
  differences: differences('', keysOf(header.rigText), keysOf(rig.text)),
});
