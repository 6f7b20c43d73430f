import { closeSync, openSync, statSync } from 'node:fs';
import { MCAP_MAGIC, Opcode } from '@mcap/core';
import type { Inputs } from '../control/inputs.js';
import { codeOf, messageOf, UserError } from '../errors.js';
import { readChunks, type LogEnding } from './chunks.js';
import { parseExact } from './exact-json.js';
import { CARRIED_INPUTS, TOPICS } from './format.js';
import type { Entry, LoggedTick, LogHeader } from './format.js';
import { readHeader } from './header.js';
import { innerRecords, readAt, readStart } from './records.js';
import { beginsLikeLog, hasMagic, SIGNED_BYTES } from './signature.js';
import type { LoggedTruth } from './truth.js';

export type { LogEnding };

// Places in a message's body, from the MCAP specification.
const MESSAGE = { sequenceAt: 2, dataAt: 22 };
const MESSAGE_OPCODE: number = Opcode.MESSAGE;
/** The start of a log holds the time of its recording, so no two logs share this much. */
const DISTINCT_BYTES = 4096;

export interface Chunk {
  /** Give this to `chunks` to read again from here. */
  readonly offset: number;
  readonly entries: readonly Entry[];
}

/** Every reading streams from the file, a chunk at a time. */
export interface Log {
  readonly path: string;
  /** Null when the file was cut off before the end of its header. It then has no ticks. */
  readonly header: LogHeader | null;
  chunks(fromOffset?: number): Generator<Chunk, LogEnding>;
  ticks(): Generator<LoggedTick, void>;
}

function headerOfLog(path: string): LogHeader | null {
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
  if (hasMagic(start) && !beginsLikeLog(start)) {
    throw new UserError(`${path} is an MCAP file from another program, not a twinhelm log. ${hint}`);
  }
  // A log whose first page is damaged is known by its spare header.
  const header = readHeader(path);
  if (!header && !hasMagic(start)) throw new UserError(`${path} is not a twinhelm log. ${hint}`);
  return header;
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
    if (opcode !== MESSAGE_OPCODE || body.length < MESSAGE.dataAt) break;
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
      const { timeS, state } = message as { timeS: number; state: unknown };
      entries.push({ topic, index, timeS, state: typeof state === 'string' ? parseExact(state) : state });
    }
  }
  return entries;
}

function* chunksIn(
  fd: number,
  fromOffset: number = MCAP_MAGIC.length,
  check?: () => void,
): Generator<Chunk, LogEnding> {
  const found = readChunks(fd, fromOffset);
  for (;;) {
    check?.();
    const next = found.next();
    if (next.done) return next.value;
    yield { offset: next.value.offset, entries: parseEntries(next.value.records) };
  }
}

function logOf(path: string, header: LogHeader | null, chunks: Log['chunks']): Log {
  function* ticks(): Generator<LoggedTick, void> {
    for (const { entries } of chunks()) yield* entries.filter((entry) => entry.topic === '/tick');
  }
  return { path, header, chunks, ticks };
}

/** Throws a `UserError` for a file that is not a log. One that is cut off or damaged gives what is left of it. */
export function openLog(path: string): Log {
  return logOf(path, headerOfLog(path), function* (fromOffset) {
    const fd = openSync(path, 'r');
    try {
      return yield* chunksIn(fd, fromOffset);
    } finally {
      closeSync(fd);
    }
  });
}

/** The same log, which can still be read after its file has been renamed, moved or deleted. */
export function keepOpen({ path, header }: Log): Log & { close(): void } {
  const fd = openSync(path, 'r');
  const start = readAt(fd, 0, DISTINCT_BYTES);
  function checkUnchanged(): void {
    if (!readAt(fd, 0, start.length).equals(start)) throw new Error('its file has been overwritten');
  }
  return {
    ...logOf(path, header, (fromOffset) => chunksIn(fd, fromOffset, checkUnchanged)),
    close: () => closeSync(fd),
  };
}
