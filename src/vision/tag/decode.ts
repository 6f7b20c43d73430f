// Reads the 10x10 cells under a quad, and finds the code that they spell.
import type { Corners } from '../detection.js';
import { levelAt, type Plane } from '../frame.js';
import { SQUARE_CELLS } from './cells.js';
import { lookUp, PART_BITS, PARTS } from './code-table.js';
import { Homography } from './homography.js';
import { areaOf, turned } from './quad.js';

export interface Tag {
  readonly id: number;
  readonly corners: Corners;
}

const cellsOfRing = (wanted: (ring: number) => boolean): number[] =>
  Array.from({ length: 100 }, (_, cell) => cell).filter((cell) => {
    const [row, column] = [Math.floor(cell / 10), cell % 10];
    return wanted(Math.min(row, column, 9 - row, 9 - column));
  });
// Without its corners, which are the first cells that a poor quad misses.
const MARGIN = cellsOfRing((ring) => ring === 0).filter((cell) => ![0, 9, 90, 99].includes(cell));
const BORDER = cellsOfRing((ring) => ring === 1);
const DATA = cellsOfRing((ring) => ring > 1);

const MIN_CONTRAST = 6;
const MAX_WRONG_BORDER = 3;
const MAX_WRONG_MARGIN = 7;
// A cell within this share of the contrast from the threshold could be either colour.
const UNSURE = 0.15;
/**
 * The ways to read, in order. Sharpening undoes the blur between small cells. A low threshold reads a tag that is
 * partly in shadow, and a high one a tag whose white has flooded its black.
 */
const READINGS = [
  { sharpen: 0.2, threshold: 0.5 },
  { sharpen: 0.7, threshold: 0.5 },
  { sharpen: 0, threshold: 0.28 },
  { sharpen: 0.4, threshold: 0.7 },
];

const levels = new Float64Array(100);
const blacks = new Float64Array(100);
const whites = new Float64Array(100);
/** 0 for black and 1 for white. */
const shades = new Float64Array(100);
const bits = new Uint16Array(PARTS);
const sure = new Uint16Array(PARTS);

function sampleCells(plane: Plane, quad: Corners): void {
  const map = new Homography(quad);
  // Where a cell is large enough, four samples average out the noise.
  const asidePx = Math.sqrt(areaOf(quad)) / SQUARE_CELLS / 6;
  for (let cell = 0; cell < 100; cell++) {
    const { xPx, yPx } = map.at(((cell % 10) - 0.5) / SQUARE_CELLS, (((cell / 10) | 0) - 0.5) / SQUARE_CELLS);
    levels[cell] =
      asidePx < 0.7
        ? levelAt(plane, xPx, yPx)
        : (levelAt(plane, xPx - asidePx, yPx) +
            levelAt(plane, xPx + asidePx, yPx) +
            levelAt(plane, xPx, yPx - asidePx) +
            levelAt(plane, xPx, yPx + asidePx)) /
          4;
  }
}

/** Fits a sloping plane to a ring's levels, so that light may vary across the tag. Returns their mean. */
function fitLight(ring: readonly number[], light: Float64Array): number {
  let mean = 0;
  let across = 0;
  let down = 0;
  let spread = 0;
  for (const cell of ring) {
    const level = levels[cell] ?? 0;
    const x = (cell % 10) - 4.5;
    mean += level / ring.length;
    across += level * x;
    down += level * (((cell / 10) | 0) - 4.5);
    spread += x * x;
  }
  for (let cell = 0; cell < 100; cell++) {
    light[cell] = mean + (across * ((cell % 10) - 4.5) + down * (((cell / 10) | 0) - 4.5)) / spread;
  }
  return mean;
}

function hasRings(threshold: number): boolean {
  let wrongBorder = 0;
  let wrongMargin = 0;
  for (const cell of BORDER) if ((shades[cell] ?? 0) > threshold) wrongBorder++;
  for (const cell of MARGIN) if ((shades[cell] ?? 0) < threshold) wrongMargin++;
  return wrongBorder <= MAX_WRONG_BORDER && wrongMargin <= MAX_WRONG_MARGIN;
}

function readBits(sharpen: number, threshold: number): void {
  bits.fill(0);
  sure.fill(0);
  for (let index = 0; index < DATA.length; index++) {
    const cell = DATA[index] ?? 0;
    const own = shades[cell] ?? 0;
    const around =
      (shades[cell - 1] ?? 0) + (shades[cell + 1] ?? 0) + (shades[cell - 10] ?? 0) + (shades[cell + 10] ?? 0);
    const above = own + sharpen * (4 * own - around) - threshold;
    const part = (index / PART_BITS) | 0;
    bits[part] = 2 * (bits[part] ?? 0) + (above > 0 ? 1 : 0);
    sure[part] = 2 * (sure[part] ?? 0) + (Math.abs(above) > UNSURE * (1 + 2 * sharpen) ? 1 : 0);
  }
}

/**
 * The tag under a quad, with its corners put in order. It is 'unreadable' if it has a black border and a white margin
 * but spells no code. Two plainly wrong cells are forgiven only in a tag whose id is expected.
 */
export function decode(plane: Plane, quad: Corners, expected: readonly number[]): Tag | 'unreadable' | null {
  sampleCells(plane, quad);
  const contrast = fitLight(MARGIN, whites) - fitLight(BORDER, blacks);
  if (!(contrast > MIN_CONTRAST)) return null;
  for (let cell = 0; cell < 100; cell++) {
    const black = blacks[cell] ?? 0;
    shades[cell] = ((levels[cell] ?? 0) - black) / Math.max((whites[cell] ?? 0) - black, contrast / 4);
  }
  let framed = false;
  for (const { sharpen, threshold } of READINGS) {
    if (!hasRings(threshold)) continue;
    framed = true;
    readBits(sharpen, threshold);
    const code = lookUp(bits, sure);
    // One random pattern in 44,000 is within two bits of some code, and one in 790,000 within one.
    if (!code || (code.plainlyWrong > 1 && !expected.includes(code.id))) continue;
    let corners = quad;
    for (let turn = 0; turn < code.turns; turn++) corners = turned(corners);
    return { id: code.id, corners };
  }
  return framed ? 'unreadable' : null;
}
