import { launchOnWorkbench } from '../../sim/launch.js';
import type { RunningSimulation } from '../../sim/running.js';
import type { Truth } from '../../sim/world/truth.js';
import { AlarmWatch } from './alarms.js';
import type { EarlyEnd, TrialOutcome } from './trial.js';
import { TRIALS } from './trials.js';
import { runTuning } from './tune.js';

export interface AcceptanceJob {
  /** Into TRIALS. */
  readonly trial: number;
  readonly seed: number;
}

export type AcceptanceRun = AcceptanceJob & TrialOutcome;

const GONE_STANDOFFS = 12;
const LOOK_EVERY_S = 0.1;
const OUTDOORS_LOOK_EVERY_S = 1;

function baselineEnd(
  { markers: [marker], hullRadiusM }: Truth,
  closestM: number,
  standoffM: number,
): EarlyEnd | null {
  if (!marker) return null;
  if (closestM < Math.min(hullRadiusM + marker.sizeM / 2, standoffM / 2)) return 'touched the marker';
  return marker.rangeM > GONE_STANDOFFS * standoffM ? 'flew away' : null;
}

/** An outdoor scenario has a check named `away`, which says how far is too far. */
function outdoorEnd(sim: RunningSimulation, watch: AlarmWatch): EarlyEnd | null {
  const away = sim.result().checks.find(({ name }) => name === 'away');
  if (away && away.value !== null && !away.passed) return 'went away';
  return watch.interrupted ? 'stopped by a failsafe' : null;
}

export async function runTrial(job: AcceptanceJob): Promise<AcceptanceRun> {
  const trial = TRIALS[job.trial];
  if (!trial) throw new RangeError(`There is no trial ${job.trial}.`);
  if (trial.tunes) return { ...job, ...(await runTuning(trial, job.seed)) };
  const rig = trial.rig();
  const sim = launchOnWorkbench({ rig, scenario: trial.scenario(job.seed), seed: job.seed });
  const watch = new AlarmWatch(sim, trial.outdoors ?? false);
  let endedEarly: EarlyEnd | null = null;
  while (!sim.ended && !endedEarly) {
    sim.advance(trial.outdoors ? OUTDOORS_LOOK_EVERY_S : LOOK_EVERY_S);
    if (trial.outdoors) endedEarly = outdoorEnd(sim, watch);
    else if (trial.baseline)
      endedEarly = baselineEnd(sim.truth(), sim.closestRangeM ?? Infinity, rig.control.follow.standoffM);
  }
  const { checks, problem } = sim.result();
  const { alarms } = watch;
  const lastedS = sim.scenarioS ?? 0;
  await sim.close();
  const ran = { name: 'ran its course', value: Number(problem === null), unit: '' };
  // Of a run that was cut short, only the closest approach is known.
  const cutShort = endedEarly !== null || (trial.outdoors && problem !== null);
  const known = checks.map((check) =>
    cutShort && check.name !== 'closest' ? { ...check, value: null } : check,
  );
  return {
    ...job,
    measurements: [...known, ran],
    endedEarly,
    alarms,
    lastedS,
    problem: endedEarly ? null : problem,
  };
}
