// Blur and overexposure spread white into black, and ink spreads black into white. Either moves the square's outer
// edges, and so the range. The edges inside the tag face both ways, which lets the spread be measured and taken out.
import type { Corners } from '../detection.js';
import { levelAt, type Pixel, type Plane } from '../frame.js';
import { isWhite, SQUARE_CELLS } from './cells.js';
import type { Tag } from './decode.js';
import { Homography } from './homography.js';
import { distancePx } from './quad.js';

const MIN_STEPS = 8;
// A step is at most a pixel, so only this much is looked at between the centres of larger cells.
const MAX_STEPS = 24;
const MAX_SHIFT_CELLS = 0.4;
const profile = new Float64Array(MAX_STEPS + 1);

/** The share of the way from a black cell's centre to a white one's at which the level is half way. NaN if unclear. */
function edgeShare(plane: Plane, black: Pixel, white: Pixel): number {
  const cellPx = distancePx(black, white);
  const steps = Math.min(MAX_STEPS, Math.max(MIN_STEPS, Math.ceil(cellPx)));
  const span = Math.min(1, steps / cellPx);
  for (let step = 0; step <= steps; step++) {
    const share = 0.5 + span * (step / steps - 0.5);
    profile[step] = levelAt(
      plane,
      black.xPx + share * (white.xPx - black.xPx),
      black.yPx + share * (white.yPx - black.yPx),
    );
  }
  const dark = profile[0] ?? 0;
  const contrast = (profile[steps] ?? 0) - dark;
  if (contrast < 4) return NaN;
  // The area under the profile places an edge exactly, wherever the samples fall on it.
  let whiteSteps = 0.5;
  for (let step = 1; step < steps; step++) {
    whiteSteps += Math.min(1, Math.max(0, ((profile[step] ?? 0) - dark) / contrast));
  }
  return 0.5 + span * (0.5 - whiteSteps / steps);
}

/** How far the square's two sides across one axis lie inside their true places, in cells. */
function shrinkage(plane: Plane, id: number, map: Homography, axis: 'across' | 'down'): number {
  const centre = (along: number, line: number): Pixel =>
    axis === 'across'
      ? map.at((along - 0.5) / SQUARE_CELLS, (line - 0.5) / SQUARE_CELLS)
      : map.at((line - 0.5) / SQUARE_CELLS, (along - 0.5) / SQUARE_CELLS);
  const white = (along: number, line: number) =>
    axis === 'across' ? isWhite(id, line, along) : isWhite(id, along, line);

  // Each edge's offset is a shift, plus a stretch times its place, plus the spread toward its black side.
  // Edges come in pairs that face each other, so the sum of their directions is zero.
  let [count, sumX, sumXX, sumXS, sumY, sumXY, sumSY] = [0, 0, 0, 0, 0, 0, 0];
  for (let line = 2; line < 8; line++) {
    let open: { place: number; offset: number } | null = null;
    for (let along = 0; along < 9; along++) {
      const whiteFirst = white(along, line);
      if (whiteFirst === white(along + 1, line)) continue;
      const place = along - SQUARE_CELLS / 2;
      if (whiteFirst) {
        open = { place, offset: 0.5 - edgeShare(plane, centre(along + 1, line), centre(along, line)) };
        continue;
      }
      const offset = edgeShare(plane, centre(along, line), centre(along + 1, line)) - 0.5;
      if (!open || !(Math.abs(offset) < MAX_SHIFT_CELLS && Math.abs(open.offset) < MAX_SHIFT_CELLS)) continue;
      count += 2;
      sumX += open.place + place;
      sumXX += open.place * open.place + place * place;
      sumXS += open.place - place;
      sumY += open.offset + offset;
      sumXY += open.place * open.offset + place * offset;
      sumSY += open.offset - offset;
    }
  }
  const leverage = sumXX - (sumX * sumX + sumXS * sumXS) / count;
  if (!(leverage > 40)) return 0;
  return ((sumXY - (sumX * sumY + sumXS * sumSY) / count) / leverage) * (SQUARE_CELLS / 2);
}

export function removeSpread(plane: Plane, { id, corners }: Tag): Corners {
  const map = new Homography(corners);
  const across = shrinkage(plane, id, map, 'across') / SQUARE_CELLS;
  const down = shrinkage(plane, id, map, 'down') / SQUARE_CELLS;
  return map.rectangle(-across, -down, 1 + across, 1 + down);
}
