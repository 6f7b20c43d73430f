// Finds a printed tag or a coloured ball in a picture. Nothing here reads a file, a device or a clock.
export { colourProblem, teachColour } from './ball/colour.js';
export type { Corners, Detection, MarkerFinder } from './detection.js';
export { createMarkerFinder } from './finder.js';
export type { Frame, PictureSize, Pixel } from './frame.js';
export { horizontalFovOf, lensFromCalibration, lensFromFov, pixelOf, rayOf, type Lens } from './lens.js';
export { SQUARE_CELLS, TAG_COUNT, tagCells } from './tag/cells.js';
export { thumbnailOf } from './thumbnail.js';
