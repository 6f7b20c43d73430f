import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { PRESETS } from '../../config/rig.js';
import type { Inputs } from '../../control/inputs.js';
import { initialState, step } from '../../control/step.js';
import { packagePath } from '../../package.js';
import { launchOnWorkbench } from '../../sim/launch.js';
import { percentile, type BenchRow } from './report.js';

const TICK_US = 5000;
const MAX_TICK_SHARE = 0.02;
const MIN_SPEED = 50;
const STEPPED_RUNS = [
  ...PRESETS.flatMap((rig) => ['follow', 'seek', 'path'].map((scenario) => [rig, scenario] as const)),
  ...['follow', 'path-rough'].map(
    (name) => ['boat', packagePath(`scenarios/outdoors/${name}.toml`)] as const,
  ),
];

/** Each step of whole runs, timed one by one. The first run is included, with the compiler still cold. */
export async function controlStep(): Promise<BenchRow[]> {
  const timesUs: number[] = [];
  for (const [rig, scenario] of STEPPED_RUNS) {
    const ticks: Inputs[] = [];
    const run = launchOnWorkbench({ rig, scenario, onTick: ({ inputs }) => ticks.push(inputs) });
    run.finish();
    await run.close();
    const { control } = run.craft.rig;
    let state = initialState(control);
    for (const inputs of ticks) {
      const startMs = performance.now();
      ({ state } = step(control, state, inputs));
      timesUs.push((performance.now() - startMs) * 1e3);
    }
  }
  const p99Us = percentile(timesUs, 0.99);
  return [
    {
      what: `One control step, of ${timesUs.length}`,
      baseline: `the ${TICK_US} us tick`,
      ours: `median ${percentile(timesUs, 0.5).toFixed(1)} us, p99 ${p99Us.toFixed(1)} us`,
      target: { text: `p99 under ${MAX_TICK_SHARE * TICK_US} us`, met: p99Us < MAX_TICK_SHARE * TICK_US },
    },
  ];
}

function simulate(...flags: string[]) {
  const command = [packagePath('dist/cli/main.js'), 'sim', 'follow', '--headless', '--json', ...flags];
  const startMs = performance.now();
  const output = execFileSync(process.execPath, command, { encoding: 'utf8', stdio: 'pipe' });
  const elapsedS = (performance.now() - startMs) / 1e3;
  const runs = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { simulatedS: number; wallS: number });
  const sum = (key: 'simulatedS' | 'wallS') => runs.reduce((total, run) => total + run[key], 0);
  return { eachSpeed: sum('simulatedS') / sum('wallS'), allSpeed: sum('simulatedS') / elapsedS };
}

export function simulator(): BenchRow[] {
  const { eachSpeed } = simulate();
  const many = simulate('--runs', '40');
  return [
    {
      what: 'Simulator, one run from cold',
      baseline: 'real time',
      ours: `${eachSpeed.toFixed(0)} times`,
      target: { text: `${MIN_SPEED} times`, met: eachSpeed >= MIN_SPEED },
    },
    {
      what: `Simulator, 40 runs on ${availableParallelism()} cores`,
      baseline: `${many.eachSpeed.toFixed(0)} times on each`,
      ours: `${many.allSpeed.toFixed(0)} times`,
      target: null,
    },
  ];
}
