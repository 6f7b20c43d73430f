import type { Frame, PictureSize } from '../vision/index.js';

export interface FrameFormat extends PictureSize {
  readonly fullRange: boolean;
  /** Null if the stream does not say. */
  readonly frameHz: number | null;
}

function emptyFrame({ widthPx, heightPx, fullRange }: FrameFormat) {
  const lumaBytes = widthPx * heightPx;
  const chromaBytes = Math.ceil(widthPx / 2) * Math.ceil(heightPx / 2);
  const bytes = new Uint8Array(lumaBytes + 2 * chromaBytes);
  const y = bytes.subarray(0, lumaBytes);
  const u = bytes.subarray(lumaBytes, lumaBytes + chromaBytes);
  const frame: Frame = { widthPx, heightPx, fullRange, y, u, v: bytes.subarray(lumaBytes + chromaBytes) };
  return { bytes, frame };
}

/** Gathers bare 4:2:0 frames into two buffers by turns, so a frame stays whole until the next one is. */
export class FrameReader {
  private filling;
  private spare;
  private filledBytes = 0;

  constructor(readonly format: FrameFormat) {
    this.filling = emptyFrame(format);
    this.spare = emptyFrame(format);
  }

  /** Takes bytes up to the end of the frame, and says how many that was. */
  fill(chunk: Uint8Array): number {
    const part = chunk.subarray(0, this.filling.bytes.length - this.filledBytes);
    this.filling.bytes.set(part, this.filledBytes);
    this.filledBytes += part.length;
    return part.length;
  }

  get isFull(): boolean {
    return this.filledBytes === this.filling.bytes.length;
  }

  take(): Frame {
    [this.filling, this.spare] = [this.spare, this.filling];
    this.filledBytes = 0;
    return this.spare.frame;
  }

  discard(): void {
    this.filledBytes = 0;
  }
}
