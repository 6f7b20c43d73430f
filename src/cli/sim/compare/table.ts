import { inColumns } from '../../../columns.js';
import { limitsOf } from '../report.js';
import {
  formatNumber,
  LETTERS,
  measuresOf,
  passedOf,
  titleOf,
  type Comparison,
  type Measured,
  type Side,
} from './comparison.js';

/** The median, and the least and the most. */
function summaryOf(values: readonly (number | null)[]): string {
  const sorted = values.filter((value) => value !== null).sort((a, b) => a - b);
  if (sorted.length === 0) return 'never';
  const at = (index: number) => sorted[index] ?? NaN;
  const last = sorted.length - 1;
  const median = (at(Math.floor(last / 2)) + at(Math.ceil(last / 2))) / 2;
  const [least, most] = [formatNumber(at(0)), formatNumber(at(last))];
  const missing = values.length - sorted.length;
  return `${formatNumber(median)}${least === most ? '' : ` (${least} to ${most})`}${missing ? `, never in ${missing}` : ''}`;
}

/** Seed by seed, which a wide spread between seeds would hide. */
function pairedOf({ values: [a = [], b = []] }: Measured): string {
  const signs = a.map((value, index) => Math.sign((b[index] ?? NaN) - (value ?? NaN)));
  const count = (sign: number) => signs.filter((each) => each === sign).length;
  return `${count(-1)} / ${count(1)}`;
}

function firstFailure({ runs }: Side, index: number): string[] {
  const { result } = runs.find((run) => !run.result.passed) ?? {};
  if (!result) return [];
  const why = result.problem ?? `At the end the craft said: ${result.reason}`;
  return [`${LETTERS[index] ?? ''} first failed on seed ${result.seed}. ${why}`];
}

export function comparisonTable(comparison: Comparison): string {
  const { title, sides } = comparison;
  const measures = measuresOf(comparison);
  const key = measures.some(({ unit }) => unit === 'S')
    ? " Distances in S are multiples of each rig's standoff."
    : '';
  return [
    title,
    ...sides.map(({ name }, index) => `  ${LETTERS[index] ?? ''}: ${name}`),
    '',
    ...inColumns([
      ['', ...LETTERS, 'B lower / higher', 'Limit'],
      ['runs passed', ...sides.map(passedOf)],
      ...measures.map((measured) => [
        titleOf(measured),
        ...measured.values.map(summaryOf),
        pairedOf(measured),
        limitsOf(measured),
      ]),
    ]),
    '',
    `Each value is the median, with the lowest and highest in brackets.${key}`,
    ...sides.flatMap(firstFailure),
  ].join('\n');
}
