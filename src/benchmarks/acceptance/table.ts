import type { AcceptanceRun } from './run.js';
import { meets, type Limit, type Trial } from './trial.js';

const SHARE_NEEDED = 0.95;
const MAX_SEEDS_SHOWN = 8;
const WIDTHS = [34, 20, 10, 10, 10, 10];

const columns = (cells: readonly string[]): string =>
  cells
    .map((cell, index) => cell.padEnd(WIDTHS[index] ?? 0))
    .join('')
    .trimEnd();

export const ACCEPTANCE_HEADER = columns(['', 'limit', 'met', 'median', '95th', 'worst']);

export const headingOf = ({ title, craft }: Trial): string => `${title}, ${craft}`;

const show = (value: number | null | undefined): string =>
  value === null || value === undefined ? 'none' : String(Number(value.toPrecision(3)));

function showLimit({ atLeast, atMost, median }: Limit, unit: string): string {
  if (median !== undefined) return `<= ${median}, ${show(atMost)} ${unit}`;
  if (atLeast !== undefined && atMost !== undefined) return `${atLeast} to ${atMost} ${unit}`;
  return atLeast === undefined ? `<= ${show(atMost)} ${unit}` : `>= ${atLeast} ${unit}`;
}

/** How far a measurement lies on the wrong side of its limit; negative on the right side. */
const badness = ({ atLeast = -Infinity, atMost = Infinity }: Limit, value: number | null): number =>
  value === null ? Number.MAX_VALUE : Math.max(atLeast - value, value - atMost);

interface Row {
  readonly line: string;
  readonly passed: boolean;
}

const measurementOf = (run: AcceptanceRun | undefined, { check }: Limit) =>
  run?.measurements.find(({ name }) => name === check);

const verdict = (passed: boolean): string => (passed ? 'pass' : 'FAIL');

const missedBy = (seeds: readonly number[]): string =>
  seeds.length > 0 ? ` (missed by seed ${seeds.slice(0, MAX_SEEDS_SHOWN).join(', ')})` : '';

function limitRow(trial: Trial, limit: Limit, runs: readonly AcceptanceRun[]): Row {
  const sorted = runs
    .map((run) => ({ seed: run.seed, value: measurementOf(run, limit)?.value ?? null }))
    .sort((a, b) => badness(limit, a.value) - badness(limit, b.value));
  const missed = sorted.filter(({ value }) => !meets(limit, value)).map(({ seed }) => seed);
  const met = runs.length - missed.length;
  const needed = Math.ceil((limit.always ? 1 : (limit.share ?? SHARE_NEEDED)) * runs.length);
  const at = (share: number) => sorted[Math.ceil(share * runs.length) - 1]?.value ?? null;
  const passed = met >= needed && (limit.median === undefined || (at(0.5) ?? Infinity) <= limit.median);
  const line = columns([
    `  ${limit.label}`,
    showLimit(limit, measurementOf(runs[0], limit)?.unit ?? ''),
    `${met}/${runs.length}`,
    ...[0.5, SHARE_NEEDED, 1].map((share) => show(at(share))),
    trial.baseline ? '' : verdict(passed) + missedBy(missed.reverse()),
  ]);
  return { line, passed: trial.baseline === true || passed };
}

/** For what no run may do. */
function neverRow(label: string, guilty: readonly AcceptanceRun[], total: number, note = ''): Row {
  const passed = guilty.length === 0;
  const line = columns([
    `  ${label}: ${guilty.length}`,
    'no run',
    `${total - guilty.length}/${total}`,
    ...['', '', ''],
    verdict(passed) + missedBy(guilty.map(({ seed }) => seed)) + note,
  ]);
  return { line, passed };
}

/** As "2 runaway, 1 stuck". */
const tally = (names: readonly string[]): string =>
  [...new Set(names)]
    .sort()
    .map((name) => `${names.filter((other) => other === name).length} ${name}`)
    .join(', ');

function neverRows(trial: Trial, runs: readonly AcceptanceRun[]): Row[] {
  if (trial.baseline || trial.tunes) return [];
  const alarmed = runs.filter(({ alarms }) => alarms.length > 0);
  const codes = tally(alarmed.flatMap(({ alarms }) => alarms.map(({ code }) => code)));
  const alarmRow = neverRow(
    trial.outdoors ? 'false failsafes' : 'false alarms',
    alarmed,
    runs.length,
    codes && `: ${codes}`,
  );
  const away = runs.filter(({ endedEarly }) => endedEarly === 'went away');
  return trial.outdoors ? [neverRow('went away', away, runs.length), alarmRow] : [alarmRow];
}

function seedLine(trial: Trial, run: AcceptanceRun): string {
  const checks = new Map(trial.limits.map((limit) => [limit.check, measurementOf(run, limit)?.value]));
  const parts = [
    ...[...checks].map(([check, value]) => `${check} ${show(value)}`),
    ...run.alarms.map(({ code, atS }) => `${code} at ${atS.toFixed(1)} s`),
    run.endedEarly && `${run.endedEarly} by ${run.lastedS.toFixed(0)} s`,
    run.problem,
  ];
  return `    seed ${run.seed}: ${parts.filter(Boolean).join('; ')}`;
}

export function tabulate(
  trial: Trial,
  runs: readonly AcceptanceRun[],
  perSeed = false,
): { text: string; passed: boolean } {
  const rows = [...trial.limits.map((limit) => limitRow(trial, limit, runs)), ...neverRows(trial, runs)];
  const endings = tally(runs.flatMap(({ endedEarly }) => endedEarly ?? []));
  return {
    text: [
      headingOf(trial) + (endings && ` (ended early: ${endings})`),
      ...rows.map(({ line }) => line),
      ...(perSeed ? runs.map((run) => seedLine(trial, run)) : []),
    ].join('\n'),
    passed: rows.every(({ passed }) => passed),
  };
}
