import type { Cancel } from './host.js';

/** A write, a read, or a write and then a read. */
export interface I2cRequest {
  readonly address: number;
  readonly write: readonly number[];
  readonly readLength: number;
  /** Time that the device needs between the write and the read, at most 250. */
  readonly pauseUs?: number;
}

export type I2cReply =
  | { readonly ok: true; readonly bytes: Uint8Array; readonly atS: number }
  /** `lost` means that the link, not the device, dropped the request or its reply. */
  | { readonly ok: false; readonly problem: 'no-answer' | 'bus-stuck' | 'lost' };

/** The board's I2C bus, for as long as one connection lasts. After that no callback is called. */
export interface I2cBus {
  readonly maxWriteBytes: number;
  readonly maxReadBytes: number;
  /**
   * True on stock Firmata. Its link carries about 2500 data bytes a second, its replies have no checksum,
   * its polls run at 100 Hz at most, and a write with no read is reported as done whether or not it was.
   */
  readonly slow: boolean;
  /** Transfers run in order. Each is answered exactly once, in bounded time, and never from inside this call. */
  transfer(request: I2cRequest, done: (reply: I2cReply) => void): void;
  /** Repeats a request on the board's own timer. A reply that the link loses is simply missing. */
  poll(request: I2cRequest, periodS: number, each: (reply: I2cReply) => void): Cancel;
}
