import { cpuS, peakMb } from '../processes.js';
import type { Unobench } from '../unobench/index.js';
import type { BenchRow } from './report.js';
import { withBareLoop, withTwinhelm } from './rigs.js';

// Long enough for the compiler to have finished with the loop.
const WARM_UP_MS = 20_000;
const LOOP_HZ = 200;
const MAX_CPU_TIMES = 1.3;
const MAX_MEMORY_MB = 120;

const costOver = (seconds: number) => async (bench: Unobench, pid: number) => {
  const fromMs = await bench.wait(WARM_UP_MS);
  const fromS = cpuS(pid);
  const toMs = await bench.wait(seconds * 1e3);
  return {
    percent: (1e5 * (cpuS(pid) - fromS)) / (toMs - fromMs),
    peakMb: peakMb(pid),
  };
};

export async function cpu(seconds: number): Promise<BenchRow[]> {
  const stream = await withBareLoop('stream', costOver(seconds));
  const direct = await withBareLoop('direct', costOver(seconds));
  const ours = await withTwinhelm(async (bench, pid, run) => ({
    ...(await costOver(seconds)(bench, pid)),
    loopHz: run.statuses.at(-1)?.loopHz,
  }));
  const slowed = ours.loopHz === LOOP_HZ ? '' : `, but the loop had slowed to ${ours.loopHz} Hz`;
  const beside = (what: string, bare: typeof direct) => ({
    what,
    baseline: `${bare.percent.toFixed(1)}% of a core`,
    ours: `${ours.percent.toFixed(1)}%, ${(ours.percent / bare.percent).toFixed(2)} times${slowed}`,
  });
  return [
    {
      ...beside(`CPU at ${LOOP_HZ} Hz, beside a bare loop on twinhelm's own port`, direct),
      target: {
        text: `${MAX_CPU_TIMES} times`,
        met: !slowed && ours.percent <= MAX_CPU_TIMES * direct.percent,
      },
    },
    { ...beside('The same, beside a bare loop on serialport', stream), target: null },
    {
      what: 'Peak memory of the control process',
      baseline: '',
      ours: `${ours.peakMb.toFixed(0)} MB`,
      target: { text: `under ${MAX_MEMORY_MB} MB`, met: ours.peakMb < MAX_MEMORY_MB },
    },
  ];
}
