import { launchOnWorkbench } from '../../sim/launch.js';
import type { CheckResult } from '../../sim/scenario/judge.js';
import type { Truth } from '../../sim/world/truth.js';
import { TRIALS } from './trials.js';

export interface AcceptanceJob {
  /** Into TRIALS. */
  readonly trial: number;
  readonly seed: number;
}

export type EarlyEnd = 'touched the marker' | 'flew away';

export interface AcceptanceRun extends AcceptanceJob {
  readonly measurements: readonly Pick<CheckResult, 'name' | 'value' | 'unit'>[];
  readonly endedEarly: EarlyEnd | null;
}

const GONE_STANDOFFS = 12;
const LOOK_EVERY_S = 0.1;

function earlyEnd(
  { markers: [marker], hullRadiusM }: Truth,
  closestM: number,
  standoffM: number,
): EarlyEnd | null {
  if (!marker) return null;
  if (closestM < Math.min(hullRadiusM + marker.sizeM / 2, standoffM / 2)) return 'touched the marker';
  return marker.rangeM > GONE_STANDOFFS * standoffM ? 'flew away' : null;
}

export async function runTrial(job: AcceptanceJob): Promise<AcceptanceRun> {
  const trial = TRIALS[job.trial];
  if (!trial) throw new RangeError(`There is no trial ${job.trial}.`);
  const rig = trial.rig();
  const sim = launchOnWorkbench({ rig, scenario: trial.scenario(job.seed), seed: job.seed });
  let endedEarly: EarlyEnd | null = null;
  while (!sim.ended && !endedEarly) {
    sim.advance(LOOK_EVERY_S);
    if (!trial.baseline) continue;
    endedEarly = earlyEnd(sim.truth(), sim.closestRangeM ?? Infinity, rig.control.follow.standoffM);
  }
  const { checks, problem } = sim.result();
  await sim.close();
  const ran = { name: 'ran its course', value: Number(problem === null), unit: '' };
  // Of a run that was cut short, only the closest approach is known.
  const known = checks.map((check) =>
    endedEarly && check.name !== 'closest' ? { ...check, value: null } : check,
  );
  return { ...job, measurements: [...known, ran], endedEarly };
}
