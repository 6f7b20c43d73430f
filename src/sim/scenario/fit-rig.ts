import { dirname, resolve } from 'node:path';
import { setKeys, type TomlValue } from '../../config/edit.js';
import { parseRig } from '../../config/rig.js';
import { isTable } from '../../config/toml-document.js';
import type { LatLon } from '../../control/math/geo.js';
import { toDeg } from '../../control/math/scalar.js';
import { messageOf, UserError } from '../../errors.js';
import type { Rig } from '../../runtime/types.js';
import { withRadio } from './fit-radio.js';
import type { Scenario } from './load.js';
import { whyUnsuited } from './suits.js';

/** Dotted keys for a table's values. `false` in place of a section removes it. */
function flatten(value: unknown, path: readonly string[]): [string, TomlValue | null][] {
  if (value === false && path.length === 1) return [[path.join('.'), null]];
  if (!isTable(value) || Object.keys(value).length === 0) return [[path.join('.'), value as TomlValue]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...path, key]));
}

// These describe a whole device or shape, so the rig's own keys must not be mixed in with the scenario's.
const REPLACED_WHOLE = ['home', 'position', 'path'];

// A rig has one route and one polygon, so the scenario's takes the place of the rig's, however either is given.
const RIVAL_KEYS = [
  ['mission.file', 'mission.waypoints_m'],
  ['fence.file', 'fence.corners_m', 'fence.corners_deg'],
];

/**
 * The rig with whatever the scenario needs added, such as a position source.
 * Its map then counts from `origin`, if that is given: the place on Earth where the user's own waypoints are.
 * The change is made in its text, since that is what a log stores.
 */
export function fitRig(rig: Rig, scenario: Scenario, origin: LatLon | null): Rig {
  const fitted = withScenarioKeys(rig, scenario, origin);
  const why = whyUnsuited(fitted.control, scenario.file);
  if (why) throw new UserError(`The scenario "${scenario.name}" does not suit the rig "${rig.name}": ${why}`);
  return fitted;
}

function withScenarioKeys(rig: Rig, { file, source }: Scenario, origin: LatLon | null): Rig {
  if (Object.keys(file.rig).length === 0 && !origin) return rig;
  try {
    const keys = Object.fromEntries(
      Object.entries(file.rig).flatMap(([key, value]) => flatten(value, [key])),
    );
    for (const key of ['path.file', 'mission.file', 'fence.file']) {
      const name = keys[key];
      if (typeof name === 'string') keys[key] = resolve(dirname(source), name);
    }
    const replaced = [
      ...REPLACED_WHOLE.filter((section) => section in file.rig),
      ...RIVAL_KEYS.filter((rivals) => rivals.some((key) => key in keys)).flat(),
    ];
    const cleared = setKeys(rig.text, Object.fromEntries(replaced.map((key) => [key, null])));
    let text = setKeys(cleared, withRadio(rig, keys));
    if (origin) {
      const place = { lat_deg: toDeg(origin.latRad), lon_deg: toDeg(origin.lonRad) };
      text = setKeys(text, { 'position.origin': place });
    }
    return parseRig(text, rig.path, { driverTypes: 'any' });
  } catch (error) {
    // The lines are those of the edited text, which the user has never seen.
    const problems = messageOf(error).replace(/^.*?:\d+: /gm, '  ');
    throw new UserError(`${source}: its [rig] section does not suit the rig "${rig.name}":\n${problems}`);
  }
}
