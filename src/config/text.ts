import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { windows1252fromString } from '@exodus/bytes/single-byte.js';
import { codeOf, messageOf, UserError } from '../errors.js';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

/** A text file, and enough about how it was saved to save it the same way again. */
export interface TextFile {
  /** Without the byte order mark; line endings are as they were. */
  readonly text: string;
  readonly encoding: Encoding;
  readonly byteOrderMark: boolean;
}

export const MEGABYTE = 1024 * 1024;
const BYTE_ORDER_MARK = '\uFEFF';

/** Libraries that detect encodings misread files as short as ours, such as one with a single accent. */
function encodingOf(bytes: Buffer): Encoding {
  const marked = getBOMEncoding(bytes);
  if (marked === 'utf-16le' || marked === 'utf-16be') return marked;
  // In UTF-16 the high byte of each Latin letter is zero. A few zeros are only damage.
  const start = bytes.subarray(0, 512);
  const isUtf16 = start.filter((byte) => byte === 0).length > start.length / 8;
  if (isUtf16) return start.indexOf(0) % 2 === 0 ? 'utf-16be' : 'utf-16le';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

/** `source` names the file in an error. */
export function decodeText(bytes: Buffer, source: string): TextFile {
  const encoding = encodingOf(bytes);
  // Node's own TextDecoder misreads Windows-1252 in some releases. `stream` drops half a character at the end.
  const text = new TextDecoder(encoding).decode(bytes, { stream: true });
  if (text.includes('\0'))
    throw new UserError(`${source} is not a text file. Save it as plain text (UTF-8).`);
  return { text, encoding, byteOrderMark: getBOMEncoding(bytes) === encoding };
}

const ENCODERS: Record<Encoding, (text: string) => Uint8Array> = {
  'utf-8': (text) => Buffer.from(text),
  'utf-16le': (text) => Buffer.from(text, 'utf16le'),
  'utf-16be': (text) => Buffer.from(text, 'utf16le').swap16(),
  'windows-1252': windows1252fromString,
};

export const encodeText = ({ text, encoding, byteOrderMark }: TextFile): Uint8Array =>
  ENCODERS[encoding](byteOrderMark ? BYTE_ORDER_MARK + text : text);

/** Stops at the limit whatever size the file claims, since a device or a pipe may never end. */
function readAtMost(path: string, limitBytes: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(limitBytes);
    let length = 0;
    for (let got = 1; got > 0 && length < buffer.length; length += got) {
      got = readSync(descriptor, buffer, length, buffer.length - length, null);
    }
    return buffer.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

const READ_PROBLEMS: Partial<Record<string, string>> = {
  ENOENT: 'it does not exist. Check the name and the folder.',
  ENOTDIR: 'it does not exist. Check the name and the folder.',
  EISDIR: 'it is a folder. Name a file in it.',
  EACCES: 'you may not read it. Check its owner and permissions.',
};

/** `what` is the kind of file, as "rig file". Every failure is a UserError. */
export const readTextFile = (path: string, what: string, maxBytes = MEGABYTE): TextFile =>
  decodeText(readBytes(path, what, maxBytes), path);

export function readBytes(path: string, what: string, maxBytes: number): Buffer {
  let bytes: Buffer;
  try {
    bytes = readAtMost(path, maxBytes + 1);
  } catch (error) {
    const problem = READ_PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error);
    throw new UserError(`Cannot read the ${what} ${path}: ${problem}`);
  }
  if (bytes.length > maxBytes) {
    throw new UserError(
      `${path} is over ${maxBytes / MEGABYTE} MB, which is too large for a ${what}. Check that it is the right file.`,
    );
  }
  return bytes;
}
