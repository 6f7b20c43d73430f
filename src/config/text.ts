import { closeSync, openSync, readSync } from 'node:fs';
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

// Windows-1252 is Latin-1 but for bytes 80 to 9F. Some Node releases decode those wrongly, so they are listed.
const WINDOWS_80_TO_9F = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

function utf16Order(bytes: Buffer): 'utf-16le' | 'utf-16be' | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // With no mark, mostly Latin text still shows itself by a zero in every other byte.
  const start = bytes.subarray(0, 512);
  const zerosAt = (parity: number) => start.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  if (zerosAt(1) > start.length / 4) return 'utf-16le';
  return zerosAt(0) > start.length / 4 ? 'utf-16be' : null;
}

function decodeAny(bytes: Buffer): { text: string; encoding: Encoding } {
  const order = utf16Order(bytes);
  if (order) {
    const pairs = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
    return { text: (order === 'utf-16be' ? pairs.swap16() : pairs).toString('utf16le'), encoding: order };
  }
  try {
    return {
      text: new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes),
      encoding: 'utf-8',
    };
  } catch {
    const fromWindows = (char: string) => WINDOWS_80_TO_9F.charAt(char.charCodeAt(0) - 0x80);
    return { text: bytes.toString('latin1').replace(/[\x80-\x9f]/g, fromWindows), encoding: 'windows-1252' };
  }
}

/** Reads UTF-8, UTF-16 and Windows "ANSI" text. `source` names the file in an error. */
function decodeText(bytes: Uint8Array, source: string): TextFile {
  const { text, encoding } = decodeAny(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  if (text.includes('\0'))
    throw new UserError(`${source} is not a text file. Save it as plain text (UTF-8).`);
  const byteOrderMark = text.startsWith(BYTE_ORDER_MARK);
  return { text: byteOrderMark ? text.slice(1) : text, encoding, byteOrderMark };
}

export function encodeText({ text, encoding, byteOrderMark }: TextFile): Buffer {
  const marked = byteOrderMark ? BYTE_ORDER_MARK + text : text;
  if (encoding === 'utf-8') return Buffer.from(marked);
  if (encoding === 'windows-1252') {
    const toWindows = (char: string) => {
      const index = WINDOWS_80_TO_9F.indexOf(char);
      return index < 0 ? '?' : String.fromCharCode(0x80 + index);
    };
    return Buffer.from(marked.replace(/[\u0100-\uffff]/g, toWindows), 'latin1');
  }
  const pairs = Buffer.from(marked, 'utf16le');
  return encoding === 'utf-16be' ? pairs.swap16() : pairs;
}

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
export function readTextFile(path: string, what: string, maxBytes = MEGABYTE): TextFile {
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
  return decodeText(bytes, path);
}
