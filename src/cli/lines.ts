import { createWriteStream, fstatSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { format } from 'node:util';
import { printable } from '../printable.js';

// Names, paths and devices' words reach the terminal through these two functions, which keep them as text.

const MAX_WAITING_BYTES = 256 * 1024;

/** Makes all that is printed through the console printable, whichever command or library prints it. */
export function guardConsole(): void {
  for (const level of ['log', 'info', 'warn', 'error'] as const) {
    const print = console[level].bind(console);
    console[level] = (...parts: unknown[]) => print(printable(format(...parts)));
  }
}

/**
 * Prints lines without ever waiting for their reader: a paused terminal or a full pipe must not hold up control.
 * `prefix` is for escape codes of our own.
 */
export function linePrinter(
  stream: NodeJS.WriteStream & { fd: number },
  prefix = '',
): (line: string) => void {
  // Node writes to terminals and files synchronously, and offers no public switch for the first.
  const { _handle: handle } = stream as { _handle?: { setBlocking?(blocking: boolean): void } };
  if (stream.isTTY) handle?.setBlocking?.(false);
  const isFile = fstatSync(stream.fd).isFile();
  const output: Writable = isFile ? createWriteStream('', { fd: stream.fd, autoClose: false }) : stream;
  output.on('error', () => undefined);
  return (line) => {
    if (output.writable && output.writableLength < MAX_WAITING_BYTES)
      output.write(`${prefix}${printable(line)}\n`);
  };
}
