import { fstatSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { MCAP_MAGIC, Opcode } from '@mcap/core';
import { MAX_RECORD_BYTES, placesOf, PREFIX_BYTES, readAt } from './records.js';
import { COMPRESSION, decompress, MAX_RATIO } from './zstd.js';

// Finds a log's chunks, on both sides of any damage. Only a chunk has a CRC, so nothing else is trusted for long.

/** Places from the start of a chunk, from the MCAP specification. The name of its compression is followed by a size. */
const CHUNK = { sizeAt: 25, crcAt: 33, nameLengthAt: 37, nameAt: 41 };
const SIZE_BYTES = 8;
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
  readonly isCompressed: boolean;
  /** Where in the file its records are, and how much of it they take up. */
  readonly storedAt: number;
  readonly storedBytes: number;
  /** These two are of the records once they are unpacked. */
  readonly sizeBytes: number;
  readonly crc: number;
}

/** A chunk's three sizes agree, which they do not by chance. Null where no chunk begins, or one that is too large. */
function chunkAt(fd: number, offset: number): ChunkHead | null {
  const head = readAt(fd, offset, CHUNK.nameAt + COMPRESSION.length + SIZE_BYTES);
  if (head.length < CHUNK.nameAt || head[0] !== CHUNK_OPCODE) return null;
  const nameEnd = CHUNK.nameAt + head.readUInt32LE(CHUNK.nameLengthAt);
  const headBytes = nameEnd + SIZE_BYTES;
  if (head.length < headBytes) return null;
  const name = head.toString('latin1', CHUNK.nameAt, nameEnd);
  const sizeAt = (at: number): number => Number(head.readBigUInt64LE(at));
  const [storedBytes, sizeBytes] = [sizeAt(nameEnd), sizeAt(CHUNK.sizeAt)];
  const isCompressed = name === COMPRESSION;
  const agrees =
    sizeAt(1) === headBytes + storedBytes - PREFIX_BYTES &&
    (isCompressed ? sizeBytes <= MAX_RATIO * storedBytes : name === '' && sizeBytes === storedBytes);
  if (!agrees || Math.max(sizeBytes, storedBytes) > MAX_RECORD_BYTES) return null;
  return {
    isCompressed,
    storedAt: offset + headBytes,
    storedBytes,
    sizeBytes,
    crc: head.readUInt32LE(CHUNK.crcAt),
  };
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

/** The records of each sound chunk, and of a last one that was cut off if it is not compressed. */
export function* readChunks(
  fd: number,
  from: number,
): Generator<{ offset: number; records: Buffer }, LogEnding> {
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

    const stored = readAt(fd, chunk.storedAt, chunk.storedBytes);
    if (stored.length < chunk.storedBytes && !endsWithMagic(fd)) {
      if (!chunk.isCompressed) yield { offset, records: stored };
      return { complete: false, damagedChunks };
    }
    const records: Buffer | null = chunk.isCompressed ? decompress(stored, chunk.sizeBytes) : stored;
    inDamage = !records || crc32(records) !== chunk.crc;
    if (!records || inDamage) damagedChunks++;
    else yield { offset, records };
    // Bytes may be missing from a damaged chunk, so its size does not say where the next begins.
    from = chunk.storedAt + (inDamage ? 0 : chunk.storedBytes);
  }
}
