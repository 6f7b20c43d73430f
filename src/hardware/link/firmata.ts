import { EventEmitter } from 'node:events';
import firmataIo from 'firmata-io';
import { PIN_COUNT } from './outputs.js';

export type Firmata = firmataIo.Firmata;

// Longer than any message that a board sends.
const MOST_MESSAGE_BYTES = 512;
// A Mega's. Only the channel goes on the wire, so these serve the smaller boards too.
const ANALOG_PINS = Array.from({ length: 16 }, (_, channel) => 54 + channel);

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
      this.transport.emit('data', bytes);
      if (this.io.buffer.length <= MOST_MESSAGE_BYTES) return;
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
