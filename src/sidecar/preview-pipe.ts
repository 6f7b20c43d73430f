// Previews go to the child on a pipe of their own, apart from the channel that carries a page's stop.
import type { Readable, Writable } from 'node:stream';
import { deserialize, serialize } from 'node:v8';
import type { Preview } from '../hardware/camera.js';

/** The pipe's descriptor in the child, after the three usual ones and the channel. */
export const PREVIEW_FD = 4;
const LENGTH_BYTES = 4;

/** Drops the preview if the last has not been taken yet. */
export function writePreview(pipe: Writable, preview: Preview): void {
  if (!pipe.writable || pipe.writableLength > 0) return;
  const body = serialize(preview);
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(body.length);
  pipe.write(length);
  pipe.write(body);
}

export function readPreviews(pipe: Readable, take: (preview: Preview) => void): void {
  let length: number | null = null;
  pipe.on('readable', () => {
    for (;;) {
      const wanted = length ?? LENGTH_BYTES;
      const bytes = pipe.read(wanted) as Buffer | null;
      // At the pipe's end, `read` gives whatever is left.
      if (bytes?.length !== wanted) return;
      if (length !== null) take(deserialize(bytes) as Preview);
      length = length === null ? bytes.readUInt32BE() : null;
    }
  });
}
