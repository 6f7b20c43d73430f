import { createWriteStream, fstatSync } from 'node:fs';
import type { Writable } from 'node:stream';

const MAX_WAITING_BYTES = 256 * 1024;

/** Prints lines without ever waiting for their reader: a paused terminal or a full pipe must not hold up control. */
export function linePrinter(stream: NodeJS.WriteStream & { fd: number }): (line: string) => void {
  // Node writes to terminals and files synchronously, and offers no public switch for the first.
  const { _handle: handle } = stream as { _handle?: { setBlocking?(blocking: boolean): void } };
  if (stream.isTTY) handle?.setBlocking?.(false);
  const isFile = fstatSync(stream.fd).isFile();
  const output: Writable = isFile ? createWriteStream('', { fd: stream.fd, autoClose: false }) : stream;
  output.on('error', () => undefined);
  return (line) => {
    if (output.writable && output.writableLength < MAX_WAITING_BYTES) output.write(`${line}\n`);
  };
}
