// Views of the calibration board through a known lens.
import { Canvas, grey } from '../../src/benchmarks/vision/canvas.js';
import { drawCells, placeAt, sheetAt } from '../../src/benchmarks/vision/markers.js';
import { boardCells } from '../../src/vision/calibration/board.js';

/** Each is a place, as shares of the picture, and the axis of the tilt. */
export const SPREAD = [
  [0.5, 0.5, 0],
  [0.22, 0.33, 0.8],
  [0.78, 0.33, 2.4],
  [0.78, 0.67, 3.9],
  [0.22, 0.67, 5.5],
  [0.5, 0.3, 1.6],
  [0.5, 0.7, 4.7],
  [0.45, 0.5, 3.1],
];

export function boardFrame(size, optics, [xShare, yShare, tiltAxisRad], tiltRad, random) {
  const canvas = new Canvas(size).fill(() => grey(0.2));
  const pixel = { xPx: xShare * size.widthPx, yPx: yShare * size.heightPx };
  const attitude = { tiltRad, tiltAxisRad, rollRad: Math.PI / 2 + random.normal(0.1) };
  const cellM = size.widthPx / 125 / optics.focalPx;
  drawCells(canvas, optics, sheetAt(placeAt(canvas, optics, pixel, 1), attitude), boardCells(), cellM);
  return canvas.expose(random);
}
