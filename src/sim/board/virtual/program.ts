import type { BoardType } from '../../../hardware/config.js';
import type { BoardWiring } from '../wiring.js';
import type { Power } from './power.js';
import type { SerialLine } from './serial-line.js';

/** What a program runs on, from one reset to the next. */
export interface VirtualChip {
  readonly type: BoardType;
  readonly wiring: BoardWiring;
  readonly power: Power;
  readonly toHost: SerialLine;
}

export interface Program {
  receive(bytes: Uint8Array): void;
  /** The program has ended, so whatever it held high falls. */
  releasePins(): void;
}

/** Ten bits against the 5 V supply. */
export const analogReading = (wiring: BoardWiring, channel: number): number =>
  Math.min(1023, Math.max(0, Math.floor((wiring.analogV(channel) / 5) * 1024)));

/** Output pins, which tell the wiring of changes only. */
export class OutputPins {
  private readonly high = new Set<number>();

  constructor(private readonly wiring: BoardWiring) {}

  set(pin: number, high: boolean): void {
    if (high === this.high.has(pin)) return;
    if (high) this.high.add(pin);
    else this.high.delete(pin);
    this.wiring.level(pin, high);
  }

  release(): void {
    for (const pin of this.high) this.set(pin, false);
  }
}
