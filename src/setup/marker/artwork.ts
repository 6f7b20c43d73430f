import { boardCells } from '../../vision/calibration/board.js';
import { SQUARE_CELLS, tagCells } from '../../vision/index.js';

/** Square cells to be printed at a true size. */
export interface Artwork {
  readonly title: string;
  /** Rows from the top left, with the white margin. True is white. */
  readonly cells: readonly (readonly boolean[])[];
  readonly widthMm: number;
  readonly heightMm: number;
  readonly cellMm: number;
}

// The board then fits both A4 and Letter paper.
const BOARD_CELL_MM = 6;

export const formatMm = (lengthMm: number): string => String(Number(lengthMm.toFixed(3)));

const artworkOf = (title: string, cells: Artwork['cells'], cellMm: number): Artwork => ({
  title,
  cells,
  cellMm,
  widthMm: cellMm * (cells[0]?.length ?? 0),
  heightMm: cellMm * cells.length,
});

export const tagArtwork = (id: number, sizeM: number): Artwork =>
  artworkOf(
    `tag36h11 id ${id}, with a black square ${formatMm(1000 * sizeM)} mm wide`,
    tagCells(id),
    (1000 * sizeM) / SQUARE_CELLS,
  );

export const boardArtwork = (): Artwork =>
  artworkOf('twinhelm calibration board', boardCells(), BOARD_CELL_MM);

/** A window on the artwork, from its top left. */
export interface Window {
  readonly leftMm: number;
  readonly topMm: number;
  readonly widthMm: number;
  readonly heightMm: number;
}

/** The black cells in a window, as an SVG path in millimetres. Separate shapes would print with pale seams. */
export function blackPath({ cells, cellMm }: Artwork, { leftMm, topMm, widthMm, heightMm }: Window): string {
  const x = (column: number) => formatMm(Math.min(widthMm, Math.max(0, column * cellMm - leftMm)));
  const y = (row: number) => formatMm(Math.min(heightMm, Math.max(0, row * cellMm - topMm)));
  const squares = cells.flatMap((line, row) =>
    line.flatMap((white, column) =>
      white || x(column) === x(column + 1) || y(row) === y(row + 1)
        ? []
        : `M${x(column)} ${y(row)}H${x(column + 1)}V${y(row + 1)}H${x(column)}Z`,
    ),
  );
  return squares.join('');
}
