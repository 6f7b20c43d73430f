import { lstat, mkdir, open, readdir, unlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../errors.js';
import { lockFile } from './lock.js';
import { beginsLikeLog, SIGNED_BYTES } from './signature.js';

// A Pi has no clock of its own and can start in the past, so the number says which log is oldest, not the date.
const LOG_NAME = /^twinhelm-(\d{6,})-\d{4}-\d\d-\d\d-\d{6}\.mcap$/;

async function numberedFiles(dir: string): Promise<{ path: string; number: number }[]> {
  const files = (await readdir(dir)).flatMap((name) => {
    const number = LOG_NAME.exec(name)?.[1];
    return number === undefined ? [] : [{ path: join(dir, name), number: Number(number) }];
  });
  return files.sort((a, b) => a.number - b.number);
}

/** Null for anything but a log of ours, even under a name like ours. */
async function sizeOfLog(path: string): Promise<number | null> {
  const stats = await lstat(path);
  if (!stats.isFile()) return null;
  const file = await open(path, 'r');
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(SIGNED_BYTES));
    return beginsLikeLog(buffer.subarray(0, bytesRead)) ? stats.size : null;
  } finally {
    await file.close();
  }
}

/** Node's own recursive mkdir never returns where the system says "no such file" for good, as in /proc. */
async function makeFolder(dir: string): Promise<void> {
  try {
    await mkdir(dir);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return;
    if (codeOf(error) !== 'ENOENT' || dirname(dir) === dir) throw error;
    await makeFolder(dirname(dir));
    await mkdir(dir);
  }
}

export async function nextLogPath(dir: string, now = new Date()): Promise<string> {
  await makeFolder(dir);
  const number = ((await numberedFiles(dir)).at(-1)?.number ?? 0) + 1;
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  const stamp = local.toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '');
  return join(dir, `twinhelm-${String(number).padStart(6, '0')}-${stamp}.mcap`);
}

/** True if the log was left, because another run is writing it. */
async function removeUnlessOpen(path: string): Promise<boolean> {
  const file = await open(path, 'r');
  const unlock = lockFile(file.fd);
  try {
    if (unlock) await unlink(path);
    return !unlock;
  } finally {
    unlock?.();
    await file.close();
  }
}

/** Removes our oldest finished logs until those besides `keep` fit in `roomBytes`, and returns their size. */
export async function pruneLogs(dir: string, roomBytes: number, keep: string): Promise<number> {
  const logs: { path: string; sizeBytes: number }[] = [];
  for (const { path } of await numberedFiles(dir)) {
    const sizeBytes = path === keep ? null : await sizeOfLog(path).catch(() => null);
    if (sizeBytes !== null) logs.push({ path, sizeBytes });
  }
  let totalBytes = logs.reduce((sum, log) => sum + log.sizeBytes, 0);
  for (const { path, sizeBytes } of logs) {
    if (totalBytes <= roomBytes) break;
    // One that is gone already, or is another user's, must not end the recording.
    const isOpen = await removeUnlessOpen(path).catch(() => false);
    if (!isOpen) totalBytes -= sizeBytes;
  }
  return totalBytes;
}
