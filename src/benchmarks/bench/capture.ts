// How long a frame takes to become a sample, and how much memory the built-in camera takes.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync, writeSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { DRAWN, VIDEO_PATH } from '../../cockpit/video/messages.js';
import { setKeys } from '../../config/edit.js';
import { parseRig } from '../../config/rig.js';
import type { Cancel } from '../../hardware/host.js';
import { nodeHost } from '../../hardware/node/host.js';
import { packagePath } from '../../package.js';
import { type Drawing, type DrawnMarker, y4mClip, y4mFrame, y4mHeader } from '../clips.js';
import { cameraProcessOf, childrenOf, peakMb } from '../processes.js';
import type { Unobench } from '../unobench/index.js';
import { type BenchRow, percentile } from './report.js';
import { QUICK_BOAT, withTwinhelm } from './rigs.js';
import { inScratch } from './scratch.js';

const FRAME_HZ = 30;
const WARM_UP_FRAMES = 90;
const LIMITS = { medianMs: 5, p99Ms: 15, cameraMb: 90, controlMb: 120 };

/** A second of a marker that circles in front of clutter, or of the clutter alone. */
const scene = (marker: Pick<DrawnMarker, 'id'> | null): Drawing[] =>
  Array.from({ length: FRAME_HZ }, (_, index) => {
    const angleRad = (2 * Math.PI * index) / FRAME_HZ;
    const place = { xPx: 320 + 30 * Math.cos(angleRad), yPx: 240 + 30 * Math.sin(angleRad), sizePx: 92 };
    return {
      widthPx: 640,
      heightPx: 480,
      boxes: 150,
      noiseSeed: index,
      markers: marker ? [{ ...marker, ...place }] : [],
    };
  });

const cameraRig = (source: string, marker = 'tag'): string =>
  setKeys(QUICK_BOAT, { 'tracker.type': 'camera', 'tracker.source': source, 'tracker.marker': marker });

type Reader = (path: string, answered: () => void) => Cancel;

/** The time from each frame's last byte to its answer. A frame that is never answered counts as infinitely late. */
const delaysMs = (drawings: readonly Drawing[], seconds: number, read: Reader): Promise<number[]> =>
  inScratch(async (dir) => {
    const frames = drawings.map(y4mFrame);
    const path = join(dir, 'video');
    execFileSync('mkfifo', [path]);
    const delays: number[] = [];
    let sentAtMs = 0;
    const stop = read(path, () => delays.splice(-1, 1, performance.now() - sentAtMs));
    const pipe = await open(path, 'w');
    await pipe.writeFile(y4mHeader(drawings[0]));
    while (delays.length < WARM_UP_FRAMES + seconds * FRAME_HZ) {
      const next = sleep(1e3 / FRAME_HZ);
      const frame = frames[delays.length % frames.length] ?? Buffer.alloc(0);
      await pipe.writeFile(frame.subarray(0, -1));
      delays.push(Infinity);
      sentAtMs = performance.now();
      writeSync(pipe.fd, frame.subarray(-1));
      await next;
    }
    stop();
    await pipe.close();
    return delays.slice(WARM_UP_FRAMES);
  });

const bareReader =
  (drawing: Drawing): Reader =>
  (path, answered) => {
    const sizes = [y4mHeader(drawing), y4mFrame(drawing)].map(({ length }) => String(length));
    const child = fork(packagePath('dist/benchmarks/bench/programs/bare-reader.js'), [path, ...sizes]);
    child.on('message', answered);
    return () => void child.kill();
  };

const ourReader =
  (marker: string, markerCount: number): Reader =>
  (path, answered) => {
    const connection = parseRig(cameraRig(path, marker)).hardware.tracker?.connection;
    if (connection?.kind !== 'camera') throw new Error('The rig has no built-in camera.');
    const camera = nodeHost().cameras?.open('turret', connection.camera, {
      found: () => undefined,
      problem: () => undefined,
      result({ markers }) {
        if (markers.length === markerCount) answered();
      },
    });
    return () => camera?.close();
  };

export async function captureLatency(seconds: number): Promise<BenchRow[]> {
  const text = (ms: number[]) =>
    `median ${percentile(ms, 0.5).toFixed(1)} ms, p99 ${percentile(ms, 0.99).toFixed(1)} ms`;
  const rows: BenchRow[] = [];
  for (const [what, marker, drawn] of [
    ['tracking a tag', 'tag', { id: 1 }],
    ['searching for a tag', 'tag', null],
    ['tracking a ball', 'ball', {}],
  ] as const) {
    const drawings = scene(drawn);
    const bare = await delaysMs(drawings, seconds / 4, bareReader(drawings[0] ?? {}));
    const ours = await delaysMs(drawings, seconds / 2, ourReader(marker, drawn ? 1 : 0));
    rows.push({
      what: `A frame's last byte to its sample, ${what}, of ${ours.length}`,
      baseline: `${text(bare)} for a bare reader`,
      ours: text(ours),
      target: {
        text: `median ${LIMITS.medianMs} ms, p99 ${LIMITS.p99Ms} ms`,
        met: percentile(ours, 0.5) <= LIMITS.medianMs && percentile(ours, 0.99) <= LIMITS.p99Ms,
      },
    });
  }
  return rows;
}

/** `twinhelm run` with a clip as its camera, and a page that takes both the telemetry and the video. */
export const withWatchedCamera = <T>(measure: (bench: Unobench, pid: number) => Promise<T>): Promise<T> =>
  inScratch((dir) => {
    const [raw, clip] = [join(dir, 'clip.y4m'), join(dir, 'clip.avi')];
    writeFileSync(raw, y4mClip([...scene({ id: 1 }), ...scene(null)]));
    execFileSync('ffmpeg', ['-v', 'error', '-i', raw, '-c:v', 'mjpeg', '-q:v', '3', clip]);
    return withTwinhelm(async (bench, pid, run) => {
      await run.until('serving its cockpit', () => run.stderr.includes('Cockpit: '));
      const host = /http:\/\/([\w.:]+)/.exec(run.stderr)?.[1] ?? '';
      const connect = (path: string) => new WebSocket(`ws://${host}${path}`, { origin: `http://${host}` });
      const [page, viewer] = [connect('/socket'), connect(VIDEO_PATH)];
      viewer.on('message', () => viewer.send(DRAWN));
      try {
        await once(viewer, 'message');
        return await measure(bench, pid);
      } finally {
        page.terminate();
        viewer.terminate();
      }
    }, cameraRig(clip));
  });

export const captureMemory = (seconds: number): Promise<BenchRow[]> =>
  withWatchedCamera(async (bench, pid) => {
    await bench.wait(seconds * 1e3);
    const camera = cameraProcessOf(pid);
    const [ffmpeg] = childrenOf(camera ?? pid);
    if (camera === undefined || ffmpeg === undefined) throw new Error('The camera is not running.');
    const row = (what: string, mb: number, limitMb: number | null): BenchRow => ({
      what: `Peak memory of ${what}`,
      baseline: '',
      ours: `${mb.toFixed(0)} MB`,
      target: limitMb === null ? null : { text: `under ${limitMb} MB`, met: mb < limitMb },
    });
    return [
      row("the camera's process", peakMb(camera), LIMITS.cameraMb),
      row('the control process, with the camera and its video', peakMb(pid), LIMITS.controlMb),
      row('ffmpeg', peakMb(ffmpeg), null),
    ];
  });
