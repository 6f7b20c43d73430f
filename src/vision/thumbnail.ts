import type { Frame, PictureSize } from './frame.js';

const LONG_SIDE_PX = 320;

/** Each new pixel is the mean of the four in the middle of the block that it stands for. */
function shrink(from: Uint8Array, fromWidthPx: number, factor: number, { widthPx, heightPx }: PictureSize) {
  const to = new Uint8Array(widthPx * heightPx);
  const inset = (factor - 1) >> 1;
  const right = factor > 1 ? 1 : 0;
  const down = right * fromWidthPx;
  for (let row = 0, out = 0; row < heightPx; row++) {
    let at = (row * factor + inset) * fromWidthPx + inset;
    for (let column = 0; column < widthPx; column++, at += factor) {
      const top = (from[at] ?? 0) + (from[at + right] ?? 0);
      to[out++] = (top + (from[at + down] ?? 0) + (from[at + down + right] ?? 0) + 2) >> 2;
    }
  }
  return to;
}

/** A copy for a person to watch, reduced by the largest whole factor that leaves its long side 320 pixels. */
export function thumbnailOf(frame: Frame): Frame {
  const factor = Math.max(1, Math.floor(Math.max(frame.widthPx, frame.heightPx) / LONG_SIDE_PX));
  const half = {
    widthPx: Math.floor(frame.widthPx / factor / 2),
    heightPx: Math.floor(frame.heightPx / factor / 2),
  };
  const size = { widthPx: 2 * half.widthPx, heightPx: 2 * half.heightPx };
  const chromaWidthPx = (frame.widthPx + 1) >> 1;
  return {
    ...size,
    y: shrink(frame.y, frame.widthPx, factor, size),
    u: shrink(frame.u, chromaWidthPx, factor, half),
    v: shrink(frame.v, chromaWidthPx, factor, half),
    fullRange: frame.fullRange,
  };
}
