import { simTune } from '../../cli/tune-sim.js';
import { launchOnWorkbench } from '../../sim/launch.js';
import type { ParameterName } from '../../tuning/parameters.js';
import type { Limit, Trial, TrialOutcome } from './trial.js';

const LABELS: Record<ParameterName, string> = {
  thrustPerMass: 'thrust per mass',
  thrustPerInertia: 'thrust per inertia',
  balance: 'balance',
  reverse: 'reverse over forward',
  deadband: 'dead band',
  expo: 'thrust curve',
  thrusterLag: 'thruster lag',
  surgeDrag: 'drag ahead',
  swayDrag: 'drag sideways',
  yawDrag: 'drag in a turn',
  cameraDelay: 'camera delay',
  servoLag: 'pan servo lag',
};

export const WITHIN_UNCERTAINTY: readonly Limit[] = Object.entries(LABELS).map(([check, label]) => ({
  check,
  label,
  atMost: 1,
  share: 0.9,
}));

/** Measures each value's error over its stated uncertainty. One that is not given claims nothing, and scores 0. */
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
  sim.finish();
  const lastedS = sim.scenarioS ?? 0;
  await sim.close();
  const { text, json } = tune.report();
  const measurements = Object.keys(LABELS).map((name) => {
    const figure = json.tuning?.figures.find((other) => other.name === name);
    const value = figure?.found ? Math.abs(figure.value - (figure.truth ?? NaN)) / figure.uncertainty : 0;
    return { name, value, unit: '' };
  });
  const refused = json.tuning === null;
  return {
    measurements,
    endedEarly: refused ? 'refused' : null,
    alarms: [],
    lastedS,
    problem: refused ? text : null,
  };
}
