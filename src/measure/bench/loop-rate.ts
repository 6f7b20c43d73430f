import { boardMessageParser, elapsedUs, hostMessageParser } from '../../hardware/wire/index.js';
import type { Unobench } from '../unobench/index.js';
import type { Row } from './report.js';
import { withBareLoop, withStock, withTwinhelm } from './rigs.js';

const IMU_BYTES = 14;
const ANSWERED_SHARE = 0.999;

/** What crossed the emulated board's own wires. */
async function trace(bench: Unobench, seconds: number) {
  const fromMs = await bench.send('trace on');
  await bench.wait(seconds * 1e3);
  const toMs = await bench.send('trace off');
  const events = bench.events.filter(({ timeMs }) => timeMs >= fromMs && timeMs <= toMs);
  const rateHz = (address: string) =>
    (events.filter(({ kind, text }) => kind === 'read' && text === address).length * 1e3) / (toMs - fromMs);
  return { events, imuHz: rateHz('68'), cameraHz: rateHz('54') };
}

/**
 * A sample is answered when a command that echoes its time has reached the board before the next is read.
 * The bare loop echoes nothing, so any command in that span counts for it.
 */
function answeredShare(events: Unobench['events'], mustEcho: boolean): number {
  const count = { samples: 0, answered: 0 };
  let sampleUs: number | null = null;
  const fromBoard = boardMessageParser((message) => {
    if (message.kind === 'i2c' && message.slot !== null && message.bytes.length === IMU_BYTES) {
      sampleUs = message.timeUs;
    }
  });
  const fromHost = hostMessageParser((message) => {
    if (message.kind !== 'command' || sampleUs === null) return;
    if (mustEcho && elapsedUs(sampleUs, message.echoUs) < 0) return;
    count.answered++;
    sampleUs = null;
  });
  const isSample = ({ kind, text }: Unobench['events'][number]) => kind === 'read' && text === '68';
  for (const event of events.slice(events.findIndex(isSample), events.findLastIndex(isSample))) {
    if (event.kind === 'tx') fromBoard.push(Buffer.from(event.text, 'hex'));
    if (event.kind === 'rx') fromHost.push(Buffer.from(event.text, 'hex'));
    if (!isSample(event)) continue;
    count.samples++;
    sampleUs = null;
  }
  return count.answered / count.samples;
}

export async function loopRate(seconds: number): Promise<Row[]> {
  const stock = await withStock((bench) => trace(bench, Math.min(seconds, 5)));
  const ours = await withTwinhelm((bench) => trace(bench, seconds));
  const bare = await withBareLoop('direct', (bench) => trace(bench, seconds));
  const share = answeredShare(ours.events, true);
  return [
    {
      what: 'Loop rate',
      baseline: `${stock.imuHz.toFixed(0)} Hz, no camera`,
      ours: `${ours.imuHz.toFixed(0)} Hz, camera polled at ${ours.cameraHz.toFixed(0)} Hz`,
      target: {
        text: '200 Hz, camera at 60',
        met: Math.round(ours.imuHz) >= 200 && Math.round(ours.cameraHz) >= 60,
      },
    },
    {
      what: 'Samples answered before the next',
      baseline: `${(100 * answeredShare(bare.events, false)).toFixed(2)}% for a bare loop`,
      ours: `${(100 * share).toFixed(2)}%`,
      target: { text: `${100 * ANSWERED_SHARE}%`, met: share >= ANSWERED_SHARE },
    },
  ];
}
