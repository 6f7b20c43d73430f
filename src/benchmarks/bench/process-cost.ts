import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../package.js';
import { childrenOf, peakMb } from '../processes.js';
import type { Unobench } from '../unobench/index.js';
import type { BenchRow } from './report.js';
import { withBareLoop, withTwinhelm } from './rigs.js';

// Long enough for the compiler to have finished with the loop.
const WARM_UP_MS = 20_000;
const MAX_CPU_TIMES = 2;
const MAX_MEMORY_MB = 120;
const MAX_GROWTH_MB = 1;

/** Of all its threads, to the nanosecond, where /proc/PID/stat would count in hundredths of a second. */
const cpuS = (pid: number): number =>
  readdirSync(`/proc/${pid}/task`)
    .map((task) => parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8')) / 1e9)
    .reduce((sum, each) => sum + each);

const costOver = (seconds: number) => async (bench: Unobench, pid: number) => {
  const fromMs = await bench.wait(WARM_UP_MS);
  const fromS = cpuS(pid);
  const toMs = await bench.wait(seconds * 1e3);
  const children = childrenOf(pid);
  return {
    percent: (1e5 * (cpuS(pid) - fromS)) / (toMs - fromMs),
    peakMb: peakMb(pid),
    childrenMb: children.reduce((sum, child) => sum + peakMb(child), 0),
  };
};

export async function cpu(seconds: number): Promise<BenchRow[]> {
  const stream = await withBareLoop('stream', costOver(seconds));
  const direct = await withBareLoop('direct', costOver(seconds));
  const ours = await withTwinhelm(costOver(seconds));
  const beside = (what: string, bare: typeof ours) => ({
    what,
    baseline: `${bare.percent.toFixed(1)}% of a core`,
    ours: `${ours.percent.toFixed(1)}%, ${(ours.percent / bare.percent).toFixed(2)} times`,
  });
  return [
    {
      ...beside('CPU, beside a bare loop on serialport', stream),
      target: {
        text: `at most ${MAX_CPU_TIMES} times`,
        met: ours.percent <= MAX_CPU_TIMES * stream.percent,
      },
    },
    { ...beside("CPU, beside a bare loop on twinhelm's own port", direct), target: null },
    {
      what: 'Peak memory of the control process',
      baseline: '',
      ours: `${ours.peakMb.toFixed(0)} MB`,
      target: { text: `under ${MAX_MEMORY_MB} MB`, met: ours.peakMb < MAX_MEMORY_MB },
    },
    {
      what: 'Peak memory of the cockpit and log process',
      baseline: '',
      ours: `${ours.childrenMb.toFixed(0)} MB`,
      target: null,
    },
  ];
}

export function growth(): BenchRow[] {
  const dir = mkdtempSync(join(tmpdir(), 'twinhelm-bench-'));
  const script = packagePath('dist/benchmarks/bench/programs/long-run.js');
  const output = execFileSync(process.execPath, ['--expose-gc', script, dir], { encoding: 'utf8' });
  rmSync(dir, { recursive: true });
  const [early, late] = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { mode: string; rssMb: number; heapMb: number });
  if (!early || late?.mode !== 'follow') throw new Error(`The long run did not keep following:\n${output}`);
  const text = ({ heapMb, rssMb }: typeof early) =>
    `${heapMb.toFixed(1)} MB live, ${rssMb.toFixed(0)} MB resident`;
  return [
    {
      what: 'Memory after 60 simulated minutes, simulator included',
      baseline: `${text(early)} after 6`,
      ours: text(late),
      target: { text: 'flat', met: late.heapMb - early.heapMb < MAX_GROWTH_MB },
    },
  ];
}
