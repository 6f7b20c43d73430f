// Users' programs call runRig and launch, and plain JavaScript can pass anything.
import { adviseChoice, listOf, nearestName } from '../config/names.js';
import { UserError } from '../errors.js';
import { isObject, shown } from '../runtime/user-code.js';

/** Null for a good value. Otherwise the rest of a sentence that begins "It", such as "must be text." */
export type Rule = (value: unknown) => string | null;

/** A rule for each option, so that a new one does not compile without its check. */
export type Rules<Options> = Readonly<Record<keyof Options, Rule>>;

export const mustBe =
  (wanted: string, holds: (value: unknown) => boolean): Rule =>
  (value) =>
    holds(value) ? null : `must be ${wanted}.`;

export const isWhole = (value: unknown, min: number, max: number): boolean =>
  typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max;

export const isText = (value: unknown): boolean => typeof value === 'string' && value !== '';

export const text = (wanted: string): Rule => mustBe(wanted, isText);

export const trueOrFalse = mustBe('true or false', (value) => typeof value === 'boolean');

export const oneOf =
  (names: readonly string[]): Rule =>
  (value) =>
    typeof value === 'string' && names.includes(value) ? null : adviseChoice(value, names);

/** The options that were given. One that is undefined or null counts as left out. */
export function checkOptions<Options extends object>(
  call: string,
  example: string,
  options: Options,
  rules: Rules<Options>,
  ignored: readonly string[],
): Options {
  if (!isObject(options)) throw new UserError(`${call} takes options, such as ${example}.`);
  const known = Object.keys(rules);
  const unknown = Object.keys(options).find((name) => !known.includes(name) && !ignored.includes(name));
  if (unknown !== undefined) {
    const meant = nearestName(unknown, known);
    const fix = meant ? `Did you mean ${meant}?` : `Its options are ${listOf(known, 'and')}.`;
    throw new UserError(`${call} has no option ${shown(unknown)}. ${fix}`);
  }
  const given: Record<string, unknown> = {};
  for (const [name, rule] of Object.entries<Rule>(rules)) {
    const value: unknown = options[name];
    if (value === undefined || value === null) continue;
    const problem = rule(value);
    if (problem) throw new UserError(`${call}'s option ${name} is ${shown(value)}. It ${problem}`);
    given[name] = value;
  }
  return given as Options;
}
