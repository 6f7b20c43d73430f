// A picture or a clip in a camera's place: played at its own speed, over and over.
import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame } from '../vision/index.js';
import { readClip } from './clip.js';
import { type FrameSink, monotonicS, RECORDING, type Source } from './source.js';
import { BadVideo, STEERING_LIMIT } from './y4m.js';

const MAX_HZ = 120;
// ffmpeg cannot loop every kind of still picture, and has no need to.
const STILL = /\.(png|jpe?g|bmp|p[bgp]m|tiff?|webp)$/i;

async function play(path: string, usualHz: number, sink: FrameSink, signal: AbortSignal): Promise<never> {
  let dueS = monotonicS();
  async function show(frame: Frame, frameHz: number): Promise<void> {
    // A slow clip's frames are shown several times each, or the gaps would count as faults.
    const showings = Math.max(1, Math.round(usualHz / frameHz));
    for (let i = 0; i < showings; i++) {
      dueS = Math.max(dueS + 1 / (Math.min(frameHz, MAX_HZ) * showings), monotonicS());
      await sleep(Math.max(0, dueS - monotonicS()) * 1e3, undefined, { signal });
      sink.frame(frame);
    }
  }
  for (;;) {
    let last: Frame | null = null;
    let count = 0;
    for await (const { frame, frameHz } of readClip(path, {
      limit: STEERING_LIMIT,
      loop: !STILL.test(path),
      signal,
    })) {
      await show(frame, frameHz ?? usualHz);
      last = frame;
      count++;
    }
    while (count === 1 && last) await show(last, usualHz);
  }
}

const versionOf = (path: string): Promise<string> =>
  stat(path).then(({ size, mtimeMs }) => `${size} ${mtimeMs}`, String);

export const playback = (path: string, usualHz: number): Source => ({
  kind: 'file',
  name: RECORDING,
  subject: `The clip ${path}`,
  async run(sink, signal) {
    const version = await versionOf(path);
    try {
      await play(path, usualHz, sink, signal);
    } catch (error) {
      if (!(error instanceof BadVideo)) throw error;
      // Playing its good part again and again would make the fault come and go, so this waits for another file.
      do {
        sink.problem(error.message);
        await sleep(250, undefined, { signal });
      } while ((await versionOf(path)) === version);
      throw error;
    }
  },
});
