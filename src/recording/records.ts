import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { codeOf } from '../errors.js';

// MCAP's framing, from its specification. The library's readers need a whole file, or at least whole chunks,
// and a power cut leaves neither.

/** An opcode and a 64-bit length. */
export const PREFIX_BYTES = 9;
/** Far above any record that we write, so that a damaged length cannot exhaust the memory. */
export const MAX_RECORD_BYTES = 64 * 2 ** 20;
const PAGE_BYTES = 4096;
const SEARCH_BYTES = 16 * PAGE_BYTES;

/** Gives less at the end of the file. A page that the card cannot read comes back as zeros, like any other damage. */
export function readAt(fd: number, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  try {
    return bytes.subarray(0, readSync(fd, bytes, 0, length, offset));
  } catch (error) {
    if (codeOf(error) !== 'EIO') throw error;
  }
  const end = Math.min(offset + length, fstatSync(fd).size);
  for (let at = offset; at < end;) {
    const pageEnd = Math.min(at + PAGE_BYTES - (at % PAGE_BYTES), end);
    const page = bytes.subarray(at - offset, pageEnd - offset);
    try {
      readSync(fd, page, 0, page.length, at);
    } catch {
      page.fill(0);
    }
    at = pageEnd;
  }
  return bytes.subarray(0, Math.max(end - offset, 0));
}

/** Each place between two offsets at which the pattern begins. */
export function* placesOf(fd: number, pattern: Buffer, from: number, to = Infinity): Generator<number, void> {
  for (let offset = from; offset < to; offset += SEARCH_BYTES) {
    const bytes = readAt(fd, offset, SEARCH_BYTES + pattern.length - 1);
    for (let at = bytes.indexOf(pattern); at >= 0; at = bytes.indexOf(pattern, at + 1)) yield offset + at;
    if (bytes.length < SEARCH_BYTES) return;
  }
}

export function readStart(path: string, length: number): Buffer {
  const fd = openSync(path, 'r');
  try {
    return readAt(fd, 0, length);
  } finally {
    closeSync(fd);
  }
}

/** The whole records inside a chunk. */
export function* innerRecords(bytes: Buffer): Generator<{ opcode: number; body: Buffer }, void> {
  for (let at = 0; at + PREFIX_BYTES <= bytes.length;) {
    const end = at + PREFIX_BYTES + Number(bytes.readBigUInt64LE(at + 1));
    if (end > bytes.length) return;
    yield { opcode: bytes.readUInt8(at), body: bytes.subarray(at + PREFIX_BYTES, end) };
    at = end;
  }
}

/** A run of strings, each after its 32-bit length, as far as they are whole. */
export function readStrings(bytes: Buffer): string[] {
  const strings: string[] = [];
  for (let at = 0; at + 4 <= bytes.length;) {
    const end = at + 4 + bytes.readUInt32LE(at);
    if (end > bytes.length) break;
    strings.push(bytes.toString('utf8', at + 4, end));
    at = end;
  }
  return strings;
}
