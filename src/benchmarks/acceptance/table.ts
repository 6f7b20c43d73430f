import type { AcceptanceRun } from './run.js';
import { meets, type Limit, type Trial } from './trials.js';

const SHARE_NEEDED = 0.95;
const MAX_SEEDS_SHOWN = 8;
const WIDTHS = [34, 16, 10, 10, 10, 10];

const columns = (cells: readonly string[]): string =>
  cells
    .map((cell, index) => cell.padEnd(WIDTHS[index] ?? 0))
    .join('')
    .trimEnd();

export const ACCEPTANCE_HEADER = columns(['', 'limit', 'met', 'median', '95th', 'worst']);

const show = (value: number | null | undefined): string =>
  value === null || value === undefined ? 'none' : String(Number(value.toPrecision(3)));

function showLimit({ atLeast, atMost }: Limit, unit: string): string {
  if (atLeast !== undefined && atMost !== undefined) return `${atLeast} to ${atMost} ${unit}`;
  return atLeast === undefined ? `<= ${show(atMost)} ${unit}` : `>= ${atLeast} ${unit}`;
}

/** How far a measurement lies on the wrong side of its limit; negative on the right side. */
const badness = ({ atLeast = -Infinity, atMost = Infinity }: Limit, value: number | null): number =>
  value === null ? Number.MAX_VALUE : Math.max(atLeast - value, value - atMost);

function row(trial: Trial, limit: Limit, runs: readonly AcceptanceRun[]): { line: string; passed: boolean } {
  const measurementOf = (run: AcceptanceRun) => run.measurements.find(({ name }) => name === limit.check);
  const sorted = runs
    .map((run) => ({ seed: run.seed, value: measurementOf(run)?.value ?? null }))
    .sort((a, b) => badness(limit, a.value) - badness(limit, b.value));
  const missed = sorted.filter(({ value }) => !meets(limit, value)).map(({ seed }) => seed);
  const met = runs.length - missed.length;
  const needed = Math.ceil((limit.always ? 1 : SHARE_NEEDED) * runs.length);
  const at = (share: number) => show(sorted[Math.ceil(share * runs.length) - 1]?.value);
  const seeds =
    missed.length > 0 ? ` (missed by seed ${missed.slice(-MAX_SEEDS_SHOWN).reverse().join(', ')})` : '';
  const line = columns([
    `  ${limit.label}`,
    showLimit(limit, (runs[0] && measurementOf(runs[0])?.unit) ?? ''),
    `${met}/${runs.length}`,
    at(0.5),
    at(SHARE_NEEDED),
    at(1),
    trial.baseline ? '' : (met >= needed ? 'pass' : 'FAIL') + seeds,
  ]);
  return { line, passed: trial.baseline === true || met >= needed };
}

export function tabulate(trial: Trial, runs: readonly AcceptanceRun[]): { text: string; passed: boolean } {
  const rows = trial.limits.map((limit) => row(trial, limit, runs));
  const endings = [...new Set(runs.map((run) => run.endedEarly))]
    .filter((ending) => ending !== null)
    .sort()
    .map((ending) => `${runs.filter((run) => run.endedEarly === ending).length} ${ending}`);
  const note = endings.length > 0 ? ` (ended early: ${endings.join(', ')})` : '';
  return {
    text: [`${trial.title}, ${trial.craft}${note}`, ...rows.map(({ line }) => line)].join('\n'),
    passed: rows.every(({ passed }) => passed),
  };
}
