export const CHANNEL_COUNT = 16;
export const PACKED_BYTES = 22;

export type RcFrame =
  /** Pulse widths, with channel 1 first. */
  | { readonly kind: 'channels'; readonly channelsUs: readonly number[] }
  /** The receiver missed the transmitter's packet, and has only old values. */
  | { readonly kind: 'missed' }
  /** The receiver has given the transmitter up. */
  | { readonly kind: 'failsafe' }
  | { readonly kind: 'statistics'; readonly qualityPercent: number; readonly rssiDbm: number };

/** Takes the bytes of one read, cut anywhere, and gives the frames that they complete. */
export type RcDecoder = (bytes: Uint8Array) => RcFrame[];

/** Both protocols pack sixteen channels of 11 bits, lowest bit first, in steps of 5/8 us about 992. */
export function unpackChannels(packed: Buffer): number[] {
  const channelsUs: number[] = [];
  let bits = 0;
  let bitCount = 0;
  for (const byte of packed.subarray(0, PACKED_BYTES)) {
    bits |= byte << bitCount;
    bitCount += 8;
    if (bitCount < 11) continue;
    channelsUs.push(1500 + ((bits & 0x7ff) - 992) * 0.625);
    bits >>= 11;
    bitCount -= 11;
  }
  return channelsUs;
}
