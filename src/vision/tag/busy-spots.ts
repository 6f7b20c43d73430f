// At half size a small tag's border breaks up, but the tag still stands out: it has strong edges in every direction.
// Such spots are worth a second look at full size.
import type { Pixel, Plane } from '../frame.js';

const MIN_CONTRAST = 24;
const APART_PX = 8;

/** `Math.abs` without its branch, which a noisy picture makes unpredictable. */
const gap = (a: number, b: number): number => ((a - b) ^ ((a - b) >> 31)) - ((a - b) >> 31);

/** The least, over four directions, of how much 8x8 pixels change along that direction. Stripes score nothing. */
function busyness({ data, widthPx }: Plane, left: number, top: number): number {
  let across = 0;
  let down = 0;
  let falling = 0;
  let rising = 0;
  for (let y = top; y < top + 7; y++) {
    let at = y * widthPx + left;
    let own = data[at] ?? 0;
    let below = data[at + widthPx] ?? 0;
    for (const end = at + 7; at++ < end;) {
      const right = data[at] ?? 0;
      const belowRight = data[at + widthPx] ?? 0;
      across += gap(right, own);
      down += gap(below, own);
      falling += gap(belowRight, own);
      rising += gap(right, below);
      own = right;
      below = belowRight;
    }
  }
  return Math.min(across, down, (falling * 3) >> 2, (rising * 3) >> 2);
}

/** The busiest first. `contrasts` has each 4x4 tile's brightest level less its darkest. */
export function busySpots(plane: Plane, contrasts: Uint8Array, count: number): Pixel[] {
  const columns = plane.widthPx >> 2;
  const spots: (Pixel & { score: number })[] = [];
  let floor = 0;
  for (let row = 0; row + 1 < plane.heightPx >> 2; row++) {
    for (let column = 0, at = row * columns; column + 1 < columns; column++, at++) {
      // A tag scores about 16 times its tiles' contrast, so one with less contrast than this would not make the list.
      const needed = Math.max(MIN_CONTRAST, floor >> 4);
      if ((contrasts[at] ?? 0) < needed || (contrasts[at + 1] ?? 0) < needed) continue;
      if ((contrasts[at + columns] ?? 0) < needed || (contrasts[at + columns + 1] ?? 0) < needed) continue;
      const score = busyness(plane, 4 * column, 4 * row);
      if (score <= floor) continue;
      const spot = { xPx: 4 * column + 4, yPx: 4 * row + 4, score };
      const near = spots.findIndex(
        ({ xPx, yPx }) => Math.abs(xPx - spot.xPx) <= APART_PX && Math.abs(yPx - spot.yPx) <= APART_PX,
      );
      if (score <= (spots[near]?.score ?? 0)) continue;
      spots[near < 0 ? Math.min(spots.length, count - 1) : near] = spot;
      spots.sort((a, b) => b.score - a.score);
      floor = spots[count - 1]?.score ?? 0;
    }
  }
  return spots;
}
