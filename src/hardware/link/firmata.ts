import { EventEmitter } from 'node:events';
import firmataIo from 'firmata-io';
import { FIRMATA } from '../wire/index.js';
import { PIN_COUNT } from './outputs.js';

export type Firmata = firmataIo.Firmata;

// Longer than any message that a board sends.
const MAX_MESSAGE_BYTES = 512;
// A Mega's. Only the channel goes on the wire, so these serve the smaller boards too.
const ANALOG_PINS = Array.from({ length: 16 }, (_, channel) => 54 + channel);

const ONE_WIRE_DATA = 0x73;
// firmata-io has no handler for this id, and drops its message.
const NO_SUCH_MESSAGE = 0x7e;

/**
 * Noise can turn an I2C reply (0x77) into a OneWire one, about which firmata-io complains on the console.
 * Its table of handlers is shared with the user's own boards, so the bytes are changed and not the table.
 */
function withoutOneWire(bytes: Uint8Array, byteBefore: number | undefined): Uint8Array {
  if (!bytes.includes(ONE_WIRE_DATA)) return bytes;
  return bytes.map((byte, at) =>
    byte === ONE_WIRE_DATA && (bytes[at - 1] ?? byteBefore) === FIRMATA.startSysex ? NO_SUCH_MESSAGE : byte,
  );
}

/** firmata-io with no port and no timer of its own: bytes are fed in, and its writes are collected. */
export class FirmataClient {
  readonly io: Firmata;
  private readonly transport: EventEmitter;
  private written: Uint8Array[] = [];

  constructor() {
    const write = (bytes: Uint8Array): void => void this.written.push(bytes);
    this.transport = Object.assign(new EventEmitter(), { write });
    // The pins are known from the rig's board type, and a reply with no checksum is no better a source.
    this.io = new firmataIo.Firmata(this.transport, {
      skipCapabilities: true,
      pinCount: PIN_COUNT,
      analogPins: ANALOG_PINS,
    });
    clearTimeout(this.io.reportVersionTimeoutId);
  }

  /** Listeners on `io` must only take note: whatever they throw is lost with the parser's own errors. */
  feed(bytes: Uint8Array): void {
    try {
      this.transport.emit('data', withoutOneWire(bytes, this.io.buffer.at(-1)));
      if (this.io.buffer.length <= MAX_MESSAGE_BYTES) return;
    } catch {
      // firmata-io trusts its input, and throws on some corrupted messages.
    }
    this.io.buffer.length = 0;
  }

  /** All that `io` has written since the last call, for one write to the port. */
  take(): Uint8Array {
    const bytes = Buffer.concat(this.written);
    this.written = [];
    return bytes;
  }
}
