import { cpus } from 'node:os';
import { Argument, Command } from 'commander';
import { captureLatency, captureMemory } from './capture.js';
import { controlStep } from './computing.js';
import { latency } from './latency.js';
import { logSize } from './log-size.js';
import { loopRate } from './loop-rate.js';
import { growth, memory } from './memory.js';
import { longPaths } from './paths.js';
import { cpu } from './process-cost.js';
import { formatRow, BENCH_HEADER, type BenchRow } from './report.js';
import { routeLoading } from './route-loading.js';
import { routeFeed } from './route-feed.js';
import { routesInTick } from './routes-in-tick.js';
import { simulator } from './simulator.js';
import { slowComputer } from './slow-computer.js';
import { startUp } from './start-up.js';
import { video } from './video.js';

const PARTS: Record<string, (seconds: number) => BenchRow[] | Promise<BenchRow[]>> = {
  latency,
  'loop-rate': loopRate,
  'slow-computer': slowComputer,
  cpu,
  'start-up': startUp,
  memory,
  growth,
  'log-size': logSize,
  'camera-latency': captureLatency,
  'camera-memory': captureMemory,
  video,
  'route-feed': routeFeed,
  step: controlStep,
  paths: longPaths,
  'route-files': routeLoading,
  'route-ticks': routesInTick,
  simulator,
};

const program = new Command('npm run bench --')
  .description('Measures twinhelm beside its baselines. Run it on a machine that is doing nothing else.')
  .addArgument(new Argument('[parts...]', 'only these').choices(Object.keys(PARTS)))
  .option('--seconds <number>', 'how long each real-time measurement lasts', '60')
  .parse();
const seconds = Number(program.opts<{ seconds: string }>().seconds);
if (!(seconds >= 1)) program.error('--seconds must be a number, 1 or more.', { exitCode: 2 });

console.log(
  `${cpus().length} cores of ${cpus()[0]?.model ?? 'an unknown CPU'}, Node ${process.version}\n\n${BENCH_HEADER}`,
);
for (const [name, measure] of Object.entries(PARTS)) {
  if (program.args.length > 0 && !program.args.includes(name)) continue;
  for (const row of await measure(seconds)) {
    console.log(formatRow(row));
    if (row.target?.met === false) process.exitCode = 1;
  }
}
