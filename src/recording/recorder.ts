import { closeSync, constants, fstatSync, ftruncateSync, openSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '../errors.js';
import type { Rig, Tick } from '../runtime/types.js';
import { LogCollector, logHeader } from './collector.js';
import { explainDiskError } from './disk-error.js';
import { LogEncoder } from './encoder.js';
import { lockFile } from './lock.js';
import { checkReplaceable, inUse } from './replaceable.js';
import type { TruthSource } from './truth.js';

/** About 0.4 s of ticks, as in a real run. A damaged chunk is lost whole. */
const CHUNK_ENTRIES = 100;

export interface Recorder {
  readonly path: string;
  readonly onTick: (tick: Tick) => void;
  /** Finishes the file. Throws a `UserError` if any of it could not be written. */
  close(): void;
}

/**
 * Writes every tick, and waits for the disk to do so. That suits a simulation in lockstep, whose time waits
 * too, and never a real craft. `world` is a function because a simulation is made after its tick sink.
 */
export function recordToFile(
  path: string,
  rig: Rig,
  world: () => TruthSource | undefined = () => undefined,
): Recorder {
  const problem = (error: unknown) => `The log ${path} cannot be written: ${explainDiskError(error)}`;
  checkReplaceable(path);
  let fd: number;
  try {
    // It is emptied only once it is locked, in case another run has begun at the same moment.
    fd = openSync(path, constants.O_WRONLY | constants.O_CREAT);
  } catch (error) {
    throw new UserError(problem(error));
  }
  const unlock = lockFile(fd);
  if (!unlock) {
    closeSync(fd);
    throw inUse(path);
  }
  if (fstatSync(fd).isFile()) ftruncateSync(fd);
  const collector = new LogCollector(rig.control, () => world()?.truth());
  let encoder: LogEncoder | undefined;
  let failure: UserError | null = null;
  let closed = false;

  function write(end: 'take' | 'finish'): void {
    encoder ??= new LogEncoder(logHeader(rig, world()));
    for (const entry of collector.take()) encoder.add(entry);
    const bytes = encoder[end]();
    try {
      if (!failure) writeFileSync(fd, bytes);
    } catch (error) {
      failure = new UserError(problem(error), 1);
    }
  }

  return {
    path: resolve(path),
    onTick(tick) {
      if (closed) return;
      collector.add(tick);
      if (collector.size >= CHUNK_ENTRIES) write('take');
    },
    close() {
      if (closed) return;
      closed = true;
      write('finish');
      unlock();
      closeSync(fd);
      if (failure) throw failure;
    },
  };
}
