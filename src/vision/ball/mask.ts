// Finds the patches of a picture that have the ball's colour, on the chroma planes, which are at half size.
import type { BlobFinder } from '../blobs.js';
import type { Frame } from '../frame.js';
import { chromaOf, hasSkinHue, hueGapRad, saturationOf, type Yuv } from './colour.js';

/** How far a pixel may stray from the taught colour: in hue, and down to these shares of its chroma and saturation. */
export interface Tolerance {
  readonly hueRad: number;
  readonly chromaShare: number;
  readonly saturationShare: number;
}

/** For a ball in deep shade or glare, whose hue is turned by white balance and by light from the sky or water. */
export const LOOSE: Tolerance = { hueRad: 0.33, chromaShare: 0.18, saturationShare: 0.45 };
/** Parts a green ball from leaves, or a blue one from water. */
export const TIGHT: Tolerance = { hueRad: 0.2, chromaShare: 0.3, saturationShare: 0.75 };

const MIN_CHROMA = 10;
// Single pixels of a ball may be as pale as most skin. The whole patch is held to the stricter limit later.
const MIN_SKIN_HUE_SATURATION = 0.42;

/** By U and V as they are stored: the luma below which a pixel is saturated enough. 0 for any other hue. */
function lumaLimits(colour: Yuv, tolerance: Tolerance, fullRange: boolean): Uint8Array {
  const limits = new Uint8Array(256 * 256);
  const gain = fullRange ? 1 : 255 / 224;
  const minChroma = Math.max(MIN_CHROMA, tolerance.chromaShare * chromaOf(colour));
  // Dark, pure colours have saturations far above 1, which a little glare would halve.
  const minSaturation = tolerance.saturationShare * Math.min(1, saturationOf(colour));
  for (let index = 0; index < limits.length; index++) {
    const pixel = { y: 0, u: ((index >> 8) - 128) * gain, v: ((index & 255) - 128) * gain };
    if (chromaOf(pixel) < minChroma || hueGapRad(pixel, colour) > tolerance.hueRad) continue;
    const luma = chromaOf(pixel) / Math.max(minSaturation, hasSkinHue(pixel) ? MIN_SKIN_HUE_SATURATION : 0);
    limits[index] = Math.min(255, fullRange ? luma : 16 + (luma * 219) / 255);
  }
  return limits;
}

export class ColourMask {
  private table: { readonly fullRange: boolean; readonly limits: Uint8Array } | null = null;
  private bits = new Int32Array(0);

  constructor(
    private readonly colour: Yuv,
    private readonly tolerance: Tolerance,
  ) {}

  findPatches({ widthPx, heightPx, y, u, v, fullRange }: Frame, blobs: BlobFinder): void {
    if (this.table?.fullRange !== fullRange)
      this.table = { fullRange, limits: lumaLimits(this.colour, this.tolerance, fullRange) };
    const columns = (widthPx + 1) >> 1;
    const words = (columns >> 5) + 1;
    if (this.bits.length !== words) this.bits = new Int32Array(words);
    const { bits } = this;
    const { limits } = this.table;
    blobs.reset();
    for (let row = 0; 2 * row < heightPx; row++) {
      const from = row * columns;
      const lumaFrom = 2 * row * widthPx;
      bits.fill(0);
      for (let column = 0; column < columns; column++) {
        const limit = limits[((u[from + column] ?? 0) << 8) | (v[from + column] ?? 0)] ?? 0;
        if (limit !== 0 && (y[lumaFrom + 2 * column] ?? 0) < limit) {
          bits[column >> 5] = (bits[column >> 5] ?? 0) | (1 << (column & 31));
        }
      }
      blobs.addRow(bits, words);
    }
  }
}
