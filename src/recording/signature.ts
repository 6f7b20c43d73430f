import { SIGNATURE } from './format.js';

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
