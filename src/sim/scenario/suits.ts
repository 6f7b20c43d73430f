// Which scenarios a rig has the parts and the room for.
import type { ControlConfig } from '../../control/config.js';
import type { MeasureName } from './measures.js';
import type { ScenarioFile, StepEntry } from './schema.js';

/** These judge where the craft goes, so a desk could meet them only by luck. */
const MEASURES_OF_DRIVING: readonly MeasureName[] = [
  'on-station-by',
  'range-error',
  'final-range',
  'stopped-by',
];
// Room for the craft, its standoff and the marker, side by side.
const TABLE_WIDTH_STANDOFFS = 3;

const drives = ({ mode, thrust, turn, keys, fly_through: points }: StepEntry): boolean =>
  (mode !== undefined && mode !== 'manual' && mode !== 'follow') ||
  [thrust, turn, keys, points].some((control) => control !== undefined);

/** Why the scenario cannot be run on this rig, as the end of a sentence; null if it can. */
export function whyUnsuited(config: ControlConfig, file: ScenarioFile): string | null {
  const { step, check, craft, table, ends_after: last } = file;
  const needsThrusters =
    step.some(drives) ||
    (last !== undefined && last !== 'follow' && last !== 'manual') ||
    check.some(
      ({ measure, at_least, at_most }) =>
        MEASURES_OF_DRIVING.includes(measure) && (at_least ?? at_most) !== undefined,
    );
  if (needsThrusters && !config.hasThrusters) return 'it needs thrusters. Try the scenario "track".';
  // A hull that is held cannot turn the camera either.
  if (craft.held && check.some(({ measure }) => measure === 'aim-error') && !config.hasTurret)
    return 'it needs a turret. Try the scenario "follow".';
  const widthM = Math.min(...(table.size_m ?? [Infinity]));
  if (widthM < TABLE_WIDTH_STANDOFFS * config.follow.standoffM) {
    return `a table ${widthM} m wide is too small for a standoff of ${config.follow.standoffM} m. Try --rig small-table.`;
  }
  return null;
}
