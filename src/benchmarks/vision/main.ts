import { Argument, Command } from 'commander';
import { explain } from '../../cli/program.js';
import { wholeNumber } from '../../cli/whole-number.js';
import { Random } from '../../sim/random.js';
import { BENCH_HEADER, type BenchRow, formatRow } from '../bench/report.js';
import { findRows, rangeRows } from './accuracy.js';
import { cpuRows } from './cpu.js';
import { falseTagRow } from './false-tags.js';
import { photographRows, readPhotographs } from './photographs.js';

const PARTS = ['cpu', 'finds', 'photos', 'false', 'range'] as const;
type Part = (typeof PARTS)[number];

interface Flags {
  readonly photos?: string;
  readonly trials: number;
  readonly frames: number;
  readonly seed: number;
}

async function report(chosen: readonly Part[], flags: Flags): Promise<void> {
  const read = flags.photos === undefined ? [] : await readPhotographs(flags.photos);
  const photographs = read.map(({ frame }) => frame);
  const random = new Random(flags.seed);
  const draws = { random, photographs, trials: flags.trials };
  const parts: Record<Part, () => Iterable<BenchRow>> = {
    cpu: () => cpuRows(random.fork('cpu'), photographs),
    finds: () => findRows(draws),
    photos: () =>
      read.length > 0
        ? photographRows(read)
        : [{ what: 'Tags in photographs', baseline: '', ours: 'not measured: add --photos', target: null }],
    false: () => [falseTagRow(flags.frames, random.fork('false'), photographs)],
    range: () => rangeRows(draws),
  };
  console.log(BENCH_HEADER);
  for (const part of chosen.length > 0 ? chosen : PARTS) {
    for (const row of parts[part]()) {
      console.log(formatRow(row));
      if (row.target?.met === false) process.exitCode = 1;
    }
  }
}

await new Command('npm run bench:vision --')
  .description(
    'Measures the tag detector and the ball tracker, beside libapriltag. It exits with 1 if a target is missed.',
  )
  .addArgument(new Argument('[parts...]', 'all, if none is named').choices(PARTS))
  .option('--photos <folder>', 'photographs of tags; mirrored, they are also used as backgrounds')
  .option('--trials <number>', 'drawings for each row of finds and range', wholeNumber(1, 2000), 300)
  .option('--frames <number>', 'frames with no tag', wholeNumber(1), 10_000)
  .option('--seed <number>', 'for the drawings', wholeNumber(1), 1)
  .exitOverride()
  .action(report)
  .parseAsync()
  .catch((error: unknown) => (process.exitCode = explain(error)));
