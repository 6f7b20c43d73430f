// A quick test, which most of a scene's dark patches fail, before the slower work of fitting and reading them.
import type { Corners } from '../detection.js';
import { levelAt, type Pixel, type Plane } from '../frame.js';
import { SQUARE_CELLS } from './cells.js';

const MAX_FAULTS = 2;
const SPOTS_A_SIDE = 3;

let faults = 0;
let totalRise = 0;

/** Whether the quad is still darker just inside its sides than just outside, after this side. */
function checkSide(plane: Plane, from: Pixel, to: Pixel, fromOpposite: Pixel, toOpposite: Pixel): boolean {
  for (let spot = 0; spot < SPOTS_A_SIDE; spot++) {
    const share = 0.2 + 0.3 * spot;
    const x = from.xPx + share * (to.xPx - from.xPx);
    const y = from.yPx + share * (to.yPx - from.yPx);
    // Half a cell inward.
    const inX = (fromOpposite.xPx + share * (toOpposite.xPx - fromOpposite.xPx) - x) / (2 * SQUARE_CELLS);
    const inY = (fromOpposite.yPx + share * (toOpposite.yPx - fromOpposite.yPx) - y) / (2 * SQUARE_CELLS);
    const inside = Math.min(levelAt(plane, x + inX, y + inY), levelAt(plane, x, y));
    const outside = Math.max(levelAt(plane, x - inX, y - inY), levelAt(plane, x - 2 * inX, y - 2 * inY));
    if (outside - inside < 3 + Math.min(inside / 8, 4) && ++faults > MAX_FAULTS) return false;
    totalRise += outside - inside;
  }
  return true;
}

/** Whether the levels where the data cells would be differ by this much. */
function isPatterned(plane: Plane, [a, b, c, d]: Corners, contrast: number): boolean {
  let min = 255;
  let max = 0;
  for (let down = 0.25; down < 0.8; down += 0.125) {
    const leftX = a.xPx + down * (d.xPx - a.xPx);
    const leftY = a.yPx + down * (d.yPx - a.yPx);
    const alongX = b.xPx + down * (c.xPx - b.xPx) - leftX;
    const alongY = b.yPx + down * (c.yPx - b.yPx) - leftY;
    for (let across = 0.25; across < 0.8; across += 0.125) {
      const level = levelAt(plane, leftX + across * alongX, leftY + across * alongY);
      min = Math.min(min, level);
      max = Math.max(max, level);
    }
    if (max - min > contrast) return true;
  }
  return false;
}

export function couldBeTag(plane: Plane, quad: Corners): boolean {
  const [a, b, c, d] = quad;
  faults = totalRise = 0;
  return (
    checkSide(plane, a, b, d, c) &&
    checkSide(plane, b, c, a, d) &&
    checkSide(plane, c, d, b, a) &&
    checkSide(plane, d, a, c, b) &&
    isPatterned(plane, quad, (0.3 * totalRise) / (4 * SPOTS_A_SIDE))
  );
}
