// A named pipe that carries YUV4MPEG2, from one writer after another.
import { constants, fstatSync, openSync, statSync } from 'node:fs';
import { type OnReadOpts, Socket, type SocketConstructorOpts } from 'node:net';
import { UserError } from '../errors.js';
import type { FrameFormat } from './frame-reader.js';
import type { FrameSink, Source } from './source.js';
import { BadVideo, STEERING_LIMIT, Y4mParser } from './y4m.js';

const CHUNK_BYTES = 64 * 1024;
const CHECK_MS = 500;

/** A stream's header comes only once, so a reader that takes over from another must be told the format. */
export interface PipeMemory {
  readonly format: FrameFormat | null;
  remember(path: string, format: FrameFormat | null): void;
}

/** Opens without waiting for a writer. Every piece comes in the same buffer, which leaves nothing to collect. */
export function openPipe(path: string, onBytes: (bytes: Uint8Array) => void): { socket: Socket; fd: number } {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const buffer = Buffer.alloc(CHUNK_BYTES);
  const options: SocketConstructorOpts & { onread: OnReadOpts } = {
    fd,
    writable: false,
    onread: {
      buffer,
      callback(length) {
        onBytes(buffer.subarray(0, length));
        return true;
      },
    },
  };
  return { socket: new Socket(options), fd };
}

/** Resolves when the writer has gone. */
function readOneWriter(
  path: string,
  memory: PipeMemory,
  sink: FrameSink,
  signal: AbortSignal,
): Promise<void> {
  const parser = new Y4mParser(`The stream in ${path}`, STEERING_LIMIT);
  let { format } = memory;
  let refusal: string | null = null;
  if (format) parser.resynchronise(format);

  const { socket, fd } = openPipe(path, (bytes) => {
    try {
      for (const frame of parser.push(bytes)) {
        refusal = null;
        sink.frame(frame);
      }
    } catch (error) {
      if (!(error instanceof BadVideo)) throw error;
      refusal = error.message;
      parser.resynchronise();
    }
    if (refusal !== null) sink.problem(refusal);
    if (parser.format !== format) memory.remember(path, (format = parser.format));
  });

  return new Promise((resolve, reject) => {
    const { ino } = fstatSync(fd);
    const check = setInterval(() => {
      if (statSync(path, { throwIfNoEntry: false })?.ino === ino) return;
      socket.destroy(new UserError(`The pipe ${path} has been removed: make it again with mkfifo.`, 1));
    }, CHECK_MS);
    const stop = () => socket.destroy();
    signal.addEventListener('abort', stop);
    socket.on('error', reject).on('close', () => {
      clearInterval(check);
      signal.removeEventListener('abort', stop);
      if (!signal.aborted)
        sink.problem(refusal ?? `The program that wrote to ${path} has ended: start it again.`);
      resolve();
    });
  });
}

export const namedPipe = (path: string, memory: PipeMemory): Source => ({
  kind: 'pipe',
  name: 'Video stream',
  subject: `The pipe ${path}`,
  async run(sink, signal) {
    memory.remember(path, memory.format);
    while (!signal.aborted) {
      await readOneWriter(path, memory, sink, signal);
      memory.remember(path, null);
    }
  },
});
