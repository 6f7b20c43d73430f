import { BITS_PER_BYTE } from '../wiring.js';
import type { Power } from './power.js';

/** A start bit, eight data bits and a stop bit. */

/** One direction of the cable. Each message arrives whole, when its last byte does. */
export class SerialLine {
  readonly byteS: number;
  /** When all that has been sent will have arrived. */
  freeAtS = 0;

  constructor(
    private readonly power: Power,
    baud: number,
    private readonly deliver: (bytes: Uint8Array) => void,
  ) {
    this.byteS = BITS_PER_BYTE / baud;
  }

  send(bytes: Uint8Array, fromS = this.power.nowS()): void {
    this.freeAtS = Math.max(this.freeAtS, fromS) + bytes.length * this.byteS;
    this.power.at(this.freeAtS, () => this.deliver(bytes));
  }
}
