import { accessSync, constants, statSync, writeFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, messageOf, UserError } from '../errors.js';

const WRITE_PROBLEMS: Partial<Record<string, string>> = {
  EACCES: 'you may not write to it or its folder. Check their owner and permissions.',
  EROFS: 'the disk is read-only. Choose another place.',
  ENOSPC: 'the disk is full. Free some space.',
  ENOENT: 'its folder does not exist. Make it first.',
};

/** Leaves the old file or the new one, whenever the power goes. Keeps its mode, its owner and any link to it. */
export function saveFile(path: string, bytes: Uint8Array): void {
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw new Error('it is not an ordinary file. Choose another name.');
    // A rename would replace even a file that its owner has made read-only.
    if (old) accessSync(path, constants.W_OK);
    // The library's own write ignores a short count, so a disk that filled up would leave half a file.
    writeFileAtomic.sync(path, '', { tmpfileCreated: (temporary) => writeFileSync(temporary, bytes) });
  } catch (error) {
    throw new UserError(
      `Cannot write ${path}: ${WRITE_PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error)}`,
      1,
    );
  }
}
