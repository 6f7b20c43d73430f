import { statSync } from 'node:fs';
import { UserError } from '../errors.js';
import { SIGNATURE } from './format.js';
import { readStart } from './records.js';

// How our logs are told from other files. The control process uses this, so it does without the MCAP library.

const MAGIC = Buffer.from('\x89MCAP0\r\n', 'latin1');
/** The magic, the header record's prefix, an empty profile and the length of `library`. */
const LIBRARY_AT = 25;
export const SIGNED_BYTES = LIBRARY_AT + SIGNATURE.length;

export const hasMagic = (start: Buffer): boolean =>
  start.subarray(0, MAGIC.length).every((byte, at) => byte === MAGIC[at]);

/** Whether a file's first `SIGNED_BYTES` are those of our logs, as far as they go. */
export const beginsLikeLog = (start: Buffer): boolean =>
  hasMagic(start) && SIGNATURE.startsWith(start.toString('latin1', LIBRARY_AT, SIGNED_BYTES));

/** A log may replace an older log, and nothing else. */
export function checkReplaceable(path: string): void {
  try {
    if (!statSync(path).isFile() || beginsLikeLog(readStart(path, SIGNED_BYTES))) return;
  } catch {
    // There is nothing to lose, or else writing will fail too and say why.
    return;
  }
  throw new UserError(`${path} is not a twinhelm log, and recording would overwrite it. Give another name.`);
}
