import { createRequire } from 'node:module';
import { onTestFinished } from 'vitest';

// Whole-rig tests load the build with Node's own loader: through vitest's they run several times slower.
const load = (path) => createRequire(import.meta.url)(`../../dist/${path}.js`);

export const { launchOnWorkbench } = load('sim/launch');
export const { builtInScenarios, parseScenario } = load('sim/scenario/load');
export const { loadRig, PRESETS } = load('config/rig');
const { parseRig } = load('config/rig');
const { setKeys } = load('config/edit');
export const library = load('sim/index');
export const { FAULT_NAMES } = load('sim/faults');

/** A preset with some of its keys changed. */
export const rigWith = (preset, changes) => parseRig(setKeys(loadRig(preset).text, changes));

/** A simulation that is closed when the current test ends. */
export function fly(options) {
  const run = launchOnWorkbench(options);
  onTestFinished(() => run.close());
  return run;
}
