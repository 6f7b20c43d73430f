import { CODES } from './codes.js';

export const TAG_COUNT = CODES.length;
/** Cells along the black square's side. A white margin of one cell goes round it. */
export const SQUARE_CELLS = 8;

/** The 10 rows of 10 cells of an upright tag, with its white margin, from the top left. True is white. */
export function tagCells(id: number): boolean[][] {
  const code = CODES[id];
  if (code === undefined) throw new RangeError(`A tag's id is from 0 to ${TAG_COUNT - 1}, and not ${id}.`);
  return Array.from({ length: 10 }, (_, row) =>
    Array.from({ length: 10 }, (_, column) => {
      const ring = Math.min(row, column, 9 - row, 9 - column);
      if (ring < 2) return ring === 0;
      return Math.floor(code / 2 ** (35 - (row - 2) * 6 - (column - 2))) % 2 === 1;
    }),
  );
}
