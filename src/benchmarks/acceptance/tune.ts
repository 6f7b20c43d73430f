import { simTune } from '../../cli/tune-sim.js';
import { launchOnWorkbench } from '../../sim/launch.js';
import type { TuneFindings } from '../../tuning/findings.js';
import type { Limit, Trial, TrialOutcome } from './trial.js';

export const WITHIN_UNCERTAINTY: readonly Limit[] = [
  { check: 'worst', label: 'worst value of the run', atMost: 1, share: 0.9 },
  // A refusal claims nothing and so meets the first limit. These keep that from being a way to pass.
  { check: 'refused', label: 'refused (1 if so)', atMost: 0, share: 0.5 },
  { check: 'given', label: 'values given, of 12', atLeast: 6, share: 0.5 },
  { check: 'closest', label: 'closest, every run', atLeast: 1, always: true },
  { check: 'farthest', label: 'farthest, every run', atMost: 5, always: true },
];

/** Judges a run as a whole, by the value whose error is the greatest share of its stated uncertainty. */
export function judgeFindings(findings: Pick<TuneFindings, 'figures'> | null) {
  const given = (findings?.figures ?? []).flatMap((figure) =>
    figure.found
      ? [{ ...figure, error: Math.abs(figure.value - (figure.truth ?? NaN)) / figure.uncertainty }]
      : [],
  );
  const values = {
    worst: Math.max(0, ...given.map(({ error }) => error)),
    refused: Number(findings === null),
    given: given.length,
  };
  return {
    measurements: Object.entries(values).map(([name, value]) => ({ name, value, unit: '' })),
    outside: given.filter(({ error }) => !(error <= 1)).map(({ name }) => name),
  };
}

export async function runTuning(trial: Trial, seed: number): Promise<TrialOutcome> {
  const scenario = trial.scenario(seed);
  const tune = simTune(trial.rig(), scenario, seed);
  const sim = launchOnWorkbench({
    rig: tune.rig,
    trueRig: tune.trueRig,
    onTick: tune.onTick,
    scenario,
    seed,
  });
  const { checks } = sim.finish();
  const lastedS = sim.scenarioS ?? 0;
  await sim.close();
  const { text, json } = tune.report();
  const { measurements, outside } = judgeFindings(json.tuning);
  const wrong = outside.length > 0 ? `outside its uncertainty: ${outside.join(', ')}` : null;
  const refused = json.tuning === null;
  return {
    measurements: [...measurements, ...checks],
    endedEarly: refused ? 'refused' : null,
    alarms: [],
    lastedS,
    problem: refused ? text : wrong,
  };
}
