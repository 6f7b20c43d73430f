// A camera on the Pi's ribbon cable, through rpicam-vid.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../errors.js';
import type { CameraConfig } from '../hardware/camera.js';
import { FrameReader } from './frame-reader.js';
import { openPipe } from './pipe.js';
import { outputOf } from './program.js';
import { chooseMode, parseCameraList, type PiSensor } from './sensor-modes.js';
import { monotonicS, type Source } from './source.js';
import { Stamps } from './stamps.js';
import { VIDEO_GROUP_FIX } from './webcam.js';

const SUBJECT = 'The Pi camera';
// rpicam-vid writes each row with its padding, and a Pi 5 pads to this.
const ROW_ALIGNMENT_PX = 128;
const LIST_WITHIN_MS = 5000;
const MAX_LIST_BYTES = 64 * 1024;
const MAX_LINE_LENGTH = 4096;
export const NO_PI_CAMERA =
  'No Pi camera is found: switch the Pi off, and check both ends of the ribbon cable.';

/** The first camera, or null if there is none. One whose listing cannot be read is tried all the same. */
export async function findPiSensor(signal: AbortSignal): Promise<PiSensor | null> {
  const timeout = AbortSignal.timeout(LIST_WITHIN_MS);
  let text = '';
  const output = outputOf({
    program: 'rpicam-vid',
    args: ['--list-cameras'],
    signal: AbortSignal.any([signal, timeout]),
    onLine: (line) => (text += /no cameras available/i.test(line) ? `\n${line}\n` : ''),
    onEnd: () => undefined,
  });
  try {
    for await (const chunk of output) {
      text += chunk.toString('latin1');
      if (text.length > MAX_LIST_BYTES) break;
    }
  } catch (error) {
    if (!timeout.aborted) throw error;
  }
  return /no cameras available/i.test(text) ? null : parseCameraList(text);
}

function argsFor(sensor: PiSensor, config: CameraConfig, metadataPath: string): string[] {
  const { widthPx, heightPx, frameHz, shutterS } = config;
  return [
    ...['-t', '0', '-n', '--codec', 'yuv420', '--denoise', 'cdn_off', '--flush'],
    ...['--width', String(widthPx), '--height', String(heightPx), '--framerate', String(frameHz)],
    ...['--mode', chooseMode(sensor, config)],
    ...(shutterS === null ? ['--exposure', 'sport'] : ['--shutter', String(Math.round(shutterS * 1e6))]),
    // A Module 3 would hunt for focus, which also changes its focal length. This holds it at 2 m.
    ...(sensor.name?.startsWith('imx708') ? ['--lens-position', '0.5'] : []),
    ...['--metadata', metadataPath, '--metadata-format', 'txt', '-o', '-'],
  ];
}

function explain(log: string, detail: string): string {
  if (/Permission denied|Could not open any dmaHeap/i.test(log)) {
    return `${SUBJECT} may not be opened by this user: ${VIDEO_GROUP_FIX}`;
  }
  if (/failed to acquire|busy|in use/i.test(log))
    return `${SUBJECT} is busy: close the other program that uses it.`;
  if (/no cameras available/i.test(log)) return NO_PI_CAMERA;
  return `${SUBJECT} stopped (rpicam-vid: ${detail}): switch the Pi off, and check the ribbon cable.`;
}

/** Reads each frame's SensorTimestamp, in nanoseconds, from a named pipe of its own. */
function listenForStamps(stamps: Stamps) {
  const dir = mkdtempSync(join(tmpdir(), 'twinhelm-camera-'));
  const path = join(dir, 'metadata');
  const unlink = () => rmSync(dir, { recursive: true, force: true });
  execFileSync('mkfifo', [path]);
  let partLine = '';
  let count = 0;
  const { socket } = openPipe(path, (bytes) => {
    const lines = (partLine + Buffer.from(bytes).toString('latin1')).split('\n');
    partLine = (lines.pop() ?? '').slice(0, MAX_LINE_LENGTH);
    for (const line of lines) {
      const stampNs = /^SensorTimestamp=(\d+)/.exec(line)?.[1];
      if (stampNs !== undefined) stamps.stamped(count, Number(stampNs) / 1e9);
      // Both ends are open by now, so nothing need be left behind should this process be killed.
      if (line === '' && count++ === 0) unlink();
    }
  });
  socket.on('error', () => undefined);
  return {
    path,
    close() {
      socket.destroy();
      unlink();
    },
  };
}

export function piCamera(sensor: PiSensor, config: CameraConfig): Source {
  const { widthPx, heightPx, frameHz } = config;
  if (widthPx % ROW_ALIGNMENT_PX !== 0) {
    throw new UserError(
      `${SUBJECT} cannot give a picture ${widthPx} pixels wide: ` +
        `set the width in picture_px to a multiple of ${ROW_ALIGNMENT_PX}, such as 640.`,
    );
  }
  return {
    kind: 'device',
    name: sensor.name === null ? 'Pi camera' : `Pi camera ${sensor.name}`,
    subject: SUBJECT,
    async run(sink, signal) {
      const reader = new FrameReader({ widthPx, heightPx, frameHz, fullRange: true });
      const stamps = new Stamps();
      const metadata = listenForStamps(stamps);
      let errors: string[] = [];
      const output = outputOf({
        program: 'rpicam-vid',
        args: argsFor(sensor, config, metadata.path),
        signal,
        onLine(line) {
          if (/ERROR/.test(line))
            errors = [
              ...errors.slice(-4),
              line
                .replace(/^ERROR: |\*\*\*/g, '')
                .trim()
                .slice(-160),
            ];
        },
        onEnd(failure) {
          throw new UserError(explain(errors.join('\n'), errors.at(-1) ?? failure ?? 'no more frames'), 1);
        },
      });
      try {
        for await (let chunk of output) {
          while (chunk.length > 0) {
            chunk = chunk.subarray(reader.fill(chunk));
            if (reader.isFull) sink.frame(reader.take(), stamps.arrived(monotonicS()));
          }
        }
      } finally {
        metadata.close();
      }
    },
  };
}
