import { PRESETS } from '../../config/rig.js';
import type { Inputs } from '../../control/inputs.js';
import { initialState, step } from '../../control/step.js';
import { packagePath } from '../../package.js';
import { launchOnWorkbench } from '../../sim/launch.js';
import { percentile, type BenchRow } from './report.js';

const TICK_US = 5000;
const MAX_TICK_SHARE = 0.02;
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
