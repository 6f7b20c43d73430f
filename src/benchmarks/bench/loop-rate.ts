import { boardMessageParser, elapsedUs, hostMessageParser } from '../../hardware/wire/index.js';
import type { Unobench } from '../unobench/index.js';
import type { BenchRow } from './report.js';
import { withBareLoop, withStock, withTwinhelm } from './rigs.js';

const IMU_BYTES = 14;
const ANSWERED_SHARE = 0.999;

/** What crossed the emulated board's own wires. */
async function trace(bench: Unobench, seconds: number) {
  const fromMs = await bench.send('trace on');
  const toMs = await bench.sendAfterQuiet(seconds * 1e3, 'trace off');
  const events = bench.events.filter(({ timeMs }) => timeMs >= fromMs && timeMs <= toMs);
  const rateHz = (address: string) =>
    (events.filter(({ kind, text }) => kind === 'read' && text === address).length * 1e3) / (toMs - fromMs);
  return { events, imuHz: rateHz('68'), cameraHz: rateHz('54') };
}

/**
 * A sample is answered when a command that echoes its time has reached the board before the next is read.
 * The bare loop echoes nothing, so any command after the sample counts for it.
 */
function answers(events: Unobench['events'], mustEcho: boolean) {
  const samples: { stampUs: number; readMs: number; answeredMs: number }[] = [];
  let nowMs = 0;
  let readMs: number | null = null;
  // The driver also reads the chip's settings once a second, so a read is a sample only if its reply says so.
  const fromBoard = boardMessageParser((message) => {
    if (message.kind !== 'i2c' || message.slot === null || message.bytes.length !== IMU_BYTES) return;
    if (readMs !== null) samples.push({ stampUs: message.timeUs, readMs, answeredMs: Infinity });
  });
  const fromHost = hostMessageParser((message) => {
    const sample = samples.at(-1);
    if (message.kind !== 'command' || !sample) return;
    if (mustEcho && elapsedUs(sample.stampUs, message.echoUs) < 0) return;
    sample.answeredMs = Math.min(sample.answeredMs, nowMs);
  });
  for (const { kind, text, timeMs } of events) {
    nowMs = timeMs;
    if (kind === 'read' && text === '68') readMs = timeMs;
    if (kind === 'tx') fromBoard.push(Buffer.from(text, 'hex'));
    if (kind === 'rx') fromHost.push(Buffer.from(text, 'hex'));
  }
  const count = samples.length - 1;
  const answered = samples.filter(({ answeredMs }, index) => answeredMs < (samples[index + 1]?.readMs ?? 0));
  const spanMs = (samples.at(-1)?.readMs ?? NaN) - (samples[0]?.readMs ?? NaN);
  return { count, share: answered.length / count, rateHz: (count * 1e3) / spanMs };
}

export async function loopRate(seconds: number): Promise<BenchRow[]> {
  const stock = await withStock((bench) => trace(bench, Math.min(seconds, 5)));
  const ours = await withTwinhelm((bench) => trace(bench, seconds));
  const bare = await withBareLoop('direct', (bench) => trace(bench, seconds));
  const { count, share, rateHz } = answers(ours.events, true);
  return [
    {
      what: 'Loop rate',
      baseline: `${stock.imuHz.toFixed(0)} Hz, no camera`,
      ours: `${rateHz.toFixed(0)} Hz, camera polled at ${ours.cameraHz.toFixed(0)} Hz`,
      target: {
        text: '200 Hz, camera at 60',
        met: Math.round(rateHz) >= 200 && Math.round(ours.cameraHz) >= 60,
      },
    },
    {
      what: `Samples answered before the next, of ${count}`,
      baseline: `${(100 * answers(bare.events, false).share).toFixed(2)}% for a bare loop`,
      ours: `${(100 * share).toFixed(2)}%`,
      target: { text: `${100 * ANSWERED_SHARE}%`, met: share >= ANSWERED_SHARE },
    },
  ];
}
