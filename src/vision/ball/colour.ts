// A colour's hue is the angle of (U, V), and its saturation is that vector's length over the luma. Shade changes neither.
import type { Frame } from '../frame.js';

/** Full-range BT.601, with U and V about zero. */
export interface Yuv {
  readonly y: number;
  readonly u: number;
  readonly v: number;
}

/** A colour as `#rrggbb`, or a sentence that says why there is none. */
export type Teaching = { readonly colour: string } | { readonly refusal: string };

// Skin of every shade has the hue of a red or orange ball, so only saturation tells them apart. Swatches of skin
// run from 0.1 to 0.55, and orange balls from 0.67 up.
const SKIN_FROM_RAD = (95 * Math.PI) / 180;
const SKIN_TO_RAD = (158 * Math.PI) / 180;
const MAX_SKIN_SATURATION = 0.62;
// A tennis ball has 0.4. Sky and grass are mostly below this.
const MIN_SATURATION = 0.3;
// Below this a camera's noise decides the hue.
const MIN_CHROMA = 20;
const PATCH_RADIUS = 2;
const SAME_HUE_RAD = 0.35;

const hueOf = ({ u, v }: Yuv): number => Math.atan2(v, u);
export const chromaOf = ({ u, v }: Yuv): number => Math.sqrt(u * u + v * v);
export const saturationOf = (colour: Yuv): number => chromaOf(colour) / Math.max(colour.y, 1);
export const hasSkinHue = (colour: Yuv): boolean =>
  hueOf(colour) > SKIN_FROM_RAD && hueOf(colour) < SKIN_TO_RAD;
export const hueGapRad = (a: Yuv, b: Yuv): number =>
  Math.abs(Math.atan2(a.u * b.v - a.v * b.u, a.u * b.u + a.v * b.v));

export function parseColour(colour: string): Yuv | null {
  if (!/^#[0-9a-f]{6}$/i.test(colour)) return null;
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  const y = 0.299 * red + 0.587 * green + 0.114 * blue;
  return { y, u: (blue - y) / 1.772, v: (red - y) / 1.402 };
}

export const rgbOf = ({ y, u, v }: Yuv): number[] => [
  y + 1.402 * v,
  y - 0.344136 * u - 0.714136 * v,
  y + 1.772 * u,
];

function formatColour(colour: Yuv): string {
  const bytes = rgbOf(colour).map((level) => Math.round(Math.min(255, Math.max(0, level))));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

/** Why a ball of this colour may not be followed; null if it may. */
export function colourProblem(colour: string): string | null {
  const yuv = parseColour(colour);
  if (!yuv) return 'A colour is written as "#rrggbb", such as "#20c040" for green.';
  const advice = 'Use a bright green, blue or magenta ball, in good light.';
  const saturation = saturationOf(yuv);
  if (hasSkinHue(yuv) && saturation > 0.05 && saturation < MAX_SKIN_SATURATION) {
    return `That colour is too close to skin, and the craft must never follow a person. ${advice}`;
  }
  if (saturation < MIN_SATURATION) return `That colour is too pale to tell from its surroundings. ${advice}`;
  return chromaOf(yuv) < MIN_CHROMA ? `That colour is too dark to track. ${advice}` : null;
}

/** The colour of one block of 2x2 pixels, by its column and row in the chroma planes. */
export function colourAt(frame: Frame, column: number, row: number): Yuv {
  const at = row * ((frame.widthPx + 1) >> 1) + column;
  const y = frame.y[2 * row * frame.widthPx + 2 * column] ?? 0;
  const u = (frame.u[at] ?? 128) - 128;
  const v = (frame.v[at] ?? 128) - 128;
  return frame.fullRange
    ? { y, u, v }
    : { y: ((y - 16) * 255) / 219, u: (u * 255) / 224, v: (v * 255) / 224 };
}

export function medianColour(colours: readonly Yuv[]): Yuv {
  const median = (key: keyof Yuv) =>
    colours.map((colour) => colour[key]).sort((a, b) => a - b)[colours.length >> 1] ?? 0;
  return { y: median('y'), u: median('u'), v: median('v') };
}

/** The colour of the 10x10 pixels round a point, if a ball of that colour may be followed. */
export function teachColour(frame: Frame, xPx: number, yPx: number): Teaching {
  if (!(xPx >= 0 && xPx <= frame.widthPx && yPx >= 0 && yPx <= frame.heightPx)) {
    return { refusal: 'That point is outside the picture. Tap the middle of the ball.' };
  }
  const patch: Yuv[] = [];
  for (let row = (yPx >> 1) - PATCH_RADIUS; row <= (yPx >> 1) + PATCH_RADIUS; row++) {
    for (let column = (xPx >> 1) - PATCH_RADIUS; column <= (xPx >> 1) + PATCH_RADIUS; column++) {
      const inside = row >= 0 && column >= 0 && 2 * row < frame.heightPx && 2 * column < frame.widthPx;
      if (inside) patch.push(colourAt(frame, column, row));
    }
  }
  const middle = medianColour(patch);
  const colour = formatColour(middle);
  const refusal = colourProblem(colour);
  if (refusal) return { refusal };
  const alike = patch.filter((other) => hueGapRad(other, middle) < SAME_HUE_RAD);
  return alike.length < 0.75 * patch.length
    ? { refusal: 'There is more than one colour at that point. Bring the ball nearer, and tap its middle.' }
    : { colour };
}
