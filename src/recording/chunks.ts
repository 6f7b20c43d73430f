import { closeSync, fstatSync, openSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { MCAP_MAGIC, Opcode } from '@mcap/core';
import { MAX_RECORD_BYTES, placesOf, PREFIX_BYTES, readAt } from './records.js';

// Finds a log's chunks, on both sides of any damage. Only a chunk has a CRC, so nothing else is trusted for long.

/** Places from the start of a chunk that is not compressed, from the MCAP specification. */
const CHUNK = { sizeAt: 25, crcAt: 33, compressionAt: 37, recordsSizeAt: 41, recordsAt: 49 };
const DATA_END_BYTES = 4;
const LAST_OPCODE: number = Opcode.DATA_END;
const CHUNK_OPCODE: number = Opcode.CHUNK;

/** How a reading ended. */
export interface LogEnding {
  /** False for a log that was cut off, or that is still being written. */
  readonly complete: boolean;
  /** Chunks that failed their CRC, and stretches in which none could be found. Both were skipped. */
  readonly damagedChunks: number;
}

interface ChunkHead {
  readonly sizeBytes: number;
  readonly crc: number;
}

/** A chunk states its size three times, which chance does not. Null where no chunk begins. */
function chunkAt(fd: number, offset: number): ChunkHead | null {
  const head = readAt(fd, offset, CHUNK.recordsAt);
  if (head.length < CHUNK.recordsAt || head[0] !== CHUNK_OPCODE) return null;
  const sizeAt = (at: number): number => Number(head.readBigUInt64LE(at));
  const sizeBytes = sizeAt(CHUNK.recordsSizeAt);
  const agrees =
    sizeAt(CHUNK.sizeAt) === sizeBytes &&
    sizeAt(1) === sizeBytes + CHUNK.recordsAt - PREFIX_BYTES &&
    head.readUInt32LE(CHUNK.compressionAt) === 0;
  return agrees && sizeBytes <= MAX_RECORD_BYTES ? { sizeBytes, crc: head.readUInt32LE(CHUNK.crcAt) } : null;
}

export function findChunk(fd: number, from: number, to?: number): number | null {
  for (const offset of placesOf(fd, Buffer.of(CHUNK_OPCODE), from, to))
    if (chunkAt(fd, offset)) return offset;
  return null;
}

/** Steps over other records to the next chunk, or to the end of the data. Null where that cannot be done. */
function walkToChunk(fd: number, offset: number): number | 'end' | null {
  for (;;) {
    const prefix = readAt(fd, offset, PREFIX_BYTES);
    if (prefix.length < PREFIX_BYTES) return null;
    const opcode = prefix.readUInt8(0);
    const length = Number(prefix.readBigUInt64LE(1));
    if (opcode === 0 || opcode > LAST_OPCODE || length > MAX_RECORD_BYTES) return null;
    if (opcode === CHUNK_OPCODE) return offset;
    if (opcode === LAST_OPCODE) return length === DATA_END_BYTES ? 'end' : null;
    offset += PREFIX_BYTES + length;
  }
}

function endsWithMagic(fd: number): boolean {
  const at = fstatSync(fd).size - MCAP_MAGIC.length;
  return at > 0 && readAt(fd, at, MCAP_MAGIC.length).equals(Buffer.from(MCAP_MAGIC));
}

/** The records of each sound chunk, and of a last one that was cut off, which has no CRC to check. */
export function* readChunks(
  path: string,
  from: number,
): Generator<{ offset: number; records: Buffer }, LogEnding> {
  const fd = openSync(path, 'r');
  try {
    let damagedChunks = 0;
    let inDamage = false;
    for (;;) {
      const walked: number | 'end' | null = inDamage ? null : walkToChunk(fd, from);
      if (walked === 'end') return { complete: endsWithMagic(fd), damagedChunks };
      const offset: number | null = walked !== null && chunkAt(fd, walked) ? walked : findChunk(fd, from);
      const chunk: ChunkHead | null = offset === null ? null : chunkAt(fd, offset);
      // In a log that does not end properly, trouble with no chunk after it is only the cut.
      if (offset === null || !chunk) {
        const complete = endsWithMagic(fd);
        return { complete, damagedChunks: damagedChunks + Number(complete && !inDamage) };
      }
      if (offset !== walked && !inDamage) damagedChunks++;

      const records = readAt(fd, offset + CHUNK.recordsAt, chunk.sizeBytes);
      if (records.length < chunk.sizeBytes && !endsWithMagic(fd)) {
        yield { offset, records };
        return { complete: false, damagedChunks };
      }
      inDamage = crc32(records) !== chunk.crc;
      if (inDamage) damagedChunks++;
      else yield { offset, records };
      // Bytes may be missing from a damaged chunk, so its size does not say where the next begins.
      from = offset + CHUNK.recordsAt + (inDamage ? 0 : chunk.sizeBytes);
    }
  } finally {
    closeSync(fd);
  }
}
