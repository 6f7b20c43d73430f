// At half size a small tag's border breaks up, but the tag still stands out: it has strong edges in every direction.
// Such spots are worth a second look at full size.
import type { Pixel, Plane } from '../frame.js';

const MIN_CONTRAST = 24;
const APART_PX = 8;

/** The least, over four directions, of how much 8x8 pixels change along that direction. Stripes score nothing. */
function busyness({ data, widthPx }: Plane, left: number, top: number): number {
  let across = 0;
  let down = 0;
  let falling = 0;
  let rising = 0;
  for (let y = top; y < top + 7; y++) {
    for (let at = y * widthPx + left, end = at + 7; at < end; at++) {
      const own = data[at] ?? 0;
      const right = data[at + 1] ?? 0;
      const below = data[at + widthPx] ?? 0;
      across += Math.abs(right - own);
      down += Math.abs(below - own);
      falling += Math.abs((data[at + widthPx + 1] ?? 0) - own);
      rising += Math.abs(right - below);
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
      // Neighbouring pixels differ by well under half of their tile's contrast, so this bounds the score.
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
