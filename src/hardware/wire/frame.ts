// A frame is F0, an id, then the payload and its CRC packed seven bits to a byte, then F7: a Firmata user sysex.
import { FIRMATA, SYSEX } from './firmata.js';

const CRC_BYTES = 4;
/** Stands for null in a one-byte field. */
export const NONE = 0xff;
/** Longer than any frame, and than a Mega's list of capabilities. */
const LONGEST_SYSEX = 1024;

// CRC-32C. With one byte in 100 damaged, 16 bits would let a bad frame through every hour or so.
const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

export function crc32c(bytes: Uint8Array, length = bytes.length): number {
  let crc = -1;
  for (let i = 0; i < length; i++) crc = (crc >>> 8) ^ (CRC_TABLE[(crc ^ (bytes[i] ?? 0)) & 0xff] ?? 0);
  return ~crc >>> 0;
}

/** Builds one frame at a time. Numbers are unsigned, low byte first. */
export class FrameWriter {
  private readonly plain = new Uint8Array(LONGEST_SYSEX);
  private length = 0;

  begin(id: number): this {
    this.length = 0;
    return this.u8(id);
  }

  u8(value: number): this {
    this.plain[this.length++] = value;
    return this;
  }

  /** What does not fit, NaN included, goes as 0, which is never a valid pulse. */
  u16(value: number): this {
    const whole = value > 0 && value <= 0xffff ? Math.round(value) : 0;
    return this.u8(whole).u8(whole >>> 8);
  }

  u32(value: number): this {
    return this.u16(value & 0xffff).u16(value >>> 16);
  }

  optional(value: number | null | undefined): this {
    return this.u8(value ?? NONE);
  }

  bytes(values: ArrayLike<number>): this {
    for (let i = 0; i < values.length; i++) this.u8(values[i] ?? 0);
    return this;
  }

  end(): Uint8Array {
    const { plain } = this;
    const { length } = this.u32(crc32c(plain, this.length));
    const frame = new Uint8Array(3 + Math.ceil(((length - 1) * 8) / 7));
    frame[0] = FIRMATA.startSysex;
    frame[1] = plain[0] ?? 0;
    let at = 2;
    let bits = 0;
    let bitCount = 0;
    for (let i = 1; i < length; i++) {
      bits |= (plain[i] ?? 0) << bitCount;
      for (bitCount += 8; bitCount >= 7; bitCount -= 7, bits >>= 7) frame[at++] = bits & 0x7f;
    }
    if (bitCount > 0) frame[at++] = bits;
    frame[at] = FIRMATA.endSysex;
    return frame;
  }
}

/** Reads the payload of one frame at a time. */
export class FrameReader {
  private readonly plain = new Uint8Array(LONGEST_SYSEX);
  private at = 0;
  private length = 0;

  /** Takes a sysex without its F0 and F7. False when it is damaged. */
  load(sysex: Uint8Array, sysexLength: number): boolean {
    const { plain } = this;
    plain[0] = sysex[0] ?? 0;
    let length = 1;
    let bits = 0;
    let bitCount = 0;
    for (let i = 1; i < sysexLength; i++) {
      bits |= (sysex[i] ?? 0) << bitCount;
      bitCount += 7;
      if (bitCount < 8) continue;
      plain[length++] = bits;
      bits >>= 8;
      bitCount -= 8;
    }
    if (length <= CRC_BYTES || bits !== 0 || bitCount === 7) return false;
    this.at = this.length = length - CRC_BYTES;
    const intact = this.u32() === crc32c(plain, this.length);
    this.at = 1;
    return intact;
  }

  get id(): number {
    return this.plain[0] ?? 0;
  }

  /** Negative once more has been read than the payload holds. */
  get remaining(): number {
    return this.length - this.at;
  }

  u8(): number {
    return this.plain[this.at++] ?? 0;
  }

  u16(): number {
    return this.u8() | (this.u8() << 8);
  }

  u32(): number {
    return (this.u16() | (this.u16() << 16)) >>> 0;
  }

  optional(): number | null {
    const value = this.u8();
    return value === NONE ? null : value;
  }

  rest(): Uint8Array {
    const bytes = new Uint8Array(Math.max(this.remaining, 0));
    for (let i = 0; i < bytes.length; i++) bytes[i] = this.u8();
    return bytes;
  }
}

/** Finds frames in a stream. Every F0 starts afresh, so damage costs only the frame that it hits. */
export class FrameParser<Message> {
  goodFrames = 0;
  /** Frames that were cut short, failed their CRC or made no sense. */
  badFrames = 0;
  private readonly reader = new FrameReader();
  private readonly sysex = new Uint8Array(LONGEST_SYSEX);
  private length = 0;
  private state: 'between' | 'inside' | 'damaged' = 'between';

  /** `onFirmata` gets each sysex that is not ours, whole, and each F9 alone. These have no checksum. */
  constructor(
    private readonly decode: (reader: FrameReader) => Message | null,
    private readonly onMessage: (message: Message) => void,
    private readonly onFirmata?: (bytes: Uint8Array) => void,
  ) {}

  push(bytes: Uint8Array): void {
    for (let i = 0; i < bytes.length; i++) {
      const byte = bytes[i] ?? 0;
      if (byte >= 0x80) this.mark(byte);
      else if (this.state !== 'inside') continue;
      else if (this.length < LONGEST_SYSEX) this.sysex[this.length++] = byte;
      else this.abandon();
    }
  }

  private mark(byte: number): void {
    if (byte === FIRMATA.endSysex) {
      const was = this.state;
      this.state = 'between';
      if (was === 'inside') this.finish();
      else if (was === 'between') this.badFrames++; // Its start was lost.
      return;
    }
    if (this.state === 'inside') this.abandon();
    if (byte === FIRMATA.startSysex) {
      this.state = 'inside';
      this.length = 0;
    } else if (byte === FIRMATA.version) {
      this.onFirmata?.(Uint8Array.of(byte));
    }
  }

  private abandon(): void {
    this.state = 'damaged';
    this.badFrames++;
  }

  private finish(): void {
    const { reader, sysex, length } = this;
    if (length > 0 && (sysex[0] ?? 0) > SYSEX.lastUser) {
      this.onFirmata?.(Uint8Array.of(FIRMATA.startSysex, ...sysex.subarray(0, length), FIRMATA.endSysex));
      return;
    }
    const message = reader.load(sysex, length) ? this.decode(reader) : null;
    if (message === null || reader.remaining !== 0) {
      this.badFrames++;
      return;
    }
    this.goodFrames++;
    this.onMessage(message);
  }
}
