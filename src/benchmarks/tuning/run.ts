import { simTune } from '../../cli/tune-sim.js';
import { setKeys } from '../../config/edit.js';
import { loadRig, parseRig } from '../../config/rig.js';
import type { Rig } from '../../runtime/types.js';
import { launchOnWorkbench } from '../../sim/launch.js';
import { Random } from '../../sim/random.js';
import { loadScenario } from '../../sim/scenario/load.js';
import { setUpScenario } from '../../sim/scenario/setup.js';
import type { TuneFindings } from '../../tuning/findings.js';
import { meets, type Limit, type Preset } from '../acceptance/trial.js';
import { homingLimits } from '../acceptance/trials.js';

export interface TuningJob {
  readonly craft: Preset;
  readonly seed: number;
  /** Runs only the manoeuvres and the fit. */
  readonly fitOnly: boolean;
}

/** The limits that each scenario missed. A run that was ended early lists only the first. */
export type Misses = Readonly<Record<'arrive' | 'follow', readonly string[]>>;

export interface TuningRun extends TuningJob {
  readonly manoeuvres: { readonly durationS: number; readonly closestS: number; readonly farthestS: number };
  readonly findings: TuneFindings | null;
  /** Why there are no findings. */
  readonly problem: string | null;
  readonly before: Misses | null;
  readonly after: Misses | null;
}

const LOOK_EVERY_S = 1;
/** When the follow scenario starts to count its range error. */
const SETTLED_S = 15;

/** Whether a measurement so far is already past recovery, however well the rest of the run goes. */
function isLost(limit: Limit, value: number | null, timeS: number, durationS: number): boolean {
  switch (limit.check) {
    case 'closest':
      return value !== null && !meets(limit, value);
    case 'on-station-by':
      return timeS > (limit.atMost ?? Infinity) && !meets(limit, value);
    case 'range-error':
      return (
        value !== null && !meets(limit, value * Math.sqrt((timeS - SETTLED_S) / (durationS - SETTLED_S)))
      );
    default:
      return false;
  }
}

async function missesOf(
  name: keyof Misses,
  { craft, seed }: TuningJob,
  rig: Rig,
  trueRig: Rig,
  endsEarly: boolean,
) {
  const scenario = loadScenario(name);
  const limits = homingLimits(craft)[name];
  const { durationS } = setUpScenario(scenario, rig, trueRig, null, new Random(seed));
  const sim = launchOnWorkbench({ rig, trueRig, scenario, seed });
  const valueOf = ({ check }: Limit): number | null =>
    sim.result().checks.find((result) => result.name === check)?.value ?? null;
  let missed: Limit[] = [];
  while (!sim.ended && missed.length === 0) {
    sim.advance(LOOK_EVERY_S);
    const timeS = Math.min(sim.scenarioS ?? 0, durationS);
    if (endsEarly) missed = limits.filter((limit) => isLost(limit, valueOf(limit), timeS, durationS));
  }
  if (sim.ended) missed = limits.filter((limit) => !meets(limit, valueOf(limit)));
  const names = missed.map((limit) => `${limit.label} ${valueOf(limit)?.toPrecision(3) ?? 'never'}`);
  await sim.close();
  return names;
}

/** One seed: a true craft and a wrong rig file; the manoeuvres; and arrive and follow with the old file and the new. */
export async function runSeed(job: TuningJob): Promise<TuningRun> {
  const scenario = loadScenario('tune');
  const tune = simTune(loadRig(job.craft), scenario, job.seed);
  const { rig, trueRig } = tune;
  const sim = launchOnWorkbench({ rig, trueRig, onTick: tune.onTick, scenario, seed: job.seed });
  const { checks } = sim.finish();
  const measured = (name: string): number => checks.find((check) => check.name === name)?.value ?? NaN;
  const manoeuvres = {
    durationS: sim.scenarioS ?? NaN,
    closestS: measured('closest'),
    farthestS: measured('farthest'),
  };
  await sim.close();

  const { text, json } = tune.report();
  const findings = json.tuning;
  const tried = async (file: Rig, endsEarly: boolean): Promise<Misses | null> =>
    job.fitOnly
      ? null
      : {
          arrive: await missesOf('arrive', job, file, trueRig, endsEarly),
          follow: await missesOf('follow', job, file, trueRig, endsEarly),
        };
  return {
    ...job,
    manoeuvres,
    findings,
    problem: findings ? null : text,
    before: await tried(rig, true),
    after: findings && (await tried(parseRig(setKeys(rig.text, findings.changes)), false)),
  };
}
