// Pictures and clips, read to their end with no frame dropped.
import { open } from 'node:fs/promises';
import { resolve } from 'node:path';
import { codeOf, messageOf, UserError } from '../errors.js';
import type { Frame } from '../vision/index.js';
import { complaintIn, ffmpegArgs } from './ffmpeg.js';
import { outputOf } from './program.js';
import { BadVideo, type SizeLimit, tooLarge, VIEWING_LIMIT, Y4mParser } from './y4m.js';

export interface ClipOptions {
  readonly limit?: SizeLimit;
  readonly signal?: AbortSignal;
  /** Starts the clip again at its end, with no gap. A picture still ends. */
  readonly loop?: boolean;
  /** For a named pipe, which carries YUV4MPEG2 whatever it is called. */
  readonly isY4m?: boolean;
}

export interface ClipFrame {
  /** It stays whole until the next one has been given. */
  readonly frame: Frame;
  readonly frameHz: number | null;
}

const CHUNK_BYTES = 256 * 1024;
// A decoder pads a picture to whole blocks before ffmpeg checks its size. The exact limit is the parser's.
const PADDING = 1.1;

/** Not a stream, which reads ahead: a read that waits on an idle pipe would keep the process from ending. */
async function* fileBytes(path: string, buffer: Buffer, signal: AbortSignal): AsyncGenerator<Buffer> {
  const explain = (error: unknown): never => {
    throw new UserError(`${path} cannot be read (${codeOf(error) ?? messageOf(error)}): check the file.`);
  };
  const file = await open(path).catch(explain);
  try {
    for (;;) {
      signal.throwIfAborted();
      const { bytesRead } = await file.read(buffer).catch(explain);
      if (bytesRead === 0) return;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

async function* decodedBytes(path: string, limit: SizeLimit, loop: boolean, signal: AbortSignal) {
  const input = [
    // The size is checked before any memory is taken for it, and a playlist may name only files.
    ...['-max_pixels', String(Math.round(PADDING * limit.widthPx * limit.heightPx))],
    ...[
      '-protocol_whitelist',
      'file',
      ...(loop ? ['-stream_loop', '-1'] : []),
      '-i',
      `file:${resolve(path)}`,
    ],
  ];
  const seen = { damage: null as BadVideo | null };
  const refused = new AbortController();
  const output = outputOf({
    program: 'ffmpeg',
    args: ffmpegArgs(input),
    signal: AbortSignal.any([signal, refused.signal]),
    onLine(line) {
      const complaint = complaintIn(line);
      const size = /Picture size (\d+x\d+) (exceeds|is invalid)/.exec(complaint ?? '')?.[1];
      if (size !== undefined && !/^0x|x0$/.test(size)) refused.abort(tooLarge(path, size, limit));
      if (complaint === null || seen.damage) return;
      const detail = complaint.replace(`file:${resolve(path)}: `, '');
      seen.damage = new BadVideo(
        `${path} is cut short, damaged or not a picture or clip (ffmpeg says "${detail}"): copy or record it again.`,
      );
      // A loop has no end at which to say so.
      if (loop) refused.abort(seen.damage);
    },
    onEnd(failure) {
      if (seen.damage) throw seen.damage;
      if (failure) throw new UserError(`ffmpeg stopped while it read ${path} (${failure}): try again.`, 1);
    },
  });
  try {
    yield* output;
  } catch (error) {
    refused.signal.throwIfAborted();
    throw error;
  }
}

/** Every frame in order. A fault is thrown as a UserError, after the whole frames that came before it. */
export async function* readClip(path: string, options: ClipOptions = {}): AsyncGenerator<ClipFrame> {
  const { limit = VIEWING_LIMIT, signal = new AbortController().signal, loop = false } = options;
  const { isY4m = /\.y4m$/i.test(path) } = options;
  const parser = new Y4mParser(path, limit);
  // Kept from one round of a loop to the next: buffers that old are freed only once many have piled up.
  const buffer = Buffer.alloc(isY4m ? CHUNK_BYTES : 0);
  let frames;
  do {
    frames = 0;
    for await (const chunk of isY4m
      ? fileBytes(path, buffer, signal)
      : decodedBytes(path, limit, loop, signal)) {
      for (const frame of parser.push(chunk)) {
        frames++;
        yield { frame, frameHz: parser.format?.frameHz ?? null };
      }
    }
    parser.end();
  } while (loop && isY4m && frames > 1);
}
