import { statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { MCAP_MAGIC, Opcode } from '@mcap/core';
import type { ControlConfig } from '../control/config.js';
import type { Inputs } from '../control/inputs.js';
import { codeOf, messageOf, UserError } from '../errors.js';
import { parseExact } from './exact-json.js';
import { CARRIED_INPUTS, FORMAT_VERSION, SIGNATURE, TOPICS } from './format.js';
import type { Entry, LoggedTick, LogHeader } from './format.js';
import { fileRecords, innerRecords, readStart, readStrings, type RawRecord } from './records.js';
import { beginsLikeLog, hasMagic, SIGNED_BYTES } from './signature.js';
import type { Scenery, LoggedTruth } from './truth.js';

// Places in a record's body, from the MCAP specification. A chunk's are for one that is not compressed.
const CHUNK = { crcAt: 24, recordsAt: 40 };
const MESSAGE = { sequenceAt: 2, dataAt: 22 };

const OPCODE: Record<'metadata' | 'chunk' | 'message' | 'footer', number> = {
  metadata: Opcode.METADATA,
  chunk: Opcode.CHUNK,
  message: Opcode.MESSAGE,
  footer: Opcode.FOOTER,
};

export interface Chunk {
  /** Give this to `chunks` to read again from here. */
  readonly offset: number;
  readonly entries: readonly Entry[];
}

/** How a reading ended. */
export interface LogEnding {
  /** False for a log that was cut off, or that is still being written. */
  readonly complete: boolean;
  /** Chunks that failed their CRC, and were skipped. */
  readonly damagedChunks: number;
}

/** Every reading streams from the file, a chunk at a time. */
export interface Log {
  readonly path: string;
  /** Null when the file was cut off before the end of its header. It then has no ticks. */
  readonly header: LogHeader | null;
  chunks(fromOffset?: number): Generator<Chunk, LogEnding>;
  ticks(): Generator<LoggedTick, void>;
}

function checkIsLog(path: string): void {
  const hint = 'Give a .mcap file that `twinhelm run` or `twinhelm sim --record` wrote.';
  let start: Buffer | null;
  try {
    start = statSync(path).isFile() ? readStart(path, SIGNED_BYTES) : null;
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'does not exist' : `cannot be read (${messageOf(error)})`;
    throw new UserError(`${path} ${cause}. ${hint}`);
  }
  if (!start) throw new UserError(`${path} is not a file. ${hint}`);
  if (start.length === 0) throw new UserError(`${path} is empty, so it is not a twinhelm log. ${hint}`);
  if (!hasMagic(start)) throw new UserError(`${path} is not a twinhelm log. ${hint}`);
  if (!beginsLikeLog(start)) {
    throw new UserError(`${path} is an MCAP file from another program, not a twinhelm log. ${hint}`);
  }
}

function parseHeader(path: string, body: Buffer): LogHeader {
  // The record's name and the size of its map come first, then keys and values by turns.
  const strings = readStrings(body.subarray(4 + SIGNATURE.length + 4));
  const field = (key: string): string => {
    const value = strings[strings.findIndex((text, at) => at % 2 === 0 && text === key) + 1];
    if (value === undefined || !strings.includes(key)) throw new Error(`it has no ${key}`);
    return value;
  };
  try {
    if (Number(field('format')) > FORMAT_VERSION) {
      throw new UserError(
        `${path} has log format ${field('format')}, and this twinhelm reads up to ${FORMAT_VERSION}. Update twinhelm.`,
      );
    }
    return {
      version: field('version'),
      // The first release did not write one.
      stateVersion: strings.includes('stateVersion') ? Number(field('stateVersion')) : 1,
      nodeVersion: field('nodeVersion'),
      startedAt: field('startedAt'),
      rigName: field('rigName'),
      rigText: field('rigText'),
      control: parseExact(field('control')) as ControlConfig,
      scenery: parseExact(field('scenery')) as Scenery | null,
    };
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      `The header of ${path} is damaged (${messageOf(error)}). Copy it from the craft again.`,
    );
  }
}

function readHeader(path: string): LogHeader | null {
  for (const { opcode, body, whole } of fileRecords(path, MCAP_MAGIC.length)) {
    if (opcode === OPCODE.metadata && whole) return parseHeader(path, body);
  }
  return null;
}

interface StoredTick {
  readonly inputs: Partial<Inputs>;
  readonly command: LoggedTick['command'];
  readonly events?: LoggedTick['events'];
}

function parseEntries(records: Buffer): Entry[] {
  const entries: Entry[] = [];
  let before: Partial<Inputs> = {};
  for (const { opcode, body } of innerRecords(records)) {
    if (opcode !== OPCODE.message || body.length < MESSAGE.dataAt) break;
    const topic = TOPICS[body.readUInt16LE(0)];
    // A topic that a later release added is passed over.
    if (topic === undefined) continue;
    const index = body.readUInt32LE(MESSAGE.sequenceAt);
    let message: unknown;
    try {
      message = parseExact(body.toString('utf8', MESSAGE.dataAt));
    } catch {
      // The last chunk of a cut-off log has no CRC to check, and can end in bytes that were never written.
      break;
    }
    if (topic === '/tick') {
      const { inputs: stored, command, events = [] } = message as StoredTick;
      const inputs: Record<string, unknown> = { actions: [], ...stored };
      for (const name of CARRIED_INPUTS) if (name in before) inputs[name] ??= before[name];
      before = inputs;
      entries.push({ topic, index, inputs: before as Inputs, command, events });
    } else if (topic === '/truth') {
      const { timeS, ...truth } = message as LoggedTruth & { timeS: number };
      entries.push({ topic, index, timeS, truth });
    } else if (topic === '/checkpoint') {
      entries.push({ topic, index, ...(message as { timeS: number; state: unknown }) });
    }
  }
  return entries;
}

const isDamaged = ({ body, whole }: RawRecord): boolean =>
  whole &&
  (body.length < CHUNK.recordsAt || crc32(body.subarray(CHUNK.recordsAt)) !== body.readUInt32LE(CHUNK.crcAt));

/** Throws a `UserError` for a file that is not a log. One that is cut off is read up to the cut. */
export function openLog(path: string): Log {
  checkIsLog(path);

  function* chunks(fromOffset: number = MCAP_MAGIC.length): Generator<Chunk, LogEnding> {
    let damagedChunks = 0;
    for (const record of fileRecords(path, fromOffset)) {
      if (record.opcode === OPCODE.footer) return { complete: record.whole, damagedChunks };
      if (record.opcode !== OPCODE.chunk) continue;
      if (isDamaged(record)) damagedChunks++;
      else yield { offset: record.offset, entries: parseEntries(record.body.subarray(CHUNK.recordsAt)) };
    }
    return { complete: false, damagedChunks };
  }

  function* ticks(): Generator<LoggedTick, void> {
    for (const { entries } of chunks()) yield* entries.filter((entry) => entry.topic === '/tick');
  }

  return { path, header: readHeader(path), chunks, ticks };
}
