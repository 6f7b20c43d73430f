import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { OUR_CLI, releasedCli } from './release.js';
import { type BenchRow, percentile } from './report.js';

const COLD_RUNS = 5;
const MANY_RUNS = 40;
const MIN_BREEZE_SPEED = 50;

/** Speeds as multiples of real time: of the runs themselves, and of the whole command. */
function simulate([program = '', ...start]: readonly string[], ...flags: string[]) {
  const command = [...start, 'sim', 'follow', '--headless', '--json', ...flags];
  const startMs = performance.now();
  // Status 1 is no failure here: in a breeze, the scenario's limits for still water need not hold.
  const { stdout: output, stderr } = spawnSync(program, command, { encoding: 'utf8' });
  if (!output) throw new Error(`${program} ${command.join(' ')} gave no result:\n${stderr}`);
  const elapsedS = (performance.now() - startMs) / 1e3;
  const runs = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { simulatedS: number; wallS: number });
  const sum = (key: 'simulatedS' | 'wallS') => runs.reduce((total, run) => total + run[key], 0);
  return { run: sum('simulatedS') / sum('wallS'), command: sum('simulatedS') / elapsedS };
}

/** With the process held to one core, V8's compiler takes its time from the simulator's. */
function onOneCore(cli: string): string[] {
  const core = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';
  return ['taskset', '-c', core, process.execPath, cli];
}

export function simulator(): BenchRow[] {
  const oldCli = releasedCli();
  // In turns, so that a change in the machine's speed falls on all three.
  const rounds = Array.from({ length: COLD_RUNS }, () => ({
    old: simulate(onOneCore(oldCli)),
    still: simulate(onOneCore(OUR_CLI)),
    breeze: simulate(onOneCore(OUR_CLI), '--weather', 'breeze'),
  }));
  const median = (name: 'old' | 'still' | 'breeze', part: 'run' | 'command' = 'run') =>
    percentile(
      rounds.map((round) => round[name][part]),
      0.5,
    );
  const text = (name: 'old' | 'still' | 'breeze') =>
    `${median(name).toFixed(0)} times real time, or ${median(name, 'command').toFixed(0)} with start-up`;
  const many = simulate([process.execPath, OUR_CLI], '--runs', String(MANY_RUNS));
  return [
    {
      what: 'Simulator on one core from cold, still water',
      baseline: `Release 0.1.0: ${text('old')}`,
      ours: text('still'),
      target: { text: 'no slower', met: median('still') >= median('old') },
    },
    {
      what: 'Simulator on one core from cold, `breeze`',
      baseline: 'real time',
      ours: text('breeze'),
      target: { text: `${MIN_BREEZE_SPEED} times`, met: median('breeze') >= MIN_BREEZE_SPEED },
    },
    {
      what: `Simulator, ${MANY_RUNS} runs on ${availableParallelism()} cores`,
      baseline: `${many.run.toFixed(0)} times on each`,
      ours: `${many.command.toFixed(0)} times`,
      target: null,
    },
  ];
}
