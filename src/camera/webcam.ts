// A V4L2 device, through ffmpeg.
import { UserError } from '../errors.js';
import type { CameraConfig } from '../hardware/camera.js';
import { complaintIn, ffmpegArgs } from './ffmpeg.js';
import { outputOf } from './program.js';
import { monotonicS, type Source } from './source.js';
import { Stamps } from './stamps.js';
import { STEERING_LIMIT, Y4mParser } from './y4m.js';

// USB 2 carries about 24 MB a second from one camera, and a raw pixel is two bytes.
const MAX_RAW_PIXELS_PER_S = 12e6;

export const VIDEO_GROUP_FIX = 'run "sudo usermod -aG video $USER" and log in again.';

function argsFor(path: string, { widthPx, heightPx, frameHz }: CameraConfig): string[] {
  const input = [
    ...['-probesize', '32', '-analyzeduration', '0', '-copyts', '-f', 'v4l2'],
    // Left to itself, ffmpeg takes a raw format if there is one, which costs a tenth as much to read.
    ...(widthPx * heightPx * frameHz > MAX_RAW_PIXELS_PER_S ? ['-input_format', 'mjpeg'] : []),
    ...['-video_size', `${widthPx}x${heightPx}`, '-framerate', String(frameHz), '-i', path],
  ];
  // This logs each frame's number and the kernel's stamp, here in microseconds.
  return ffmpegArgs(input, ['settb=AVTB', 'showinfo=checksum=0']);
}

function explain(subject: string, log: string, detail: string): string {
  if (/busy/i.test(log)) return `${subject} is busy: close the other program that uses it.`;
  if (/Permission denied/i.test(log)) return `${subject} may not be opened by this user: ${VIDEO_GROUP_FIX}`;
  if (/No such (device|file)|Input\/output error/i.test(log)) {
    return `${subject} has been unplugged: check its cable and its power.`;
  }
  if (/Inappropriate ioctl|Not a video capture device/i.test(log)) {
    return `${subject} is not a camera: choose another from "ls /dev/v4l/by-id".`;
  }
  return (
    `${subject} stopped (ffmpeg: ${detail}): ` +
    'check its cable, and that it supports the picture_px and frame_hz in the rig file.'
  );
}

export function webcam(path: string, config: CameraConfig): Source {
  const subject = `The webcam ${path}`;
  return {
    kind: 'device',
    name: 'Webcam',
    subject,
    async run(sink, signal) {
      const parser = new Y4mParser(subject, STEERING_LIMIT);
      const stamps = new Stamps();
      let complaints: string[] = [];
      const output = outputOf({
        program: 'ffmpeg',
        args: argsFor(path, config),
        signal,
        onLine(line) {
          const [, index, stampUs] = /\bn: *(\d+) +pts: *(\d+)/.exec(line) ?? [];
          if (index !== undefined) stamps.stamped(Number(index), Number(stampUs) / 1e6);
          const complaint = complaintIn(line);
          if (complaint !== null) complaints = [...complaints.slice(-4), complaint];
        },
        onEnd(failure) {
          const detail = failure?.startsWith('killed')
            ? failure
            : (complaints.at(-1) ?? failure ?? 'no more frames');
          throw new UserError(explain(subject, complaints.join('\n'), detail), 1);
        },
      });
      for await (const chunk of output) {
        for (const frame of parser.push(chunk)) sink.frame(frame, stamps.arrived(monotonicS()));
      }
    },
  };
}
