import { constants, lstat, open, type FileHandle } from 'node:fs/promises';
import { format, parse } from 'node:path';
import { codeOf } from '../errors.js';
import { nextLogPath } from './folder.js';
import { lockFile } from './lock.js';
import type { LogPlace } from './place.js';
import { holdsOtherThanLog } from './replaceable.js';

/** An empty file that no other run will write or remove until it is closed. */
export interface LogFile {
  readonly path: string;
  readonly handle: FileHandle;
  close(): Promise<void>;
}

/** Only a run's first file may replace an older log. Where another run has got there first, the next name is taken. */
export async function createLogFile(place: LogPlace, isFirst: boolean): Promise<LogFile> {
  const replaces = 'file' in place && isFirst && !holdsOtherThanLog(place.file);
  let file = replaces ? await claim(place.file, 0) : null;
  while (!file) {
    const path = 'dir' in place ? await nextLogPath(place.dir) : await continuationOf(place.file);
    file = await claim(path, constants.O_EXCL);
  }
  return file;
}

/** Null if the file is another run's. */
async function claim(path: string, flags: number): Promise<LogFile | null> {
  let handle: FileHandle;
  try {
    handle = await open(path, constants.O_WRONLY | constants.O_CREAT | flags);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return null;
    throw error;
  }
  const unlock = lockFile(handle.fd);
  const close = (): Promise<void> => {
    unlock?.();
    return handle.close();
  };
  try {
    const stats = await handle.stat();
    // Another run's cap may have removed it just before it was locked.
    if (unlock && !(flags & constants.O_EXCL && stats.nlink === 0)) {
      if (stats.isFile()) await handle.truncate();
      return { path, handle, close };
    }
  } catch (error) {
    await close();
    throw error;
  }
  await close();
  return null;
}

/** The first of run-2.mcap, run-3.mcap and so on that is free. */
async function continuationOf(path: string): Promise<string> {
  const { dir, name, ext } = parse(path);
  for (let number = 2; ; number++) {
    const sequel = format({ dir, name: `${name}-${number}`, ext });
    if (!(await lstat(sequel).catch(() => null))) return sequel;
  }
}
