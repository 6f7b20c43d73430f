// A quad is four corners that run clockwise in the picture.
import type { Blob } from '../blobs.js';
import type { Corners } from '../detection.js';
import type { Pixel } from '../frame.js';

// The largest quad in a circle covers 64% of it. Blur rounds a small tag's corners to about 80%.
const MIN_COVER = 0.72;
// Eight cells need about this many pixels.
const MIN_WIDTH_PX = 5;
const MAX_STRETCH = 10;

export const distancePx = (a: Pixel, b: Pixel): number =>
  Math.sqrt((a.xPx - b.xPx) * (a.xPx - b.xPx) + (a.yPx - b.yPx) * (a.yPx - b.yPx));

/** Twice a triangle's area, positive if its corners run clockwise. */
const turn = (a: Pixel, b: Pixel, c: Pixel): number =>
  (b.xPx - a.xPx) * (c.yPx - a.yPx) - (b.yPx - a.yPx) * (c.xPx - a.xPx);

export const areaOf = ([a, b, c, d]: Corners): number => (turn(a, b, c) + turn(a, c, d)) / 2;

export const middleOf = ([a, b, c, d]: Corners): Pixel => ({
  xPx: (a.xPx + b.xPx + c.xPx + d.xPx) / 4,
  yPx: (a.yPx + b.yPx + c.yPx + d.yPx) / 4,
});

export const longestSidePx = ([a, b, c, d]: Corners): number =>
  Math.max(distancePx(a, b), distancePx(b, c), distancePx(c, d), distancePx(d, a));

/** The furthest that one quad's corner is from the same corner of another. */
export const greatestGapPx = (a: Corners, b: Corners): number =>
  Math.max(distancePx(a[0], b[0]), distancePx(a[1], b[1]), distancePx(a[2], b[2]), distancePx(a[3], b[3]));

export const contains = ([a, b, c, d]: Corners, point: Pixel): boolean =>
  turn(a, b, point) > 0 && turn(b, c, point) > 0 && turn(c, d, point) > 0 && turn(d, a, point) > 0;

/** The same quad, starting from its second corner. */
export const turned = ([a, b, c, d]: Corners): Corners => [b, c, d, a];

/** Whether a square in perspective could look like this, and be read. */
export function isPlausible(quad: Corners): boolean {
  const [a, b, c, d] = quad;
  const area = areaOf(quad);
  const longestPx = longestSidePx(quad);
  return (
    area / longestPx > Math.max(MIN_WIDTH_PX, longestPx / MAX_STRETCH) &&
    // Each corner of a parallelogram makes a turn equal to its area.
    Math.min(turn(a, b, c), turn(b, c, d), turn(c, d, a), turn(d, a, b)) > 0.4 * area
  );
}

let xs = new Int32Array(0);
let ys = new Int32Array(0);

/** Adds a point to the hull of `count` points, keeping the first `fixed`. Returns the new count. */
function extendHull(count: number, fixed: number, x: number, y: number): number {
  let end = count;
  while (end > fixed) {
    const fromX = xs[end - 2] ?? 0;
    const fromY = ys[end - 2] ?? 0;
    if (((xs[end - 1] ?? 0) - fromX) * (y - fromY) > ((ys[end - 1] ?? 0) - fromY) * (x - fromX)) break;
    end--;
  }
  xs[end] = x;
  ys[end] = y;
  return end + 1;
}

/** Leaves the convex hull of the blob's pixels in `xs` and `ys`, clockwise, and returns its number of points. */
function traceHull({ top, bottom, lefts, rights }: Blob): number {
  const rows = bottom - top;
  if (xs.length < 2 * rows + 2) [xs, ys] = [new Int32Array(4 * rows), new Int32Array(4 * rows)];
  let count = 0;
  for (let row = 0; row < rows; row++) count = extendHull(count, 1, (rights[row] ?? 0) - 1, row);
  const fixed = count + 1;
  for (let row = rows - 1; row >= 0; row--) count = extendHull(count, fixed, lefts[row] ?? 0, row);
  return count;
}

/** The hull's point that lies furthest outside the line from one of its points to another. */
function furthest(count: number, from: number, to: number): number {
  const outX = (ys[to] ?? 0) - (ys[from] ?? 0);
  const outY = (xs[from] ?? 0) - (xs[to] ?? 0);
  let best = from;
  let most = -Infinity;
  for (let index = 0; index < count; index++) {
    const reach = (xs[index] ?? 0) * outX + (ys[index] ?? 0) * outY;
    if (reach <= most) continue;
    most = reach;
    best = index;
  }
  return best;
}

function mostDistant(count: number, from: number): number {
  let best = from;
  let most = 0;
  for (let index = 0; index < count; index++) {
    const x = (xs[index] ?? 0) - (xs[from] ?? 0);
    const y = (ys[index] ?? 0) - (ys[from] ?? 0);
    if (x * x + y * y <= most) continue;
    most = x * x + y * y;
    best = index;
  }
  return best;
}

/** The largest quad on a blob's hull, in the picture that the blob's region came from. Null if the hull is no quad. */
export function quadOf(blob: Blob, leftPx: number, topPx: number, shrink: number): Corners | null {
  const count = traceHull(blob);
  let a = mostDistant(count, 0);
  let c = mostDistant(count, a);
  let b = furthest(count, a, c);
  let d = furthest(count, c, a);
  a = furthest(count, d, b);
  c = furthest(count, b, d);
  b = furthest(count, a, c);
  d = furthest(count, c, a);

  let twiceHull = 0;
  for (let index = 0, before = count - 1; index < count; before = index++) {
    twiceHull += (xs[before] ?? 0) * (ys[index] ?? 0) - (xs[index] ?? 0) * (ys[before] ?? 0);
  }
  const twiceQuad =
    ((xs[c] ?? 0) - (xs[a] ?? 0)) * ((ys[d] ?? 0) - (ys[b] ?? 0)) -
    ((ys[c] ?? 0) - (ys[a] ?? 0)) * ((xs[d] ?? 0) - (xs[b] ?? 0));
  if (twiceQuad <= MIN_COVER * twiceHull) return null;

  // The hull joins pixels' centres, and the blob's corners lie a little further out.
  const corner = (index: number, opposite: number): Pixel => {
    const x = (xs[index] ?? 0) - (xs[opposite] ?? 0);
    const y = (ys[index] ?? 0) - (ys[opposite] ?? 0);
    const out = 0.8 / Math.sqrt(x * x + y * y);
    return {
      xPx: leftPx + ((xs[index] ?? 0) + 0.5 + x * out) * shrink,
      yPx: topPx + (blob.top + (ys[index] ?? 0) + 0.5 + y * out) * shrink,
    };
  };
  const quad: Corners = [corner(a, c), corner(b, d), corner(c, a), corner(d, b)];
  return isPlausible(quad) ? quad : null;
}
