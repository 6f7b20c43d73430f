import type { CheckResult } from '../../sim/scenario/verdict.js';
import type { Result } from '../../sim/simulation.js';
import type { JobResult } from './job.js';

const formatMeasurement = (value: number | null, unit: string): string =>
  value === null ? 'never' : `${Number(value.toPrecision(3))} ${unit}`.trim();

export function limitsOf({ atLeast, atMost }: Pick<CheckResult, 'atLeast' | 'atMost'>): string {
  if (atLeast !== null && atMost !== null) return `${atLeast} to ${atMost}`;
  return atLeast !== null ? `at least ${atLeast}` : atMost !== null ? `at most ${atMost}` : '';
}

const bracketed = (text: string): string => text && `(${text})`;

const titleOf = ({ scenario, rig, seed, passed }: Result): string =>
  `${scenario ?? 'free play'}, ${rig}, seed ${seed}: ${passed ? 'passed' : 'FAILED'}`;

/** One line, with only what failed. */
export function describeBriefly(result: Result): string {
  const failures = result.checks
    .filter((check) => !check.passed)
    .map((check) =>
      `${check.name} ${formatMeasurement(check.value, check.unit)} ${bracketed(limitsOf(check))}`.trim(),
    );
  return [titleOf(result), ...failures, ...(result.problem ? [result.problem] : [])].join('; ');
}

export function describeOutcome({ result, notes }: JobResult): string {
  const width = Math.max(0, ...result.checks.map(({ name }) => name.length));
  const rows = result.checks.map((check) =>
    [
      check.passed ? '  ok  ' : '  FAIL',
      check.name.padEnd(width),
      formatMeasurement(check.value, check.unit).padEnd(10),
      bracketed(limitsOf(check)),
    ]
      .join('  ')
      .trimEnd(),
  );
  const times = `${result.simulatedS.toFixed(0)} s simulated in ${result.wallS.toFixed(1)} s`;
  const key = result.checks.some(({ unit }) => unit === 'S')
    ? '; distances in S are multiples of the standoff'
    : '';
  return [
    notes,
    `${titleOf(result)} (${times}${key})`,
    ...rows,
    result.heldBackS &&
      `  The controller had to limit the behaviour's commands for ${result.heldBackS.toFixed(1)} s.`,
    !result.passed && `  ${result.problem ?? `At the end the craft said: ${result.reason}`}`,
  ]
    .filter(Boolean)
    .join('\n');
}
