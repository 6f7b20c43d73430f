import { availableParallelism } from 'node:os';
import { packagePath } from '../../package.js';
import { progressOf, runJobs } from '../../sim/pool.js';
import { startJob, type SimJob, type JobResult, type SimFlags } from './job.js';
import { describeBriefly, describeOutcome } from './report.js';

export async function runToEnd(job: SimJob): Promise<JobResult> {
  const started = await startJob(job);
  try {
    started.sim.finish();
    return started.outcome();
  } finally {
    await started.sim.close();
  }
}

/** Runs each seed at full speed. True if all passed. */
export async function runHeadless(job: SimJob, { runs = 1, json }: SimFlags): Promise<boolean> {
  const progress = progressOf(runs);
  let failures = 0;
  await runJobs({
    jobs: Array.from({ length: runs }, (_, index) => ({ ...job, seed: job.seed + index })),
    run: runToEnd,
    worker: packagePath('dist/cli/sim/worker.js'),
    workers: availableParallelism(),
    each(outcome) {
      progress.clear();
      if (!outcome.result.passed) failures++;
      if (json) console.log(JSON.stringify(outcome.result));
      else if (runs === 1) console.error(describeOutcome(outcome));
      else if (!outcome.result.passed) console.error(describeBriefly(outcome.result));
      progress.step();
    },
  });
  if (runs > 1) console.error(`${runs - failures} of ${runs} runs passed.`);
  return failures === 0;
}
