// From a box in a picture to a direction and a range, for a pinhole lens and a marker that is a ball.
// A square that faces the lens differs by (size / range)^2 / 8: 0.3% for 25 cm at 1.5 m.
import type { Sighting } from '../../control/inputs.js';

export interface ImageSize {
  readonly widthPx: number;
  readonly heightPx: number;
}

/** A box by its centre, from the picture's top left corner. */
export interface PixelBlock extends ImageSize {
  readonly id: number;
  readonly xPx: number;
  readonly yPx: number;
}

// A box is rounded to whole pixels, and its edges waver by about one more.
export const EDGE_PX = 1.5;
// Width and height that disagree by more than both of these are not noise.
export const UNEVEN_SHARE = 0.2;
export const UNEVEN_PX = 4;
// Keeps the rebuilt centre of a huge blob in front of the lens.
const MAX_SIN = 0.7;

export const focalLengthPx = (widthPx: number, horizontalFovRad: number): number =>
  widthPx / 2 / Math.tan(horizontalFovRad / 2);

/** The angles to a box's two edges along one side of the picture, left or up positive. */
function spanOf(centrePx: number, sizePx: number, picturePx: number, focalPx: number) {
  const nearPx = centrePx - sizePx / 2;
  const farPx = centrePx + sizePx / 2;
  const highRad = Math.atan((picturePx / 2 - nearPx) / focalPx);
  const lowRad = Math.atan((picturePx / 2 - farPx) / focalPx);
  return {
    middleRad: (highRad + lowRad) / 2,
    halfRad: (highRad - lowRad) / 2,
    /** 1 when the picture's edge cuts the high side, -1 the low side, 0 neither or both. */
    cutSide: Number(nearPx < EDGE_PX) - Number(farPx > picturePx - EDGE_PX),
    cut: nearPx < EDGE_PX || farPx > picturePx - EDGE_PX,
  };
}

type Span = ReturnType<typeof spanOf>;

/** Radius over range, from two measures of it. */
function combine(byWidth: number, byHeight: number, across: Span, down: Span, focalPx: number): number {
  // The larger of two noisy measures would read near, so it is used only when the other is known to be short.
  const larger = Math.max(byWidth, byHeight);
  const hidden = Math.abs(byWidth - byHeight) > Math.max(UNEVEN_SHARE * larger, UNEVEN_PX / 2 / focalPx);
  if (hidden || (across.cut && down.cut)) return larger;
  return across.cut ? byHeight : down.cut ? byWidth : (byWidth + byHeight) / 2;
}

/** The centre of a ball that the picture cuts is one radius from its other edge. */
const centreOf = (span: Span, sinOfHalf: number): number =>
  span.middleRad + span.cutSide * Math.max(0, Math.asin(Math.min(MAX_SIN, sinOfHalf)) - span.halfRad);

export function locate(block: PixelBlock, sizeM: number, picture: ImageSize, focalPx: number): Sighting {
  const across = spanOf(block.xPx, block.widthPx, picture.widthPx, focalPx);
  const down = spanOf(block.yPx, block.heightPx, picture.heightPx, focalPx);
  const clipped = across.cut || down.cut;
  let bearingRad = across.middleRad;
  let upRad = down.middleRad;
  let radiusPerRange = 0;

  // A cut ball's size and centre depend on each other, and settle in a few passes.
  for (let pass = 0; pass < (clipped ? 3 : 1); pass++) {
    // Each pair of edges gives the ball's radius over its distance as projected on one plane.
    // Off the axis that distance is only a share of the range.
    const left = Math.tan(bearingRad);
    const up = Math.tan(upRad);
    const acrossShare = Math.sqrt((1 + left * left) / (1 + left * left + up * up));
    const downShare = Math.sqrt((1 + up * up) / (1 + left * left + up * up));
    const byWidth = Math.sin(across.halfRad) * acrossShare;
    const byHeight = Math.sin(down.halfRad) * downShare;
    radiusPerRange = combine(byWidth, byHeight, across, down, focalPx);
    bearingRad = centreOf(across, radiusPerRange / acrossShare);
    upRad = centreOf(down, radiusPerRange / downShare);
  }
  const elevationRad = Math.atan(Math.tan(upRad) * Math.cos(bearingRad));
  return { id: block.id, bearingRad, elevationRad, rangeM: sizeM / 2 / radiusPerRange, clipped };
}
