import { FrameParser, type FrameReader, FrameWriter } from './frame.js';
import {
  type BoardMessage,
  type BoardStatus,
  CHIPS,
  I2C_RESULTS,
  OVERRUN_COUNTS,
  RESET_CAUSES,
  TRIPS,
  VERDICTS,
} from './messages.js';

// None is also a host's id, so a link that echoes cannot be taken for a board.
const ID = { welcome: 9, configured: 10, status: 11, i2c: 12, readings: 13 } as const;
const FLAG = { armed: 1, killOpen: 2, i2cStuck: 4, countsOverruns: 8 } as const;
const OVERRUNS_SHIFT = 4;

const writer = new FrameWriter();

export function encodeBoardMessage(message: BoardMessage): Uint8Array {
  switch (message.kind) {
    case 'i2c':
      writer.begin(ID.i2c).optional(message.slot).u8(message.tag).u8(I2C_RESULTS.indexOf(message.result));
      return writer.u32(message.timeUs).bytes(message.bytes).end();
    case 'status':
      return encodeStatus(message);
    case 'readings':
      writer.begin(ID.readings).u16(message.session).u16(message.levels);
      for (const reading of message.analog) writer.u16(reading);
      return writer.end();
    case 'welcome':
      writer.begin(ID.welcome).u8(message.protocol).u8(message.tag).u8(CHIPS.indexOf(message.chip));
      return writer.u16(message.offer).u32(message.timeUs).end();
    case 'configured':
      return writer.begin(ID.configured).u16(message.session).u8(VERDICTS.indexOf(message.verdict)).end();
  }
}

function encodeStatus(status: BoardStatus): Uint8Array {
  const overruns =
    status.overrunFrames === null
      ? 0
      : FLAG.countsOverruns | ((status.overrunFrames % OVERRUN_COUNTS) << OVERRUNS_SHIFT);
  const flags =
    overruns |
    (status.armed ? FLAG.armed : 0) |
    (status.killOpen ? FLAG.killOpen : 0) |
    (status.i2cStuck ? FLAG.i2cStuck : 0);
  writer.begin(ID.status).u8(flags).u32(status.timeUs).u16(status.session).u32(status.counter);
  writer.u8(status.armKey).u8(TRIPS.indexOf(status.trip)).u8(RESET_CAUSES.indexOf(status.resetCause));
  writer
    .u16(status.badFrames & 0xffff)
    .u16(status.refusedFrames & 0xffff)
    .u16(status.i2cTimeouts & 0xffff);
  for (const reading of status.analog) writer.u16(reading);
  return writer.end();
}

function decode(r: FrameReader): BoardMessage | null {
  switch (r.id) {
    case ID.i2c: {
      const slot = r.optional();
      const tag = r.u8();
      const result = I2C_RESULTS[r.u8()];
      return result ? { kind: 'i2c', slot, tag, result, timeUs: r.u32(), bytes: r.rest() } : null;
    }
    case ID.status:
      return decodeStatus(r);
    case ID.readings:
      return { kind: 'readings', session: r.u16(), levels: r.u16(), analog: readAnalog(r) };
    case ID.welcome: {
      const protocol = r.u8();
      const tag = r.u8();
      const chip = CHIPS[r.u8()];
      return chip ? { kind: 'welcome', protocol, tag, chip, offer: r.u16(), timeUs: r.u32() } : null;
    }
    case ID.configured: {
      const session = r.u16();
      const verdict = VERDICTS[r.u8()];
      return verdict ? { kind: 'configured', session, verdict } : null;
    }
    default:
      return null;
  }
}

function decodeStatus(r: FrameReader): BoardStatus | null {
  const flags = r.u8();
  const timeUs = r.u32();
  const session = r.u16();
  const counter = r.u32();
  const armKey = r.u8();
  const trip = TRIPS[r.u8()];
  const resetCause = RESET_CAUSES[r.u8()];
  if (!trip || !resetCause) return null;
  return {
    kind: 'status',
    timeUs,
    session,
    counter,
    armKey,
    armed: (flags & FLAG.armed) !== 0,
    killOpen: (flags & FLAG.killOpen) !== 0,
    i2cStuck: (flags & FLAG.i2cStuck) !== 0,
    trip,
    resetCause,
    badFrames: r.u16(),
    refusedFrames: r.u16(),
    i2cTimeouts: r.u16(),
    overrunFrames: flags & FLAG.countsOverruns ? flags >> OVERRUNS_SHIFT : null,
    analog: readAnalog(r),
  };
}

function readAnalog(r: FrameReader): number[] {
  const analog: number[] = [];
  while (r.remaining > 0) analog.push(r.u16());
  return analog;
}

/** For the host's end of the link. */
export const boardMessageParser = (
  onMessage: (message: BoardMessage) => void,
  onFirmata?: (bytes: Uint8Array) => void,
): FrameParser<BoardMessage> => new FrameParser(decode, onMessage, onFirmata);
