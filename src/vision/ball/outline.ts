// Fits a circle to a patch's upper outline. The lower one is no use: it is under water, in shade, or joined to a reflection.
import type { Blob } from '../blobs.js';
import type { Frame, Pixel } from '../frame.js';
import type { Lens } from '../lens.js';
import { pixelAround, toChart } from './chart.js';
import { type Circle, consensusCircle, missPx } from './circle.js';
import type { Yuv } from './colour.js';
import { EdgeFinder } from './edge.js';

const SPOKES = 64;
/** Unit vectors clockwise from straight down, so that the upper ones are in one run. */
export const WAYS = Array.from({ length: SPOKES }, (_, spoke) => {
  const angleRad = (2 * Math.PI * (spoke + 0.5)) / SPOKES;
  return { x: -Math.sin(angleRad), y: Math.cos(angleRad) };
});
// Down to 15 degrees below the ball's middle, which is above water unless over a third of its height is sunk.
const UPPER_WAYS = WAYS.filter(({ y }) => y < 0.26);
const ROUGH_ROWS = 16;
// Colour is stored at half size, so anything smaller looks round.
const MIN_RADIUS_PX = 5.5;
// Shares of the spokes. Something in front may hide a part of the outline, but the colour cannot go beyond it.
const MIN_ON_CIRCLE = 0.7;
const MAX_BEYOND = 0.12;
const MIN_NOISE_PX = 0.35;
const MAX_NOISE_PX = 0.9;
// 100 degrees of the outline.
const MIN_SPOKES = 18;

export const isInPicture = ({ widthPx, heightPx }: Frame, point: Pixel | null): point is Pixel =>
  point !== null && point.xPx >= 0 && point.yPx >= 0 && point.xPx <= widthPx && point.yPx <= heightPx;

/** From the ends of the patch's rows, which are good to a pixel or two. */
export function roughCircle(frame: Frame, lens: Lens, blob: Blob): Circle | null {
  const columns = (frame.widthPx + 1) >> 1;
  const height = blob.bottom - blob.top;
  const cut = blob.top === 0 || blob.left === 0 || blob.right === columns;
  // The top's own width, since ripples may spread a reflection wider than the ball.
  let depth = 0;
  for (
    let width = 0;
    depth < height && (cut || depth < Math.max(3, 0.62 * width, 0.3 * (blob.right - blob.left)));
    depth++
  ) {
    width = Math.max(width, (blob.rights[depth] ?? 0) - (blob.lefts[depth] ?? 0));
  }
  const outline: Pixel[] = [];
  const rows = Math.min(depth, ROUGH_ROWS);
  for (let index = 0, row = -1; index < rows; index++) {
    // More rows near the top, where the outline runs nearly along them.
    row = Math.max(row + 1, Math.floor((depth - 1) * (index / (rows - 1)) ** (cut ? 1 : 1.5)));
    const yPx = 2 * (blob.top + row) + 1;
    const left = blob.lefts[row] ?? 0;
    const right = blob.rights[row] ?? 0;
    if (left > 0) outline.unshift(toChart(lens, 2 * left, yPx));
    if (right < columns) outline.push(toChart(lens, 2 * right, yPx));
  }
  return consensusCircle(outline, 1.5 + (blob.right - blob.left) / 40)?.circle ?? null;
}

function traceEdges(frame: Frame, lens: Lens, colour: Yuv, circle: Circle, ways: typeof WAYS) {
  const finder = new EdgeFinder(frame, colour);
  const reachPx = 4 + 0.06 * circle.radiusPx;
  const edges: Pixel[] = [];
  let spokes = 0;
  let beyond = 0;
  for (const way of ways) {
    const inner = pixelAround(lens, circle, way, circle.radiusPx - reachPx);
    const outer = pixelAround(lens, circle, way, circle.radiusPx + reachPx);
    if (!isInPicture(frame, inner) || !isInPicture(frame, outer)) continue;
    spokes++;
    const edge = finder.find(inner, outer);
    if (edge === 'beyond') beyond++;
    else if (edge) edges.push(toChart(lens, edge.xPx, edge.yPx));
  }
  return { edges, spokes, beyond };
}

/** The median of how far each edge is out of line with its neighbours. Noise makes this large, and a wrong shape does not. */
function roughnessPx(edges: readonly Pixel[], circle: Circle): number {
  const misses = Float64Array.from(edges, (edge) => missPx(circle, edge));
  const kinks = misses
    .slice(4)
    .map((miss, index) => Math.abs((miss + (misses[index] ?? 0)) / 2 - (misses[index + 2] ?? 0)));
  return kinks.sort()[kinks.length >> 1] ?? 0;
}

/** The circle to a fraction of a pixel. Null if the outline is not round. */
export function fineCircle(frame: Frame, lens: Lens, colour: Yuv, rough: Circle): Circle | null {
  let circle = rough;
  for (let round = 0; ; round++) {
    let traced = traceEdges(frame, lens, colour, circle, UPPER_WAYS);
    // With much of the top out of the picture, the rest of the outline has to do.
    if (traced.spokes < MIN_SPOKES) traced = traceEdges(frame, lens, colour, circle, WAYS);
    const { edges, spokes, beyond } = traced;
    if (spokes < MIN_SPOKES) return null;
    const tolerancePx =
      Math.min(MAX_NOISE_PX, Math.max(MIN_NOISE_PX, 1.5 * roughnessPx(edges, circle))) +
      0.018 * circle.radiusPx;
    const fit = consensusCircle(edges, tolerancePx);
    if (!fit || fit.circle.radiusPx < MIN_RADIUS_PX) return null;
    const { xPx, yPx, radiusPx } = fit.circle;
    const movedPx = Math.hypot(xPx - circle.xPx, yPx - circle.yPx) + Math.abs(radiusPx - circle.radiusPx);
    circle = fit.circle;
    if (movedPx > 1) {
      if (round < 2) continue;
      return null;
    }
    const outside = beyond + edges.filter((edge) => missPx(fit.circle, edge) > tolerancePx).length;
    return fit.inliers.length >= MIN_ON_CIRCLE * spokes && outside <= MAX_BEYOND * spokes ? circle : null;
  }
}
