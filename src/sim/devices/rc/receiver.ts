import type { BoardSerialPeer } from '../../board/wiring.js';

/** What reaches a receiver in one packet period. */
export interface Reception {
  /** Sixteen pulse widths; null if the packet did not come. */
  readonly channelsUs: readonly number[] | null;
  /** Since the last packet that came; Infinity before the first. */
  readonly lostForS: number;
  /** The receiver gives up at once, without waiting out its own time limit. */
  readonly failsafe: boolean;
}

/** An RC receiver, byte for byte. It shares no code with the decoders, so that one mistake cannot hide another. */
export interface SimReceiver extends BoardSerialPeer {
  readonly periodS: number;
  /** The bytes that it sends in this period. */
  output(reception: Reception): number[];
}

/** 172 and 1811 are a transmitter's -100% and 100%, which it shows as 988 and 2012 us. */
export function channelBytes(channelsUs: readonly number[]): number[] {
  const bytes = new Array<number>(22).fill(0);
  channelsUs.forEach((us, index) => {
    const value = Math.min(Math.max(Math.round((us - 880) * 1.6), 0), 2047);
    const first = (11 * index) >> 3;
    const shifted = value << ((11 * index) & 7);
    for (let i = 0; i < 3 && first + i < bytes.length; i++)
      bytes[first + i] = (bytes[first + i] ?? 0) | ((shifted >> (8 * i)) & 0xff);
  });
  return bytes;
}
