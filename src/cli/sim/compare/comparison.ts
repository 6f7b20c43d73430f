import type { CheckResult } from '../../../sim/scenario/verdict.js';
import type { Result } from '../../../sim/simulation.js';
import type { TracedResult } from './traced-run.js';

/** One of the two things that are compared, with its runs in the order of their seeds. */
export interface Side {
  readonly name: string;
  readonly runs: readonly TracedResult[];
}

export interface Comparison {
  readonly title: string;
  readonly sides: readonly [Side, Side];
}

/** One measure: its name, unit and limits, and each side's value on each seed. Null where it never happened. */
export interface Measured extends Pick<CheckResult, 'name' | 'unit' | 'atLeast' | 'atMost'> {
  readonly values: readonly (readonly (number | null)[])[];
}

export const LETTERS = ['A', 'B'] as const;

export const formatNumber = (value: number): string => String(Number(value.toPrecision(3)));

export const passedOf = ({ runs }: Side): string =>
  `${runs.filter(({ result }) => result.passed).length} of ${runs.length}`;

/** A rehearsal gives a rig with a fence one check more, at the end. */
export function measuresOf({ sides }: Comparison): Measured[] {
  const each = (read: (result: Result) => number | null) =>
    sides.map(({ runs }) => runs.map(({ result }) => read(result)));
  const [a = [], b = []] = sides.map(({ runs }) => runs[0]?.result.checks);
  const checks = (a.length < b.length ? b : a).map(({ name, unit, atLeast, atMost }, index) => ({
    name,
    unit,
    atLeast,
    atMost,
    values: each((result) => result.checks[index]?.value ?? null),
  }));
  const values = each(({ heldBackS }) => heldBackS ?? 0);
  const held = { name: 'held back', unit: 's', atLeast: null, atMost: null, values };
  return values.flat().some(Boolean) ? [...checks, held] : checks;
}

export const titleOf = ({ name, unit }: Measured): string => (unit ? `${name} (${unit})` : name);
