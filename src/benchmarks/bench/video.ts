// What the cockpit's video gives its viewers, and what it costs each process.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { DRAWN, LENGTH_BYTES, VIDEO_PATH } from '../../cockpit/video/messages.js';
import { MAX_VIDEO_VIEWERS } from '../../cockpit/video/viewers.js';
import { setKeys } from '../../config/edit.js';
import { parseRig } from '../../config/rig.js';
import { Renderer } from '../../sim/picture/renderer.js';
import { turretStage } from '../../sim/picture/stage.js';
import { Random } from '../../sim/random.js';
import { markerAt } from '../../sim/world/setting.js';
import { World } from '../../sim/world/world.js';
import { cameraProcessOf, childrenOf, peakMb } from '../processes.js';
import type { Unobench } from '../unobench/index.js';
import type { BenchRow } from './report.js';
import { QUICK_BOAT, withTwinhelm } from './rigs.js';
import { inScratch } from './scratch.js';

const MIN_FRAME_HZ = 10;
const WARM_UP_MS = 15_000;
const SETTLE_MS = 2000;
const TICKS_PER_S = 100;

/** User and system time. Unlike a sum over its threads, this includes the encoder's, which come and go. */
function cpuS(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_S;
}

/** A second of the simulator's pond, with a tag at the standoff. */
function pondClip(rigText: string): Buffer {
  const rig = parseRig(rigText);
  const world = new World({ nowS: () => 0 }, rig, { markers: [markerAt(rig, { x: 1.5, y: 0 })] });
  const renderer = new Renderer({ widthPx: 640, heightPx: 480, focalPx: 554, barrel: 0 }, new Random(1));
  const frames = Array.from({ length: 30 }, (_, index) => {
    const { y, u, v } = renderer.draw(turretStage(rig)({ ...world.outlook(), timeS: index / 30 }));
    return Buffer.concat([Buffer.from('FRAME\n'), y, u, v]);
  });
  return Buffer.concat([Buffer.from('YUV4MPEG2 W640 H480 F30:1 C420jpeg XCOLORRANGE=FULL\n'), ...frames]);
}

function watch(port: string, answers: boolean) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}${VIDEO_PATH}`);
  const jpegs: Buffer[] = [];
  socket.on('message', (data: Buffer) => {
    jpegs.push(data.subarray(LENGTH_BYTES + data.readUInt32BE()));
    if (answers) socket.send(DRAWN);
  });
  return { socket, jpegs };
}

async function measure(bench: Unobench, control: number, port: string, seconds: number): Promise<BenchRow[]> {
  const camera = cameraProcessOf(control) ?? NaN;
  const cockpit = childrenOf(control).find((pid) => pid !== camera) ?? NaN;
  const pids = [control, camera, cockpit];

  /** Of several viewers, the last never asks for another picture. */
  async function costWith(count: number) {
    const viewers = Array.from({ length: count }, (_, index) =>
      watch(port, index === 0 || index < count - 1),
    );
    const fromMs = await bench.wait(SETTLE_MS);
    const fromS = pids.map(cpuS);
    viewers[0]?.jpegs.splice(0);
    const tookS = ((await bench.wait(seconds * 1e3)) - fromMs) / 1e3;
    const percents = pids.map((pid, at) => ((100 * (cpuS(pid) - (fromS[at] ?? 0))) / tookS).toFixed(1));
    for (const { socket } of viewers) socket.terminate();
    return { cpu: `${percents.join('%, ')}%`, jpegs: viewers[0]?.jpegs ?? [], tookS };
  }

  async function rateRow(
    what: string,
    { jpegs, tookS }: Awaited<ReturnType<typeof costWith>>,
  ): Promise<BenchRow> {
    const { default: sharp } = await import('sharp');
    const { width, height } = await sharp(jpegs[0]).metadata();
    const frameHz = jpegs.length / tookS;
    const mbitPerS = (8 * jpegs.reduce((sum, { length }) => sum + length, 0)) / tookS / 1e6;
    return {
      what,
      baseline: '',
      ours: `${width}x${height} at ${frameHz.toFixed(1)} a second, ${mbitPerS.toFixed(1)} Mbit/s`,
      target: {
        text: `320x240 at ${MIN_FRAME_HZ}`,
        met: width >= 320 && height >= 240 && frameHz >= MIN_FRAME_HZ,
      },
    };
  }

  await bench.wait(WARM_UP_MS);
  const before = await costWith(0);
  const hasEncoder = readFileSync(`/proc/${cockpit}/maps`, 'utf8').includes('libvips');
  const memory = () => pids.map((pid) => peakMb(pid).toFixed(0)).join(', ') + ' MB';
  const unwatchedMb = memory();
  const one = await costWith(1);
  const many = await costWith(MAX_VIDEO_VIEWERS);
  const after = await costWith(0);
  const beside = (what: string, baseline: string, ours: string) => ({ what, baseline, ours, target: null });
  const ofEach = 'of the control, camera and cockpit processes';
  return [
    await rateRow('Video, one viewer', one),
    await rateRow(`Video, ${MAX_VIDEO_VIEWERS} viewers with one stalled`, many),
    beside(`CPU ${ofEach}, one viewer`, `${before.cpu} with none`, one.cpu),
    beside('The same once the viewers have gone', before.cpu, after.cpu),
    beside(`Peak memory ${ofEach}, with viewers`, `${unwatchedMb} with none`, memory()),
    {
      ...beside('The encoder before the first viewer', '', hasEncoder ? 'loaded' : 'not loaded'),
      target: { text: 'not loaded', met: !hasEncoder },
    },
  ];
}

export const video = (seconds: number): Promise<BenchRow[]> =>
  inScratch((dir) => {
    const clip = join(dir, 'pond.y4m');
    const rigText = setKeys(QUICK_BOAT, { 'tracker.type': 'camera', 'tracker.source': clip });
    writeFileSync(clip, pondClip(rigText));
    return withTwinhelm(
      (bench, pid, run) => measure(bench, pid, /Cockpit: \S+:(\d+)/.exec(run.stderr)?.[1] ?? '', seconds / 4),
      rigText,
    );
  });
