import { CODES } from './codes.js';

export const TAG_COUNT = CODES.length;
/** Cells along the black square's side. A white margin of one cell goes round it. */
export const SQUARE_CELLS = 8;

/** By row and column from 0 to 9, counting the margin. */
export function isWhite(id: number, row: number, column: number): boolean {
  const ring = Math.min(row, column, 9 - row, 9 - column);
  if (ring < 2) return ring === 0;
  const sixBits = ((CODES[id] ?? 0) / (1 << ((7 - row) * 6))) & 63;
  return ((sixBits >> (7 - column)) & 1) === 1;
}

/** The 10 rows of 10 cells of an upright tag, with its white margin, from the top left. True is white. */
export function tagCells(id: number): boolean[][] {
  if (CODES[id] === undefined)
    throw new RangeError(`A tag's id is from 0 to ${TAG_COUNT - 1}, and not ${id}.`);
  return Array.from({ length: 10 }, (_, row) =>
    Array.from({ length: 10 }, (_, column) => isWhite(id, row, column)),
  );
}
