// Moves a rough quad on to the black square's edges, to a fraction of a pixel.
import type { Corners } from '../detection.js';
import { levelAt, type Pixel, type Plane } from '../frame.js';
import { SQUARE_CELLS } from './cells.js';
import { areaOf, distancePx, isPlausible } from './quad.js';

interface Line extends Pixel {
  readonly alongX: number;
  readonly alongY: number;
}

const MAX_POINTS = 24;
const MAX_STEPS = 12;
const MIN_RISE = 3;

const rises = new Float64Array(2 * MAX_STEPS);
const alongs = new Float64Array(MAX_POINTS);
const offsets = new Float64Array(MAX_POINTS);
const weights = new Float64Array(MAX_POINTS);

/** Records where the level rises fastest on a line through (x, y), in steps of (stepX, stepY). False if it does not. */
function findRise(
  plane: Plane,
  x: number,
  y: number,
  stepX: number,
  stepY: number,
  steps: number,
  point: number,
) {
  let before = levelAt(plane, x - steps * stepX, y - steps * stepY);
  let peak = 0;
  let best = 0;
  for (let index = 0; index < 2 * steps; index++) {
    const out = index + 1 - steps;
    const level = levelAt(plane, x + out * stepX, y + out * stepY);
    rises[index] = level - before;
    // The margin may have an edge of its own, against something brighter. The square's is the nearer and the darker.
    const score = ((level - before) / (level + before + 20)) * (1.4 * steps - Math.abs(out - 0.5));
    if (score > best) {
      best = score;
      peak = index;
    }
    before = level;
  }
  if (peak + 1 < 2 * steps && (rises[peak + 1] ?? 0) > (rises[peak] ?? 0)) peak++;
  // The centre of the rise, without its tails, which are mostly noise.
  const floor = 0.25 * (rises[peak] ?? 0);
  let first = peak;
  while (first > 0 && (rises[first - 1] ?? 0) > floor) first--;
  let sum = 0;
  let moment = 0;
  for (let index = first; index < 2 * steps && (rises[index] ?? 0) > floor; index++) {
    if (index > peak + 1 && (rises[index] ?? 0) > 1.3 * (rises[index - 1] ?? 0)) break;
    sum += (rises[index] ?? 0) - floor;
    moment += ((rises[index] ?? 0) - floor) * (index + 0.5 - steps);
  }
  if (best === 0 || sum < MIN_RISE) return false;
  offsets[point] = moment / sum;
  weights[point] = sum;
  return true;
}

/** The offset at the side's middle and its slope, by least squares that gives less and less weight to strays. */
function fitOffsets(count: number, strayPx: number): { offset: number; slope: number } {
  let offset = 0;
  let slope = 0;
  for (let round = 0; round < 3; round++) {
    let total = 0;
    let sumX = 0;
    let sumY = 0;
    let sumXX = 0;
    let sumXY = 0;
    for (let point = 0; point < count; point++) {
      const x = alongs[point] ?? 0;
      const y = offsets[point] ?? 0;
      const miss = (round * (y - offset - slope * x)) / strayPx;
      const weight = (weights[point] ?? 0) / (1 + miss * miss);
      total += weight;
      sumX += weight * x;
      sumY += weight * y;
      sumXX += weight * x * x;
      sumXY += weight * x * y;
    }
    slope = (total * sumXY - sumX * sumY) / (total * sumXX - sumX * sumX);
    offset = (sumY - slope * sumX) / total;
  }
  return { offset, slope };
}

const isInside = ({ widthPx, heightPx }: Plane, x: number, y: number): boolean =>
  x > 0.5 && y > 0.5 && x < widthPx - 0.5 && y < heightPx - 0.5;

function fitSide(plane: Plane, from: Pixel, to: Pixel, area: number, maxPoints: number): Line | null {
  const lengthPx = distancePx(from, to);
  const alongX = (to.xPx - from.xPx) / lengthPx;
  const alongY = (to.yPx - from.yPx) / lengthPx;
  const middleX = (from.xPx + to.xPx) / 2;
  const middleY = (from.yPx + to.yPx) / 2;
  const cellPx = area / lengthPx / SQUARE_CELLS;
  const reachPx = Math.max(1.75, Math.min(0.9 * cellPx, 3 + 0.25 * cellPx));
  const steps = Math.min(MAX_STEPS, Math.max(3, Math.ceil(reachPx)));
  const stepPx = reachPx / steps;
  const points = Math.min(maxPoints, Math.max(5, Math.round(lengthPx / 1.5)));
  // Blur rounds the corners, so the ends are left out.
  const usedPx = Math.max(0.6 * lengthPx, 0.92 * lengthPx - 3);

  let count = 0;
  let missed = 0;
  for (let point = 0; point < points; point++) {
    const alongPx = usedPx * (point / (points - 1) - 0.5);
    const x = middleX + alongPx * alongX;
    const y = middleY + alongPx * alongY;
    if (!isInside(plane, x, y)) continue;
    if (findRise(plane, x, y, alongY * stepPx, -alongX * stepPx, steps, count)) alongs[count++] = alongPx;
    else if (++missed > 0.4 * points) return null;
  }
  if (count < 3) return null;
  const { offset, slope } = fitOffsets(count, (0.6 + lengthPx / 200) / stepPx);
  return {
    xPx: middleX + offset * stepPx * alongY,
    yPx: middleY - offset * stepPx * alongX,
    alongX: alongX + slope * stepPx * alongY,
    alongY: alongY - slope * stepPx * alongX,
  };
}

function crossing(a: Line, b: Line): Pixel {
  const along =
    ((b.xPx - a.xPx) * b.alongY - (b.yPx - a.yPx) * b.alongX) / (a.alongX * b.alongY - a.alongY * b.alongX);
  return { xPx: a.xPx + along * a.alongX, yPx: a.yPx + along * a.alongY };
}

/** Null if a side has no edge from dark to light near it. A rough fit is quicker, and good enough to read a tag by. */
export function fitEdges(plane: Plane, quad: Corners, care: 'rough' | 'fine'): Corners | null {
  const [a, b, c, d] = quad;
  const area = areaOf(quad);
  const points = care === 'rough' ? 7 : MAX_POINTS;
  const top = fitSide(plane, a, b, area, points);
  const right = top && fitSide(plane, b, c, area, points);
  const bottom = right && fitSide(plane, c, d, area, points);
  const left = bottom && fitSide(plane, d, a, area, points);
  if (!top || !right || !bottom || !left) return null;
  const fitted: Corners = [
    crossing(left, top),
    crossing(top, right),
    crossing(right, bottom),
    crossing(bottom, left),
  ];
  return isPlausible(fitted) ? fitted : null;
}
