import type { Vec2 } from '../../../control/math/vector.js';
import { startJob, type JobResult, type SimJob } from '../job.js';

export interface TracePoint {
  /** From arming. */
  readonly timeS: number;
  readonly positionM: Vec2;
  readonly rangeM: number | null;
  readonly markerM: Vec2 | null;
}

export interface TracedResult extends JobResult {
  /** Empty unless it was asked for. */
  readonly trace: readonly TracePoint[];
}

const FIRST_PERIOD_S = 0.1;
const MAX_POINTS = 1000;

/** Runs to the scenario's end, noting where the craft truly goes. */
export async function runTraced(job: SimJob & { readonly traced: boolean }): Promise<TracedResult> {
  const started = await startJob(job);
  const { sim } = started;
  let trace: TracePoint[] = [];
  let periodS = FIRST_PERIOD_S;
  function note(): void {
    const { positionM, rangeM, markers } = sim.truth();
    const timeS = sim.scenarioS;
    if (timeS !== null) trace.push({ timeS, positionM, rangeM, markerM: markers[0]?.positionM ?? null });
    if (trace.length > MAX_POINTS) {
      trace = trace.filter((_, index) => index % 2 === 0);
      periodS *= 2;
    }
    sim.clock.after(periodS, note);
  }
  try {
    if (job.traced) note();
    sim.finish();
    return { ...started.outcome(), trace };
  } finally {
    await sim.close();
  }
}
