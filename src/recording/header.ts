import { closeSync, openSync } from 'node:fs';
import { Opcode } from '@mcap/core';
import type { ControlConfig } from '../control/config.js';
import { messageOf, UserError } from '../errors.js';
import { findChunk } from './chunks.js';
import { parseExact } from './exact-json.js';
import { FORMAT_VERSION, headerCrc, SIGNATURE, type LogHeader } from './format.js';
import { MAX_RECORD_BYTES, placesOf, PREFIX_BYTES, readAt, readStrings } from './records.js';
import type { Scenery } from './truth.js';

/** The header's record begins with its name, after the name's length. */
const NAME = Buffer.concat([Buffer.of(SIGNATURE.length, 0, 0, 0), Buffer.from(SIGNATURE)]);
const METADATA_OPCODE: number = Opcode.METADATA;
/** The spare header follows the first chunk or two, and no chunk is a quarter of this. */
const HEADERS_WITHIN_BYTES = 32 * 2 ** 20;

function parseHeader(path: string, body: Buffer): LogHeader {
  // The record's name and the size of its map come first, then keys and values by turns.
  const strings = readStrings(body.subarray(4 + SIGNATURE.length + 4));
  const field = (key: string): string => {
    const value = strings[strings.findIndex((text, at) => at % 2 === 0 && text === key) + 1];
    if (value === undefined || !strings.includes(key)) throw new Error(`it has no ${key}`);
    return value;
  };
  if (Number(field('format')) > FORMAT_VERSION) {
    throw new UserError(
      `${path} has log format ${field('format')}, but this version of twinhelm only reads up to ` +
        `${FORMAT_VERSION}. Update twinhelm.`,
    );
  }
  // A log from before the CRC was added can still show a page of zeros.
  const isSound = strings.includes('crc')
    ? field('crc') === headerCrc(field('rigText'), field('control'), field('scenery'))
    : !field('rigText').includes('\0');
  if (!isSound) throw new Error('its settings are not valid');
  return {
    version: field('version'),
    // The first release did not write one.
    stateVersion: strings.includes('stateVersion') ? Number(field('stateVersion')) : 1,
    nodeVersion: field('nodeVersion'),
    processor: strings.includes('processor') ? field('processor') : '',
    startedAt: field('startedAt'),
    rigName: field('rigName'),
    rigText: field('rigText'),
    control: parseExact(field('control')) as ControlConfig,
    scenery: parseExact(field('scenery')) as Scenery | null,
  };
}

/** The first sound copy of the header. Null for a file that has none and no ticks either, as one cut off early. */
export function readHeader(path: string): LogHeader | null {
  const fd = openSync(path, 'r');
  try {
    let damage: string | null = null;
    for (const at of placesOf(fd, NAME, PREFIX_BYTES, HEADERS_WITHIN_BYTES)) {
      const prefix = readAt(fd, at - PREFIX_BYTES, PREFIX_BYTES);
      const length = Number(prefix.readBigUInt64LE(1));
      if (prefix[0] !== METADATA_OPCODE || length > MAX_RECORD_BYTES) continue;
      const body = readAt(fd, at, length);
      try {
        if (body.length === length) return parseHeader(path, body);
      } catch (error) {
        if (error instanceof UserError) throw error;
        damage ??= messageOf(error);
      }
    }
    if (damage === null && findChunk(fd, 0, HEADERS_WITHIN_BYTES) === null) return null;
    throw new UserError(
      `The header of ${path} is damaged (${damage ?? 'it is missing'}). Copy it from the craft again.`,
    );
  } finally {
    closeSync(fd);
  }
}
