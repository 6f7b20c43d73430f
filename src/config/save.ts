import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf, messageOf, UserError } from '../errors.js';

const WRITE_PROBLEMS: Partial<Record<string, string>> = {
  EACCES: 'you may not write to it or its folder. Check their owner and permissions.',
  EROFS: 'the disk is read-only. Choose another place.',
  ENOSPC: 'the disk is full. Free some space.',
  ENOENT: 'its folder does not exist. Make it first.',
};

function writeThenRename(
  temporary: string,
  target: string,
  bytes: Uint8Array,
  old: fs.Stats | undefined,
): void {
  const descriptor = fs.openSync(temporary, 'wx');
  try {
    fs.writeFileSync(descriptor, bytes);
    // Under sudo the file would otherwise pass to root.
    if (old && process.getuid?.() === 0) fs.fchownSync(descriptor, old.uid, old.gid);
    if (old) fs.fchmodSync(descriptor, old.mode);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
  fs.renameSync(temporary, target);
}

/** Leaves the old file or the new one, whenever the power goes. Keeps its mode, and any link that leads to it. */
export function saveFile(path: string, bytes: Uint8Array): void {
  let temporary: string | null = null;
  try {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw new Error('it is not an ordinary file. Name another.');
    const target = old ? fs.realpathSync(path) : path;
    // A rename would replace even a file that its owner has made read-only.
    if (old) fs.accessSync(target, fs.constants.W_OK);
    temporary = join(dirname(target), `.${basename(target)}.${randomUUID().slice(0, 8)}`);
    writeThenRename(temporary, target, bytes, old);
  } catch (error) {
    if (temporary && fs.existsSync(temporary)) fs.rmSync(temporary);
    throw new UserError(
      `Cannot write ${path}: ${WRITE_PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error)}`,
      1,
    );
  }
}
