// CRSF, as in TBS's specification: sync, length, type, payload, CRC. The length counts the last three.
import { PACKED_BYTES, type RcDecoder, type RcFrame, unpackChannels } from './frames.js';

const FLIGHT_CONTROLLER = 0xc8;
// A frame may also start with the broadcast address, or that of a handset, receiver or transmitter module.
const SYNC_BYTES = [FLIGHT_CONTROLLER, 0x00, 0xea, 0xec, 0xee];
const MAX_LENGTH = 62;

interface FrameType {
  /** A newer sender may add more, which is ignored. */
  readonly payloadBytes: number;
  read(payload: Buffer): RcFrame;
}

// Other types are passed over as noise is. That keeps a stray sync byte from holding up the frames behind it.
const TYPES: Partial<Record<number, FrameType>> = {
  0x14: {
    payloadBytes: 10,
    read: (payload) => ({
      kind: 'statistics',
      qualityPercent: payload.readUInt8(2),
      // Of the antenna in use. The specification leaves out the minus sign, and some senders keep it.
      rssiDbm: -Math.abs(payload.readInt8(payload.readUInt8(4) === 0 ? 0 : 1)),
    }),
  },
  0x16: {
    payloadBytes: PACKED_BYTES,
    read: (payload) => ({ kind: 'channels', channelsUs: unpackChannels(payload) }),
  },
};

function crc8(bytes: Uint8Array): number {
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x80 ? 0xd5 : 0)) & 0xff;
  }
  return crc;
}

export function crsfFrame(type: number, payload: Uint8Array): Uint8Array {
  const body = Uint8Array.of(type, ...payload);
  return Uint8Array.of(FLIGHT_CONTROLLER, body.length + 1, ...body, crc8(body));
}

export function crsfDecoder(): RcDecoder {
  let unread = Buffer.alloc(0);
  return (bytes) => {
    const buffer = Buffer.concat([unread, bytes]);
    const frames: RcFrame[] = [];
    let at = 0;
    for (; at + 2 < buffer.length; at++) {
      const length = buffer.readUInt8(at + 1);
      const type = SYNC_BYTES.includes(buffer.readUInt8(at)) ? TYPES[buffer.readUInt8(at + 2)] : undefined;
      if (!type || length < type.payloadBytes + 2 || length > MAX_LENGTH) continue;
      const crcAt = at + 1 + length;
      if (crcAt >= buffer.length) break;
      if (crc8(buffer.subarray(at + 2, crcAt)) !== buffer[crcAt]) continue;
      frames.push(type.read(buffer.subarray(at + 3, crcAt)));
      at = crcAt;
    }
    unread = buffer.subarray(at);
    return frames;
  };
}
