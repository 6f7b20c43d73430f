// Finds the patches of a picture that have the ball's colour, on the chroma planes, which are at half size.
import type { BlobFinder } from '../blobs.js';
import type { Frame } from '../frame.js';
import { chromaOf, hasSkinHue, hueGapRad, saturationOf, type Yuv } from './colour.js';

// White balance and the light from sky or water turn a hue by about this much.
const HUE_TOLERANCE_RAD = 0.33;
const MIN_CHROMA = 10;
// Of the taught colour's, for a ball in deep shade and one that is washed out by glare.
const MIN_CHROMA_SHARE = 0.18;
const MIN_SATURATION_SHARE = 0.45;
// Single pixels of a ball may be as pale as most skin. The whole patch is held to the stricter limit later.
const MIN_SKIN_HUE_SATURATION = 0.42;

/** By U and V as they are stored: the luma below which a pixel is saturated enough. 0 for any other hue. */
function lumaLimits(colour: Yuv, fullRange: boolean): Uint8Array {
  const limits = new Uint8Array(256 * 256);
  const gain = fullRange ? 1 : 255 / 224;
  const minChroma = Math.max(MIN_CHROMA, MIN_CHROMA_SHARE * chromaOf(colour));
  // Dark, pure colours have saturations far above 1, which a little glare would halve.
  const minSaturation = MIN_SATURATION_SHARE * Math.min(1, saturationOf(colour));
  for (let index = 0; index < limits.length; index++) {
    const pixel = { y: 0, u: ((index >> 8) - 128) * gain, v: ((index & 255) - 128) * gain };
    if (chromaOf(pixel) < minChroma || hueGapRad(pixel, colour) > HUE_TOLERANCE_RAD) continue;
    const luma = chromaOf(pixel) / Math.max(minSaturation, hasSkinHue(pixel) ? MIN_SKIN_HUE_SATURATION : 0);
    limits[index] = Math.min(255, fullRange ? luma : 16 + (luma * 219) / 255);
  }
  return limits;
}

export class ColourMask {
  private table: { readonly fullRange: boolean; readonly limits: Uint8Array } | null = null;
  private bits = new Int32Array(0);

  constructor(private readonly colour: Yuv) {}

  findPatches({ widthPx, heightPx, y, u, v, fullRange }: Frame, blobs: BlobFinder): void {
    if (this.table?.fullRange !== fullRange)
      this.table = { fullRange, limits: lumaLimits(this.colour, fullRange) };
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
