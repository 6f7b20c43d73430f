// SBUS: a header, sixteen packed channels, flags and a footer. It has no checksum.
import { type RcDecoder, type RcFrame, unpackChannels } from './frames.js';

const FRAME_BYTES = 25;
const HEADER = 0x0f;
// SBUS2 counts through the last four.
const FOOTERS = [0x00, 0x04, 0x14, 0x24, 0x34];
const FLAGS_AT = 23;
const FRAME_LOST = 0x04;
const FAILSAFE = 0x08;

/** The evidence that frames start at one of the 25 possible places in the stream. */
interface Alignment {
  /** Frames in a row with a header and a footer. */
  frames: number;
  /** How many of them ended a read, as a true frame does because of the pause after it. */
  pauses: number;
}

// Still sticks can spell a footer and a header in the middle of every frame.
const outweighs = (one: Alignment, other: Alignment): boolean =>
  one.pauses === other.pauses ? one.frames > other.frames + 1 : one.pauses > other.pauses;

const median = (a: number, b: number, c: number): number =>
  Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));

/** Each channel is the median of three frames, so that one damaged frame moves no stick and throws no switch. */
export function sbusDecoder(): RcDecoder {
  const alignments = Array.from({ length: FRAME_BYTES }, (): Alignment => ({ frames: 0, pauses: 0 }));
  let place = 0;
  let unread = Buffer.alloc(0);
  let recentUs: number[][] = [];

  function read(frame: Buffer): RcFrame | null {
    const flags = frame.readUInt8(FLAGS_AT);
    if (flags & FAILSAFE) return { kind: 'failsafe' };
    if (flags & FRAME_LOST) return { kind: 'missed' };
    const newUs = unpackChannels(frame.subarray(1));
    const [a, b] = recentUs;
    recentUs = [...recentUs.slice(-1), newUs];
    if (!a || !b) return null;
    return { kind: 'channels', channelsUs: newUs.map((us, i) => median(a[i] ?? us, b[i] ?? us, us)) };
  }

  return (bytes) => {
    const buffer = Buffer.concat([unread, bytes]);
    const frames: RcFrame[] = [];
    let at = 0;
    for (; at + FRAME_BYTES <= buffer.length; at++) {
      const alignment = alignments[(place = (place + 1) % FRAME_BYTES)];
      if (!alignment) continue;
      if (buffer[at] !== HEADER || !FOOTERS.includes(buffer.readUInt8(at + FRAME_BYTES - 1))) {
        alignment.frames = alignment.pauses = 0;
        continue;
      }
      alignment.frames++;
      if (at + FRAME_BYTES === buffer.length) alignment.pauses++;
      const isTrusted =
        alignment.frames > 1 &&
        alignments.every((other) => other === alignment || outweighs(alignment, other));
      const frame = isTrusted ? read(buffer.subarray(at, at + FRAME_BYTES)) : null;
      if (frame) frames.push(frame);
    }
    unread = buffer.subarray(at);
    return frames;
  };
}
