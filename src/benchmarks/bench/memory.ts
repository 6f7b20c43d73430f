// The memory of all our processes together, with the camera, the cockpit and the log at work.
import { execFileSync } from 'node:child_process';
import { cameraProcessOf, childrenOf, peakMb, proportionalMb, residentMb } from '../processes.js';
import { packagePath } from '../../package.js';
import { withWatchedCamera } from './capture.js';
import type { BenchRow } from './report.js';
import { inScratch } from './scratch.js';

const MAX_TOTAL_MB = 270;
const MAX_LIVE_GROWTH_MB = 1;
const READINGS = 6;
// A heap's resident size rises and falls by a few MB between collections.
const FLAT = { overS: 3600, withinMb: 10 };

const total = (pids: readonly number[], sizeMb: (pid: number) => number): number =>
  pids.reduce((sum, pid) => sum + sizeMb(pid), 0);

function idleNodeMb(): number {
  const printed = execFileSync(process.execPath, ['-p', 'process.memoryUsage.rss()'], { encoding: 'utf8' });
  return Number(printed) / 1e6;
}

export const memory = (seconds: number): Promise<BenchRow[]> =>
  withWatchedCamera(async (bench, control) => {
    const camera = cameraProcessOf(control);
    const cockpit = childrenOf(control).find((child) => child !== camera);
    if (camera === undefined || cockpit === undefined) throw new Error('A process is not running.');
    const pids = [control, camera, cockpit];
    const readingsMb: number[] = [];
    while (readingsMb.length < READINGS) {
      await bench.wait((seconds * 1e3) / READINGS);
      readingsMb.push(total(pids, residentMb));
    }
    const [firstMb = 0, ...laterMb] = readingsMb;
    const isFlat = Math.max(...laterMb) - firstMb <= FLAT.withinMb;
    const totalMb = total(pids, peakMb);
    const parts = Object.entries({ control, camera, 'cockpit and log': cockpit })
      .map(([name, pid]) => `${name} ${peakMb(pid).toFixed(0)}`)
      .join(', ');
    return [
      {
        what: 'Peak memory of our processes, with camera, cockpit, video and log',
        baseline: `${(pids.length * idleNodeMb()).toFixed(0)} MB for three idle Node processes`,
        ours: `${totalMb.toFixed(0)} MB: ${parts}`,
        target: { text: `${MAX_TOTAL_MB} MB`, met: totalMb <= MAX_TOTAL_MB },
      },
      {
        what: `Their memory over ${seconds} s, in ${READINGS} readings`,
        baseline: `${firstMb.toFixed(0)} MB at the first`,
        ours:
          `${laterMb.map((mb) => mb.toFixed(0)).join(', ')} MB; ` +
          `the last is ${total(pids, proportionalMb).toFixed(0)} with shared pages counted once`,
        target: seconds < FLAT.overS ? null : { text: `within ${FLAT.withinMb} MB`, met: isFlat },
      },
    ];
  });

export async function growth(): Promise<BenchRow[]> {
  const script = packagePath('dist/benchmarks/bench/programs/long-run.js');
  const output = await inScratch((dir) =>
    Promise.resolve(execFileSync(process.execPath, ['--expose-gc', script, dir], { encoding: 'utf8' })),
  );
  const [early, late] = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { mode: string; heapMb: number; logMb: number });
  if (!early || late?.mode !== 'follow') throw new Error(`The long run did not keep following:\n${output}`);
  const text = ({ heapMb, logMb }: typeof early) =>
    `${heapMb.toFixed(1)} MB live in control, ${logMb.toFixed(0)} MB resident in the log's process`;
  return [
    {
      what: 'Memory after 60 simulated minutes',
      baseline: `After 6: ${text(early)}`,
      ours: text(late),
      target: { text: 'flat', met: late.heapMb - early.heapMb < MAX_LIVE_GROWTH_MB },
    },
  ];
}
