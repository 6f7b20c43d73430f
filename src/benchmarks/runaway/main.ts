import { availableParallelism } from 'node:os';
import { Command } from 'commander';
import { wholeNumber } from '../../cli/whole-number.js';
import { progressOf, runJobs } from '../../sim/pool.js';
import { setUpCase } from './case.js';
import { describeCase, describeEnding, summarise } from './report.js';
import type { RunawayResult } from './result.js';
import { runCase } from './run.js';

interface Flags {
  readonly cases: number;
  readonly from: number;
  readonly workers: number;
  readonly case?: number;
  readonly json?: boolean;
}

async function showOne(number: number): Promise<boolean> {
  const { drawn, job } = setUpCase(number);
  console.log(describeCase(drawn));
  console.log(
    JSON.stringify(job, (_, value: unknown) =>
      typeof value === 'number' ? Number(value.toFixed(1)) : value,
    ),
  );
  const result = await runCase(number, console.log);
  console.log(describeEnding(result));
  return result.passed;
}

async function runMany({ cases, from, workers, json }: Flags): Promise<boolean> {
  const progress = progressOf(cases);
  const results: RunawayResult[] = [];
  await runJobs({
    jobs: Array.from({ length: cases }, (_, index) => from + index),
    run: runCase,
    worker: new URL('./worker.js', import.meta.url),
    workers,
    each(result) {
      progress.clear();
      results.push(result);
      if (json) console.log(JSON.stringify(result));
      progress.step();
    },
  });
  if (!json) console.log(summarise(results));
  return results.every(({ passed }) => passed);
}

const flags = new Command('npm run runaway --')
  .description('Gives craft lying sensors, wrong wiring and currents, and checks that none drives away.')
  .option('--cases <number>', 'how many cases', wholeNumber(1), 200)
  .option('--from <number>', 'the first case', wholeNumber(0), 1)
  .option('--workers <number>', 'threads to use', wholeNumber(1), availableParallelism())
  .option('--case <number>', 'run this case alone, and print its set-up, events and track', wholeNumber(0))
  .option('--json', 'print one line of JSON for each case, in place of the summary')
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse()
  .opts<Flags>();

process.exitCode = (await (flags.case === undefined ? runMany(flags) : showOne(flags.case))) ? 0 : 1;
