import { closeSync, openSync, readSync } from 'node:fs';

// MCAP's framing, from its specification. The library's readers need a whole file, or at least whole chunks,
// and a power cut leaves neither.

/** An opcode and a 64-bit length. */
const PREFIX_BYTES = 9;
/** Far above any record that we write, so that a damaged length cannot exhaust the memory. */
const MAX_RECORD_BYTES = 64 * 2 ** 20;

export interface RawRecord {
  readonly opcode: number;
  /** Where the record begins in the file. */
  readonly offset: number;
  readonly body: Buffer;
  /** False when the file ends inside it. */
  readonly whole: boolean;
}

function readAt(fd: number, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, offset));
}

export function readStart(path: string, length: number): Buffer {
  const fd = openSync(path, 'r');
  try {
    return readAt(fd, 0, length);
  } finally {
    closeSync(fd);
  }
}

/** Ends at the end of the file, or at bytes that cannot begin a record, such as the zeros after a power cut. */
export function* fileRecords(path: string, offset: number): Generator<RawRecord, void> {
  const fd = openSync(path, 'r');
  try {
    for (;;) {
      const prefix = readAt(fd, offset, PREFIX_BYTES);
      if (prefix.length < PREFIX_BYTES) return;
      const opcode = prefix.readUInt8(0);
      const length = Number(prefix.readBigUInt64LE(1));
      if (opcode === 0 || length > MAX_RECORD_BYTES) return;
      const body = readAt(fd, offset + PREFIX_BYTES, length);
      yield { opcode, offset, body, whole: body.length === length };
      offset += PREFIX_BYTES + length;
    }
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
