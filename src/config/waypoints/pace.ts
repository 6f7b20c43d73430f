import { MAX_WAIT_S } from '../../control/paths/route.js';
import { readQuantity } from './cells.js';
import { quoted, WaypointProblem, type Pace } from './points.js';

// A waypoint's speed and wait, from a table's columns or a map feature's properties.

type Key = keyof Pace;

export interface PaceField {
  readonly key: Key;
  readonly index: number;
  readonly name: string;
  /** The size of its unit, in m/s or s. */
  readonly factor: number;
}

interface Kind {
  readonly name: RegExp;
  readonly units: readonly (readonly [RegExp, number])[];
  readonly unitNames: string;
}

const KINDS: Record<Key, Kind> = {
  speedMps: {
    name: /^(?:speed|velocity)(?:in(?=.))?(.*)$/,
    units: [
      [/^(mps|ms|ms1|msec|met(er|re)s(per)?second)$/, 1],
      [/^(cms|cmps)$/, 0.01],
      [/^(kmh|kph|kmph)$/, 1 / 3.6],
      [/^(kn|kts?|knots?)$/, 1852 / 3600],
      [/^mph$/, 0.44704],
      [/^(fts|fps)$/, 0.3048],
    ],
    unitNames: 'm/s, km/h, kn or mph',
  },
  waitS: {
    name: /^(?:wait|delay|hold|pause|dwell|loiter)(?:time)?(?:in(?=.))?(.*)$/,
    units: [
      [/^(s|secs?|seconds?)$/, 1],
      [/^ms$/, 0.001],
      [/^(mins?|minutes?)$/, 60],
    ],
    unitNames: 's or min',
  },
};
const KEYS = Object.keys(KINDS) as Key[];
/** What people and programs write for no value. */
const NOTHING = /^([-–—]|n\/?a|nan|none|null)?$/i;

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');
const factorOf = (key: Key, unit: string): number | undefined =>
  KINDS[key].units.find(([form]) => form.test(unit))?.[1];

/** Finds the speed and the wait among these names. */
export function paceFields(
  names: readonly string[],
  line: number | null,
): { fields: PaceField[]; notes: string[] } {
  const fields: PaceField[] = [];
  const notes: string[] = [];
  for (const [index, name] of names.entries()) {
    for (const key of name.length > 80 ? [] : KEYS) {
      const unit = KINDS[key].name.exec(lettersOf(name))?.[1];
      if (unit === undefined) continue;
      const factor = unit === '' ? 1 : factorOf(key, unit);
      const rival = fields.find((field) => field.key === key);
      if (factor === undefined) {
        notes.push(`${quoted(name)} is not used. If it should be, give its unit as ${KINDS[key].unitNames}.`);
      } else if (rival) {
        throw new WaypointProblem(
          line,
          `${quoted(rival.name)} and ${quoted(name)} mean the same. Remove or rename one.`,
        );
      } else {
        if (unit === '')
          notes.push(`${quoted(name)} has no unit, so it was read as ${key === 'waitS' ? 's' : 'm/s'}.`);
        fields.push({ key, index, name, factor });
      }
    }
  }
  return { fields, notes };
}

/** Why a speed or a wait cannot be obeyed, or null. A speed above the craft's top speed is capped later. */
export function paceProblem(key: Key, value: number): string | null {
  if (key === 'speedMps') return value > 0 && value < Infinity ? null : 'A speed must be above 0.';
  return value >= 0 && value <= MAX_WAIT_S ? null : `A wait must be from 0 to ${MAX_WAIT_S} s.`;
}

/** `commaIsDecimal` is for a table that shows as much, by separating its cells with semicolons. */
export function readPace(
  fields: readonly PaceField[],
  cells: readonly string[],
  line: number | null,
  commaIsDecimal = false,
): Pace {
  const pace: { [Name in Key]?: number } = {};
  for (const { key, index, name, factor } of fields) {
    const text = cells[index]?.trim() ?? '';
    if (NOTHING.test(text)) continue;
    const refuse = (why: string) =>
      new WaypointProblem(line, `${quoted(text)} under ${quoted(name)}: ${why}`);
    const [, digits = text, unit] = /^(.*\d)\s?([a-z][a-z/]*)$/i.exec(text.slice(0, 80)) ?? [];
    const size = unit === undefined ? factor : factorOf(key, lettersOf(unit));
    const quantity = readQuantity(digits);
    if (!quantity || quantity.unit || quantity.axis || size === undefined)
      throw refuse('This is not a number. Write one such as 1.5, or leave it empty.');
    if (quantity.ambiguous && quantity.mark === ',' && !commaIsDecimal)
      throw refuse(
        'The comma could be a decimal comma or a thousands separator. ' +
          'Use a decimal point, or leave the comma out.',
      );
    const problem = paceProblem(key, quantity.value * size);
    if (problem) throw refuse(`${problem} Correct it, or leave it empty.`);
    if (quantity.value > 0) pace[key] = quantity.value * size;
  }
  return pace;
}
