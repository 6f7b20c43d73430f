import { availableParallelism } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { ALL_PRESETS } from '../../config/rig.js';
import { UserError } from '../../errors.js';
import { progressOf, runJobs } from '../../sim/pool.js';
import { wholeNumber } from '../../cli/whole-number.js';
import { formatImuReport, scoreImuFolder } from '../imu/score.js';
import { RATES } from './loop-rates.js';
import { reportLoops } from './loops.js';
import { LAKE } from './outdoors.js';
import { PIXELS } from './pixels.js';
import { runTrial, type AcceptanceRun } from './run.js';
import { ACCEPTANCE_HEADER, headingOf, tabulate } from './table.js';
import type { Trial } from './trial.js';
import { TRIALS } from './trials.js';

interface Flags {
  readonly seeds: number;
  readonly from: number;
  readonly seed?: readonly number[];
  readonly only?: readonly string[];
  readonly perSeed: boolean;
  readonly part: readonly string[];
  readonly craft: readonly string[];
  readonly workers: number;
  readonly imu?: string;
}

const PARTS = [...new Set(TRIALS.map(({ part }) => part)), 'loop', 'imu'];

const someOf = (flags: string, names: readonly string[]) =>
  new Option(flags, `only these, with commas between: ${names.join(', ')}`)
    .default(names, 'all')
    .argParser((text) => {
      const chosen = text.split(',');
      if (chosen.every((name) => names.includes(name))) return chosen;
      throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`);
    });

function isChosen(trial: Trial, { part, craft, only }: Flags): boolean {
  if (!part.includes(trial.part) || !craft.includes(trial.craft)) return false;
  if (only) return only.some((text) => headingOf(trial).toLowerCase().includes(text.toLowerCase()));
  // Drawing every frame, driving for ten minutes or trying every rate is slow. Those parts must be asked for by name.
  return ![PIXELS, LAKE, RATES].includes(trial.part) || part !== PARTS;
}

async function report(flags: Flags): Promise<boolean> {
  const seeds = flags.seed ?? Array.from({ length: flags.seeds }, (_, index) => flags.from + index);
  const verdicts: boolean[] = [];
  function print({ text, passed }: { text: string; passed: boolean }): void {
    console.log(text);
    verdicts.push(passed);
  }

  // The quick parts come first, so that a wrong folder is found at once.
  if (flags.imu !== undefined) {
    const score = scoreImuFolder(flags.imu);
    print({ text: `${formatImuReport(score)}\n`, passed: score.passed });
  } else if (flags.part.includes('imu') && !flags.only) {
    console.log('Attitude is not scored: give the folder of recordings with --imu.\n');
  }
  if (flags.part.includes('loop') && !flags.only) print(reportLoops(seeds));

  const jobs = TRIALS.flatMap((trial, index) =>
    isChosen(trial, flags) ? seeds.map((seed) => ({ trial: index, seed })) : [],
  );
  if (jobs.length > 0) {
    const which = flags.seed?.join(', ') ?? `${flags.from} to ${flags.from + flags.seeds - 1}`;
    console.log(
      `\nSeeds ${which}. S is the standoff. "none": it never happened, or the run ended early.\n` +
        `Where a limit has two figures, they are for the median and for 95 runs in 100.\n${ACCEPTANCE_HEADER}`,
    );
  }
  const progress = progressOf(jobs.length);
  const runs: AcceptanceRun[] = [];
  await runJobs({
    jobs,
    run: runTrial,
    worker: new URL('./worker.js', import.meta.url),
    workers: flags.workers,
    each(run) {
      progress.clear();
      const trial = TRIALS[run.trial];
      if (runs.push(run) === seeds.length && trial) print(tabulate(trial, runs.splice(0), flags.perSeed));
      progress.step();
    },
  });
  if (verdicts.length === 0) throw new UserError('Those flags leave nothing to run.');
  const passed = verdicts.every(Boolean);
  console.log(passed ? '\nEvery limit that was run is met.' : '\nSome limits are missed.');
  return passed;
}

const flags = new Command('npm run acceptance --')
  .description('Runs the behaviours on many seeds, and holds them to their limits.')
  .option('--seeds <number>', 'how many seeds', wholeNumber(1), 100)
  .option('--from <seed>', 'the first seed', wholeNumber(0), 1)
  .addOption(
    new Option('--seed <seeds>', 'only these seeds, with commas between')
      .argParser((text) => text.split(',').map((seed) => wholeNumber(0)(seed)))
      .conflicts(['seeds', 'from']),
  )
  .option('--only <texts...>', 'only the rows whose heading has one of these texts in it')
  .option('--per-seed', "print each seed's values and faults", false)
  .addOption(someOf('--part <names>', PARTS))
  .addOption(someOf('--craft <names>', ALL_PRESETS))
  .option('--workers <number>', 'threads to use', wholeNumber(1), availableParallelism())
  .option('--imu <folder>', 'score the attitude filter on the recordings in this folder')
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse()
  .opts<Flags>();

try {
  process.exitCode = (await report(flags)) ? 0 : 1;
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(error.message);
  process.exitCode = error.exitStatus;
}
