// Finds the dark patches of a picture, by a threshold that follows the light. This is most of a search's time, so it
// works on two pixels at once, each in one half of a 32-bit word.
import type { BlobFinder } from '../blobs.js';
import type { Pixel, Plane } from '../frame.js';
import { busySpots } from './busy-spots.js';

/** In whole pixels. Its right and bottom are one past its last pixel. */
export interface Region {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

const LOW_BYTES = 0x00ff00ff;
const CARRIES = 0x01000100;
const ONES = 0x00010001;
// A neighbourhood has no edge in it if its contrast is under a quarter of its brightest level, or in haze an eighth of
// the whole region's contrast. That limit is kept between these two.
const MIN_CONTRAST = 8;
const AMPLE_CONTRAST = 20;
// A threshold above this makes most of a faint texture dark, which is slow. So it asks for up to three times the contrast.
const HIGH_SHARE = 0.6;

/** All ones in each half where `a` is at least `b`. */
const atLeast = (a: number, b: number): number => Math.imul((((a | CARRIES) - b) >> 8) & ONES, 255);
const lesser = (a: number, b: number): number => a ^ ((a ^ b) & atLeast(a, b));
const greater = (a: number, b: number): number => b ^ ((a ^ b) & atLeast(a, b));
const pairSums = (word: number): number => (word & LOW_BYTES) + ((word >> 8) & LOW_BYTES);

export class Thresholder {
  /** The region as tiles of 4x4 pixels, so that a word is one row of one tile. */
  private words = new Int32Array(0);
  private bytes = new Uint8Array(0);
  /** For each tile and its eight neighbours, the brightest level in the low half and 255 less the darkest in the high. */
  private extremes = new Int32Array(0);
  private spare = new Int32Array(0);
  private contrasts = new Uint8Array(0);
  private levels = new Int32Array(0);
  private bits = new Int32Array(0);
  private width = 0;
  private height = 0;
  private columns = 0;
  private rows = 0;
  private ampleContrast = AMPLE_CONTRAST;

  /** Takes a region, at full size or with each 2x2 pixels averaged. */
  load(plane: Plane, region: Region, shrink: 1 | 2): void {
    this.width = Math.floor((region.right - region.left) / shrink);
    this.height = Math.floor((region.bottom - region.top) / shrink);
    const columns = (this.columns = (this.width + 3) >> 2);
    const rows = (this.rows = (this.height + 3) >> 2);
    if (this.extremes.length < columns * rows) {
      this.words = new Int32Array(columns * rows * 4);
      this.bytes = new Uint8Array(this.words.buffer);
      this.extremes = new Int32Array(columns * rows);
      this.spare = new Int32Array(columns * rows);
      this.contrasts = new Uint8Array(columns * rows);
    }
    if (this.levels.length < columns) {
      this.levels = new Int32Array(columns);
      this.bits = new Int32Array((columns >> 3) + 1);
    }
    this.copy(plane, region, shrink);
    this.measureTiles();
    this.spreadExtremes();
  }

  /** Gives `blobs` the pixels that are less than `share` of the way from the darkest nearby to the brightest. */
  findDark(share: number, blobs: BlobFinder): void {
    const { columns, width, height, words, levels, bits } = this;
    const wordCount = (width >> 5) + 1;
    let hasEdges = false;
    blobs.reset();
    for (let y = 0; y < height; y++) {
      if ((y & 3) === 0) hasEdges = this.setLevels(y >> 2, share);
      if (!hasEdges) {
        blobs.addRow(bits, 0);
        continue;
      }
      const from = y * columns;
      for (let word = 0; word < wordCount; word++) {
        let dark = 0;
        for (let column = word * 8, end = Math.min(columns, column + 8); column < end; column++) {
          const level = levels[column] ?? 0;
          if (level === 0) continue;
          const pixels = words[from + column] ?? 0;
          const even = ((level - (pixels & LOW_BYTES)) >> 8) & ONES;
          const odd = ((level - ((pixels >> 8) & LOW_BYTES)) >> 7) & (ONES << 1);
          dark |= ((even | odd | ((even | odd) >> 14)) & 15) << ((column & 7) << 2);
        }
        bits[word] = word === wordCount - 1 ? dark & ~(-1 << (width & 31)) : dark;
      }
      blobs.addRow(bits, wordCount);
    }
  }

  /** In the region's own pixels. */
  busySpots(count: number): Pixel[] {
    return busySpots(
      { widthPx: this.columns * 4, heightPx: this.rows * 4, data: this.bytes },
      this.contrasts,
      count,
    );
  }

  /** Sets the thresholds for a row of tiles. False if the whole row is flat. */
  private setLevels(row: number, share: number): boolean {
    const shareOf256 = Math.round(share * 256);
    const times = share > HIGH_SHARE ? 3 : 1;
    let hasEdges = false;
    const { columns, extremes, levels, ampleContrast } = this;
    for (let column = 0; column < columns; column++) {
      const both = extremes[row * columns + column] ?? 0;
      const max = both & 255;
      const min = 255 - (both >> 16);
      const flat = max - min < Math.max(MIN_CONTRAST, Math.min(times * ampleContrast, max >> 2));
      levels[column] = flat ? 0 : Math.imul(min + (((max - min) * shareOf256) >> 8), ONES) | CARRIES;
      hasEdges ||= !flat;
    }
    return hasEdges;
  }

  private copy({ data, widthPx }: Plane, { left, top }: Region, shrink: 1 | 2): void {
    const { columns, rows, width, height, words, bytes } = this;
    const view = new DataView(data.buffer, data.byteOffset, data.byteLength);
    const whole = width >> 2;
    for (let y = 0; y < rows * 4; y++) {
      // Tiles that reach past the region repeat its last row and column.
      const from = (top + Math.min(y, height - 1) * shrink) * widthPx + left;
      const to = y * columns;
      if (shrink === 1) {
        for (let column = 0; column < whole; column++)
          words[to + column] = view.getInt32(from + 4 * column, true);
      } else {
        for (let column = 0, at = from; column < whole; column++, at += 8) {
          const a = (pairSums(view.getInt32(at, true)) + pairSums(view.getInt32(at + widthPx, true))) >> 2;
          const b =
            (pairSums(view.getInt32(at + 4, true)) + pairSums(view.getInt32(at + widthPx + 4, true))) >> 2;
          words[to + column] = (a & 255) | ((a >> 8) & 0xff00) | ((b & 255) << 16) | ((b >> 16) << 24);
        }
      }
      for (let x = whole * 4; x < columns * 4; x++) {
        bytes[to * 4 + x] = data[from + Math.min(x, width - 1) * shrink] ?? 0;
      }
    }
  }

  private measureTiles(): void {
    const { columns, rows, words, extremes, contrasts } = this;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        let min = LOW_BYTES;
        let max = 0;
        for (let line = 0, at = row * 4 * columns + column; line < 4; line++, at += columns) {
          const pixels = words[at] ?? 0;
          const even = pixels & LOW_BYTES;
          const odd = (pixels >> 8) & LOW_BYTES;
          const swap = (even ^ odd) & atLeast(even, odd);
          min = lesser(min, even ^ swap);
          max = greater(max, odd ^ swap);
        }
        min ^= LOW_BYTES;
        const both = greater((max & 255) | (min << 16), (max >> 16) | (min & 0xff0000));
        extremes[row * columns + column] = both;
        contrasts[row * columns + column] = (both & 255) + (both >> 16) - 255;
      }
    }
  }

  private spreadExtremes(): void {
    const { columns, rows, extremes, spare } = this;
    for (let row = 0; row < rows; row++) {
      const last = (row + 1) * columns - 1;
      let before = 0;
      for (let at = row * columns; at <= last; at++) {
        const pair = greater(extremes[at] ?? 0, extremes[at < last ? at + 1 : at] ?? 0);
        spare[at] = greater(before, pair);
        before = pair;
      }
    }
    let overall = 0;
    for (let at = 0, count = rows * columns; at < count; at++) {
      const above = spare[at >= columns ? at - columns : at] ?? 0;
      const below = spare[at + columns < count ? at + columns : at] ?? 0;
      extremes[at] = greater(greater(above, below), spare[at] ?? 0);
      overall = greater(overall, above);
    }
    this.ampleContrast = Math.min(AMPLE_CONTRAST, ((overall & 255) + (overall >> 16) - 255) >> 3);
  }
}
