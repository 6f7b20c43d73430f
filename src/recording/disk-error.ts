import { codeOf, messageOf } from '../errors.js';

/** The cause and the fix, to follow a colon. */
export function explainDiskError(error: unknown): string {
  switch (codeOf(error)) {
    case 'ENOSPC':
    case 'EDQUOT':
      return 'the disk is full. Free some space.';
    case 'ENOENT':
    case 'ENOTDIR':
    case 'EEXIST':
      return 'its folder does not exist, or is not a folder. Choose another place.';
    case 'EISDIR':
      return 'that is a folder. Give the name of a file.';
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
      return 'this user may not write there. Choose another place.';
    default:
      return `${messageOf(error)}. Check the disk.`;
  }
}
