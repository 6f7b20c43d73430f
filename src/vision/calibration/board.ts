// The calibration board: a flat sheet of 3x4 tags. Its size on paper does not matter, so it is measured in cells.
import type { Detection } from '../detection.js';
import type { Pixel } from '../frame.js';
import { isWhite, SQUARE_CELLS, TAG_COUNT } from '../tag/cells.js';

const COLUMNS = 3;
const ROWS = 4;
const PITCH_CELLS = 10;
/** The last ids, which a marker is least likely to have. */
const FIRST_ID = TAG_COUNT - COLUMNS * ROWS;
export const BOARD_IDS = Array.from({ length: COLUMNS * ROWS }, (_, index) => FIRST_ID + index);
// Fewer could lie in one line, which shows little of the board's tilt.
const MIN_TAGS = 6;

/** A tag's corner: where it is on the board, in cells from the middle, and where it is in the picture. */
export interface BoardPoint extends Pixel {
  readonly across: number;
  readonly down: number;
}

export type BoardView = readonly BoardPoint[];

/** Rows of cells from the top left. True is white. */
export const boardCells = (): boolean[][] =>
  Array.from({ length: ROWS * PITCH_CELLS }, (_, row) =>
    Array.from({ length: COLUMNS * PITCH_CELLS }, (_, column) => {
      const index = Math.floor(row / PITCH_CELLS) * COLUMNS + Math.floor(column / PITCH_CELLS);
      return isWhite(FIRST_ID + index, row % PITCH_CELLS, column % PITCH_CELLS);
    }),
  );

/** Null if too little of the board is seen. An id that is seen twice is on a second board, or a screen, and is left out. */
export function boardViewOf(detections: readonly Detection[]): BoardView | null {
  const points = BOARD_IDS.flatMap((id, index) => {
    const [tag, twin] = detections.filter((detection) => detection.id === id);
    if (!tag?.corners || tag.clipped || twin) return [];
    const across = ((index % COLUMNS) - (COLUMNS - 1) / 2) * PITCH_CELLS;
    const down = (Math.floor(index / COLUMNS) - (ROWS - 1) / 2) * PITCH_CELLS;
    return tag.corners.map(({ xPx, yPx }, corner) => ({
      xPx,
      yPx,
      across: across + SQUARE_CELLS * (corner === 1 || corner === 2 ? 0.5 : -0.5),
      down: down + SQUARE_CELLS * (corner < 2 ? -0.5 : 0.5),
    }));
  });
  return points.length < 4 * MIN_TAGS ? null : points;
}

/** The mean distance between the corners that two views share. */
export function viewGapPx(a: BoardView, b: BoardView): number {
  const gapsPx = a.flatMap((point) => {
    const same = b.find(({ across, down }) => across === point.across && down === point.down);
    return same ? Math.hypot(same.xPx - point.xPx, same.yPx - point.yPx) : [];
  });
  return gapsPx.length > 0 ? gapsPx.reduce((sum, gapPx) => sum + gapPx) / gapsPx.length : Infinity;
}
