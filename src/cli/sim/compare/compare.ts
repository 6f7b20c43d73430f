import { availableParallelism } from 'node:os';
import { packagePath } from '../../../package.js';
import { saveFile } from '../../../config/save.js';
import { UserError } from '../../../errors.js';
import { BEHAVIOUR_FILE } from '../../../runtime/behaviour/runner.js';
import { progressOf, runJobs } from '../../../sim/pool.js';
import { loadJob, type SimFlags, type SimJob } from '../job.js';
import { LETTERS, type Comparison } from './comparison.js';
import { checkPlotPath, comparisonPlot } from './plot.js';
import { comparisonTable } from './table.js';
import { runTraced, type TracedResult } from './traced-run.js';

const USUAL_RUNS = 10;

const nameOf = ({ rig, behaviour }: SimFlags, other: SimFlags): string =>
  (behaviour ?? other.behaviour) ? `${rig}, driven by ${behaviour ?? 'the built-in modes'}` : rig;

/** Runs the job on some seeds, and the same again with `rival` in place of its rig or behaviour. True if all passed. */
export async function runComparison(job: SimJob, flags: SimFlags, rival: string): Promise<boolean> {
  const { runs = USUAL_RUNS, seed, json, plot } = flags;
  if (flags.record !== undefined)
    throw new UserError('--record can only log a single run. Leave out --compare.');
  if (plot !== undefined) checkPlotPath(plot);
  const rivalFlags = BEHAVIOUR_FILE.test(rival) ? { ...flags, behaviour: rival } : { ...flags, rig: rival };
  const rivalJob = await loadJob(rivalFlags.rig, job.scenario.source, rivalFlags, (text) =>
    console.error(`B: ${text}`),
  );

  const results: [TracedResult[], TracedResult[]] = [[], []];
  const progress = progressOf(2 * runs);
  await runJobs({
    // The two take turns, so that a file that will not load is found at once.
    jobs: Array.from({ length: runs }).flatMap((_, index) =>
      [job, rivalJob].map((side) => ({ ...side, seed: seed + index, traced: index === 0 })),
    ),
    run: runTraced,
    worker: packagePath('dist/cli/sim/compare/worker.js'),
    workers: availableParallelism(),
    each(outcome, index) {
      progress.clear();
      results[index % 2]?.push(outcome);
      if (json) console.log(JSON.stringify({ side: LETTERS[index % 2], ...outcome.result }));
      progress.step();
    },
  });

  const seeds = runs === 1 ? `seed ${seed}` : `seeds ${seed} to ${seed + runs - 1}`;
  const { name, file } = job.scenario;
  const comparison: Comparison = {
    title: `${name}, ${file.weather === 'still' ? '' : `weather ${file.weather}, `}${seeds}`,
    sides: [
      { name: nameOf(flags, rivalFlags), runs: results[0] },
      { name: nameOf(rivalFlags, flags), runs: results[1] },
    ],
  };
  console[json ? 'error' : 'log'](comparisonTable(comparison));
  if (plot !== undefined) saveFile(plot, Buffer.from(comparisonPlot(comparison)));
  console.error(plot === undefined ? 'For a plot, add --plot FILE.svg.' : `Wrote ${plot}.`);
  return results.flat().every(({ result }) => result.passed);
}
