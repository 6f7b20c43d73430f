export interface PictureSize {
  readonly widthPx: number;
  readonly heightPx: number;
}

/** One plane of a picture, row after row with no padding. */
export interface Plane extends PictureSize {
  readonly data: Uint8Array;
}

/** A 4:2:0 picture with no padding. `u` and `v` have half the width and half the height, rounded up. */
export interface Frame extends PictureSize {
  readonly y: Uint8Array;
  readonly u: Uint8Array;
  readonly v: Uint8Array;
  /** True when luma runs from 0 to 255, as in a JPEG. In most video it runs from 16 to 235. */
  readonly fullRange: boolean;
}

/** From the picture's top left corner, so the first pixel's centre is (0.5, 0.5). */
export interface Pixel {
  readonly xPx: number;
  readonly yPx: number;
}

export const lumaOf = ({ widthPx, heightPx, y }: Frame): Plane => ({ widthPx, heightPx, data: y });

/** The level between the four nearest pixels. Beyond the picture it is that of the nearest edge. */
export function levelAt({ widthPx, heightPx, data }: Plane, xPx: number, yPx: number): number {
  const x = xPx > 0.5 ? (xPx < widthPx - 0.501 ? xPx - 0.5 : widthPx - 1.001) : 0;
  const y = yPx > 0.5 ? (yPx < heightPx - 0.501 ? yPx - 0.5 : heightPx - 1.001) : 0;
  const column = x | 0;
  const row = y | 0;
  const at = row * widthPx + column;
  const topLeft = data[at] ?? 0;
  const bottomLeft = data[at + widthPx] ?? 0;
  const top = topLeft + ((data[at + 1] ?? 0) - topLeft) * (x - column);
  const bottom = bottomLeft + ((data[at + widthPx + 1] ?? 0) - bottomLeft) * (x - column);
  return top + (bottom - top) * (y - row);
}
