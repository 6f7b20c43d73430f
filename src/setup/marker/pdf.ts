import { grayscale, PDFDocument, type PDFPage, PrintScaling } from 'pdf-lib';
import { UserError } from '../../errors.js';
import { type Artwork, blackPath, formatMm, type Window } from './artwork.js';
import { type Paper, paperName, PAPERS } from './paper.js';

const POINTS_PER_MM = 72 / 25.4;
// Printers leave up to about 6 mm of the sheet's edge blank, and a caption needs a little more.
const BLANK_MM = 6;
const TILE_MARGIN_MM = 15;
const CAPTION_MM = 8;
const MAX_SHEETS = 64;
const GREY = grayscale(0.55);

export interface Layout {
  /** Null for a sheet that is cut to suit, since no standard one is large enough. */
  readonly paper: Paper | null;
  readonly sheetMm: readonly [width: number, height: number];
  /** One for each sheet, row by row. */
  readonly windows: readonly (Window & { readonly label: string })[];
}

const fits = ({ widthMm, heightMm, cellMm }: Artwork, paper: Paper): boolean => {
  const extraMm = 2 * Math.max(0, BLANK_MM - cellMm);
  return widthMm + extraMm <= PAPERS[paper][0] && heightMm + extraMm <= PAPERS[paper][1];
};

/** On the smallest sheet that holds it, or on as many sheets of the chosen paper as it takes. */
export function layOut(artwork: Artwork, chosen?: Paper): Layout {
  const { widthMm, heightMm } = artwork;
  const paper =
    chosen ?? (['a4', 'a3', 'a2', 'a1', 'a0'] as const).find((size) => fits(artwork, size)) ?? null;
  if (paper === null || fits(artwork, paper)) {
    const sheetMm = paper ? PAPERS[paper] : ([widthMm, heightMm + 2 * TILE_MARGIN_MM] as const);
    return { paper, sheetMm, windows: [{ leftMm: 0, topMm: 0, widthMm, heightMm, label: '' }] };
  }
  const sheetMm = PAPERS[paper];
  const columns = Math.ceil(widthMm / (sheetMm[0] - 2 * TILE_MARGIN_MM));
  const rows = Math.ceil(heightMm / (sheetMm[1] - 2 * TILE_MARGIN_MM));
  if (columns * rows > MAX_SHEETS) {
    throw new UserError(
      `That would take ${columns * rows} sheets of ${paperName(paper)}, and the limit is ${MAX_SHEETS}. Choose larger paper.`,
    );
  }
  const windows = Array.from({ length: columns * rows }, (_, sheet) => {
    const [row, column] = [Math.floor(sheet / columns), sheet % columns];
    return {
      leftMm: (column * widthMm) / columns,
      topMm: (row * heightMm) / rows,
      widthMm: widthMm / columns,
      heightMm: heightMm / rows,
      label: `Row ${row + 1}, column ${column + 1}: cut in line with the marks.`,
    };
  });
  return { paper, sheetMm, windows };
}

/** Short lines outside the window's corners, so that none is left on the tag. */
function cutMarks({ widthMm, heightMm }: Window): string {
  const [width, height] = [formatMm(widthMm), formatMm(heightMm)];
  return [
    ...['0', width].map((x) => `M${x} -1v-4M${x} ${height}m0 1v4`),
    ...['0', height].map((y) => `M-1 ${y}h-4M${width} ${y}m1 0h4`),
  ].join('');
}

function drawSheet(page: PDFPage, artwork: Artwork, window: Layout['windows'][number]): void {
  const origin = {
    x: (page.getWidth() - window.widthMm * POINTS_PER_MM) / 2,
    y: (page.getHeight() + window.heightMm * POINTS_PER_MM) / 2,
    scale: POINTS_PER_MM,
  };
  const path = blackPath(artwork, window);
  if (path) page.drawSvgPath(path, { ...origin, color: grayscale(0) });
  if (window.label) page.drawSvgPath(cutMarks(window), { ...origin, borderColor: GREY, borderWidth: 0.15 });
  page.drawText(`${artwork.title}. Print at 100%. ${window.label}`.trim(), {
    x: TILE_MARGIN_MM * POINTS_PER_MM,
    y: page.getHeight() - (CAPTION_MM + 1) * POINTS_PER_MM,
    size: 8,
    color: GREY,
  });
}

export async function pdfOf(artwork: Artwork, { sheetMm, windows }: Layout): Promise<Uint8Array> {
  const document = await PDFDocument.create({ updateMetadata: false });
  document.setTitle(artwork.title);
  // Most viewers otherwise shrink a page to fit the printer's margins.
  document.catalog.getOrCreateViewerPreferences().setPrintScaling(PrintScaling.None);
  for (const window of windows) {
    drawSheet(document.addPage([sheetMm[0] * POINTS_PER_MM, sheetMm[1] * POINTS_PER_MM]), artwork, window);
  }
  return document.save({ useObjectStreams: false });
}
