// Plain drawn frames and YUV4MPEG2 bytes, for tests and benchmarks of capture.
import { Random } from '../sim/random.js';
import { SQUARE_CELLS, tagCells } from '../vision/index.js';

/** A tag, or with no id a magenta ball. It is turned anticlockwise as the picture is seen. */
export interface DrawnMarker {
  readonly id?: number;
  readonly xPx: number;
  readonly yPx: number;
  readonly sizePx: number;
  readonly turnRad?: number;
}

export interface Drawing {
  readonly widthPx?: number;
  readonly heightPx?: number;
  readonly markers?: readonly DrawnMarker[];
  /** Seeds a sensor's noise. Without it there is none. */
  readonly noiseSeed?: number;
  /** How many grey boxes lie behind the markers. */
  readonly boxes?: number;
}

const MAGENTA = { y: 105, u: 172, v: 205 };
const NOISE_LEVELS = 3;

/** The three planes of one 4:2:0 frame. */
export function drawFrame({
  widthPx = 320,
  heightPx = 240,
  markers = [],
  noiseSeed,
  boxes = 0,
}: Drawing): Buffer {
  const lumaBytes = widthPx * heightPx;
  const bytes = Buffer.alloc(1.5 * lumaBytes, 128);
  const scenery = new Random(1);
  for (let box = 0; box < boxes; box++) {
    const pick = (max: number) => Math.floor(scenery.next() * max);
    const [left, top, width, height, level] = [
      pick(widthPx - 70),
      pick(heightPx - 70),
      6 + pick(64),
      6 + pick(64),
      30 + pick(190),
    ];
    for (let row = top; row < top + height; row++)
      bytes.fill(level, row * widthPx + left, row * widthPx + left + width);
  }
  for (const { id, xPx, yPx, sizePx, turnRad = 0 } of markers) {
    const cells = id === undefined ? null : tagCells(id);
    const [cos, sin] = [Math.cos(turnRad), Math.sin(turnRad)];
    for (let row = Math.max(0, Math.floor(yPx - sizePx)); row < Math.min(heightPx, yPx + sizePx); row++) {
      for (
        let column = Math.max(0, Math.floor(xPx - sizePx));
        column < Math.min(widthPx, xPx + sizePx);
        column++
      ) {
        const [right, down] = [(column + 0.5 - xPx) / sizePx, (row + 0.5 - yPx) / sizePx];
        const cell = (share: number) => Math.floor(SQUARE_CELLS * share + 5);
        const white = cells?.[cell(right * sin + down * cos)]?.[cell(right * cos - down * sin)];
        if (white !== undefined) bytes[row * widthPx + column] = white ? 220 : 30;
        if (cells || Math.hypot(right, down) > 0.5) continue;
        const chromaAt = lumaBytes + (row >> 1) * (widthPx >> 1) + (column >> 1);
        bytes[row * widthPx + column] = MAGENTA.y;
        bytes[chromaAt] = MAGENTA.u;
        bytes[chromaAt + lumaBytes / 4] = MAGENTA.v;
      }
    }
  }
  if (noiseSeed === undefined) return bytes;
  const noise = new Random(noiseSeed);
  for (let at = 0; at < lumaBytes; at++)
    bytes[at] = (bytes[at] ?? 0) + Math.round(NOISE_LEVELS * (2 * noise.next() - 1));
  return bytes;
}

export const y4mHeader = ({ widthPx = 320, heightPx = 240 }: Drawing = {}): Buffer =>
  Buffer.from(`YUV4MPEG2 W${widthPx} H${heightPx} F30:1 Ip A1:1 C420jpeg\n`);

export const y4mFrame = (drawing: Drawing): Buffer =>
  Buffer.concat([Buffer.from('FRAME\n'), drawFrame(drawing)]);

export const y4mClip = (drawings: readonly Drawing[]): Buffer =>
  Buffer.concat([y4mHeader(drawings[0]), ...drawings.map(y4mFrame)]);
