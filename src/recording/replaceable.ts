import { closeSync, openSync, statSync, type Stats } from 'node:fs';
import { UserError } from '../errors.js';
import { lockFile } from './lock.js';
import { readStart } from './records.js';
import { beginsLikeLog, SIGNED_BYTES } from './signature.js';

// An output may replace an older output of its own kind, and nothing else.

/** Whether writing here would destroy something. `isOurs` is given the file's first `length` bytes. */
export function holdsOtherData(path: string, length: number, isOurs: (start: Buffer) => boolean): boolean {
  let stats: Stats;
  try {
    stats = statSync(path);
  } catch {
    // There is nothing to lose, or else writing will fail too and say why.
    return false;
  }
  if (!stats.isFile()) return stats.isBlockDevice();
  try {
    return stats.size > 0 && !isOurs(readStart(path, length));
  } catch {
    // What cannot be read is not known to be ours.
    return true;
  }
}

export const holdsOtherThanLog = (path: string): boolean => holdsOtherData(path, SIGNED_BYTES, beginsLikeLog);

export const inUse = (path: string): UserError =>
  new UserError(`Another run is recording to ${path}. Give another name, or end that run first.`);

/** Throws unless a new log may take this name. */
export function checkReplaceable(path: string): void {
  if (holdsOtherThanLog(path)) {
    throw new UserError(
      `${path} is not a twinhelm log, and recording would overwrite it. Give another name.`,
    );
  }
  if (isBeingWritten(path)) throw inUse(path);
}

function isBeingWritten(path: string): boolean {
  let fd: number;
  try {
    if (!statSync(path).isFile()) return false;
    fd = openSync(path, 'r');
  } catch {
    return false;
  }
  const unlock = lockFile(fd);
  unlock?.();
  closeSync(fd);
  return !unlock;
}
