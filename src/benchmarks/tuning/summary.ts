import { rms } from '../../control/math/statistics.js';
import type { Preset } from '../acceptance/trial.js';
import type { Misses, TuningRun } from './run.js';

/** The share of seeds that must meet every limit after tuning. The hovercraft's is only reported. */
const NEEDED: Readonly<Record<Preset, number>> = { boat: 0.9, 'air-table': 0.9, hovercraft: 0 };

const meetsAll = (misses: Misses | null): boolean =>
  misses?.arrive.length === 0 && misses.follow.length === 0;

function limitLines(runs: readonly TuningRun[]): string[] {
  const line = (stage: 'before' | 'after'): string => {
    const count = (name: keyof Misses): number =>
      runs.filter((run) => run[stage]?.[name].length === 0).length;
    const both = runs.filter((run) => meetsAll(run[stage])).length;
    return `  ${stage.padEnd(6)}  every limit met in ${both} of ${runs.length} (arrive ${count('arrive')}, follow ${count('follow')})`;
  };
  const missed = runs.flatMap(({ seed, after }) =>
    Object.entries(after ?? {}).flatMap(([name, misses]) =>
      misses.length > 0 ? [`    seed ${seed}, ${name}: ${misses.join('; ')}`] : [],
    ),
  );
  return [line('before'), line('after'), ...missed];
}

/** How often each parameter was found, how often the truth lay inside its uncertainty, and how large both were. */
function coverageLines(runs: readonly TuningRun[]): string[] {
  const parameters = runs.flatMap(({ findings }) => findings?.figures ?? []);
  const lines = [...new Set(parameters.map(({ name }) => name))].map((name) => {
    const all = parameters.filter((parameter) => parameter.name === name);
    const found = all.flatMap((parameter) =>
      parameter.found ? [{ ...parameter, error: parameter.value - (parameter.truth ?? NaN) }] : [],
    );
    const covered = found.filter(({ error, uncertainty }) => Math.abs(error) <= uncertainty).length;
    const relative = all[0]?.unit.includes('/') ?? false;
    const size = (pick: 'error' | 'uncertainty'): string => {
      const value = rms(
        found.map((parameter) => parameter[pick] / (relative ? (parameter.truth ?? NaN) : 1)),
      );
      if (found.length === 0) return '';
      return relative ? `${(100 * value).toFixed(1)}%` : `${value.toPrecision(2)} ${all[0]?.unit ?? ''}`;
    };
    return [all[0]?.label ?? name, String(found.length), String(covered), size('error'), size('uncertainty')];
  });
  return [['', 'found', 'covered', 'RMS error', 'RMS ±'], ...lines].map((cells) =>
    `  ${cells.map((cell, column) => cell.padEnd(column === 0 ? 30 : 11)).join('')}`.trimEnd(),
  );
}

export function summarise(craft: Preset, runs: readonly TuningRun[]): { text: string; passed: boolean } {
  const each = (name: keyof TuningRun['manoeuvres']): number[] =>
    runs.map(({ manoeuvres }) => manoeuvres[name]);
  const closestS = Math.min(...each('closestS'));
  const fitOnly = runs.some((run) => run.fitOnly);
  const good = runs.filter((run) => (fitOnly ? run.findings : meetsAll(run.after))).length;
  const text = [
    craft,
    `  manoeuvres: at most ${Math.max(...each('durationS')).toFixed(0)} s, ` +
      `from ${closestS.toFixed(2)} to ${Math.max(...each('farthestS')).toFixed(2)} standoffs`,
    ...runs.flatMap(({ seed, problem }) => (problem === null ? [] : [`    seed ${seed}: ${problem}`])),
    ...(fitOnly ? [] : limitLines(runs)),
    ...coverageLines(runs),
    '',
  ].join('\n');
  return { text, passed: closestS >= 1 && good >= NEEDED[craft] * runs.length };
}
