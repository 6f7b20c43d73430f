import { availableParallelism } from 'node:os';
import { Command, Option } from 'commander';
import { PRESETS } from '../../config/rig.js';
import { progressOf, runJobs } from '../../sim/pool.js';
import { wholeNumber } from '../../cli/whole-number.js';
import type { Preset } from '../acceptance/trial.js';
import { runSeed, type TuningRun } from './run.js';
import { summarise } from './summary.js';

const count = wholeNumber(1);

const flags = new Command('npm run tuning --')
  .description('Tunes each craft from a wrong rig file, and holds it to the limits for arrive and follow.')
  .option('--seeds <number>', 'how many seeds', count, 100)
  .option('--from <seed>', 'the first seed', count, 1)
  .addOption(new Option('--craft <names...>', 'only these').choices(PRESETS).default(PRESETS, 'all'))
  .option('--fit-only', 'leave out arrive and follow', false)
  .option('--workers <number>', 'threads to use', count, availableParallelism())
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse()
  .opts<{ seeds: number; from: number; craft: readonly Preset[]; fitOnly: boolean; workers: number }>();

const jobs = flags.craft.flatMap((craft) =>
  Array.from({ length: flags.seeds }, (_, index) => ({
    craft,
    seed: flags.from + index,
    fitOnly: flags.fitOnly,
  })),
);
const progress = progressOf(jobs.length);
const runs: TuningRun[] = [];
console.log(`Seeds ${flags.from} to ${flags.from + flags.seeds - 1}.\n`);
await runJobs({
  jobs,
  run: runSeed,
  worker: new URL('./worker.js', import.meta.url),
  workers: flags.workers,
  each(run) {
    progress.clear();
    if (runs.push(run) === flags.seeds) {
      const { text, passed } = summarise(run.craft, runs.splice(0));
      console.log(text);
      if (!passed) process.exitCode = 1;
    }
    progress.step();
  },
});
