import type { Frame, Pixel } from '../../vision/index.js';
import type { Random } from '../random.js';
import { levelOf, lightOf, lumaOf, uOf, vOf } from './colour.js';
import { noiseStart, sensorNoise } from './noise.js';
import { HEADROOM } from './panorama.js';
import type { Projection } from './projection.js';
import type { Sprite } from './sprite.js';

/** Part of a picture, in even pixels. `right` and `bottom` are just outside it. */
export interface Patch {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

const byte = (level: number): number => (level <= 0 ? 0 : level >= 255 ? 255 : (level + 0.5) | 0);
const redLightOf = (luma: number, v: number): number => lightOf(luma + 1.402 * v);
const greenLightOf = (luma: number, u: number, v: number): number => lightOf(luma - 0.344 * u - 0.714 * v);
const blueLightOf = (luma: number, u: number): number => lightOf(luma + 1.772 * u);

/** Lays sprites over a frame. They are mixed with it in linear light, then clipped, and given noise. */
export class Compositor {
  private readonly noise = sensorNoise();
  private readonly rays: Float64Array;
  /** Two rows of red, green, blue and cover, since two rows share their chroma. */
  private readonly light: Float32Array;

  constructor(
    private readonly projection: Projection,
    private readonly frame: Frame,
    private readonly random: Random,
  ) {
    this.rays = new Float64Array(2 * frame.widthPx);
    this.light = new Float32Array(8 * frame.widthPx);
  }

  /** The sprite is the mean of a copy at each of `shifts`. */
  draw(sprite: Sprite, patch: Patch, shifts: readonly Pixel[]): void {
    const { rays, light, projection } = this;
    const count = patch.right - patch.left;
    for (let top = patch.top; top < patch.bottom; top += 2) {
      light.fill(0, 0, 8 * count);
      for (let row = top; row < top + 2; row++) {
        for (const { xPx, yPx } of shifts) {
          projection.raysAlong(patch.left + 0.5 - xPx, row + 0.5 - yPx, 1, count, rays);
          sprite.shade(rays, count, 1 / shifts.length, light, 4 * count * (row - top));
        }
      }
      this.mixRows(patch.left, top, count);
    }
  }

  /** Ripples blur a reflection, so one ray does for four pixels. `swayPx` moves a row of it to the right. */
  drawReflection(sprite: Sprite, patch: Patch, reflectance: number, swayPx: (row: number) => number): void {
    const { rays, light, projection } = this;
    const { widthPx, y, u, v } = this.frame;
    const count = (patch.right - patch.left) / 2;
    for (let top = patch.top; top < patch.bottom; top += 2) {
      light.fill(0, 0, 4 * count);
      projection.raysAlong(patch.left + 1 - swayPx(top), top + 1, 2, count, rays);
      sprite.shade(rays, count, reflectance, light, 0);
      for (let block = 0; block < count; block++) {
        const through = 1 - (light[4 * block + 3] ?? 0);
        if (through === 1) continue;
        const at = top * widthPx + patch.left + 2 * block;
        const chromaAt = (top >> 1) * (widthPx >> 1) + (patch.left >> 1) + block;
        const old = y[at] ?? 0;
        const oldU = (u[chromaAt] ?? 0) - 128;
        const oldV = (v[chromaAt] ?? 0) - 128;
        const red = levelOf((light[4 * block] ?? 0) + through * redLightOf(old, oldV));
        const green = levelOf((light[4 * block + 1] ?? 0) + through * greenLightOf(old, oldU, oldV));
        const blue = levelOf((light[4 * block + 2] ?? 0) + through * blueLightOf(old, oldU));
        const luma = lumaOf(red, green, blue);
        // All four change alike, which keeps the water's grain and noise.
        for (let pixel = 0; pixel < 4; pixel++) {
          const to = at + (pixel & 1) + widthPx * (pixel >> 1);
          y[to] = byte((y[to] ?? 0) + luma - old);
        }
        u[chromaAt] = byte(uOf(blue, luma));
        v[chromaAt] = byte(vOf(red, luma));
      }
    }
  }

  private mixRows(left: number, top: number, count: number): void {
    const { light, noise } = this;
    const { widthPx, y, u, v } = this.frame;
    const below = 4 * count;
    // Half of the start, since this takes three levels of noise to a column.
    let noiseAt = noiseStart(this.random) >> 1;
    for (let column = 0; column < count; column += 2) {
      const first = 4 * column;
      const covered =
        (light[first + 3] ?? 0) +
        (light[first + 7] ?? 0) +
        (light[first + below + 3] ?? 0) +
        (light[first + below + 7] ?? 0);
      if (covered === 0) continue;
      const chromaAt = (top >> 1) * (widthPx >> 1) + ((left + column) >> 1);
      const oldU = (u[chromaAt] ?? 0) - 128;
      const oldV = (v[chromaAt] ?? 0) - 128;
      let reds = 0;
      let blues = 0;
      let lumas = 0;
      for (let pixel = 0; pixel < 4; pixel++) {
        const from = first + 4 * (pixel & 1) + below * (pixel >> 1);
        const at = (top + (pixel >> 1)) * widthPx + left + column + (pixel & 1);
        const cover = light[from + 3] ?? 0;
        let redLight = light[from] ?? 0;
        let greenLight = light[from + 1] ?? 0;
        let blueLight = light[from + 2] ?? 0;
        if (cover < 0.999) {
          const old = y[at] ?? 0;
          redLight += (1 - cover) * redLightOf(old, oldV);
          greenLight += (1 - cover) * greenLightOf(old, oldU, oldV);
          blueLight += (1 - cover) * blueLightOf(old, oldU);
        }
        const red = levelOf(redLight);
        const blue = levelOf(blueLight);
        const luma = lumaOf(red, levelOf(greenLight), blue);
        // What shows through has its noise already.
        y[at] = byte(luma + cover * ((noise[noiseAt++] ?? 0) - HEADROOM));
        reds += red;
        blues += blue;
        lumas += luma;
      }
      u[chromaAt] = byte(uOf(blues / 4, lumas / 4) + (covered / 4) * ((noise[noiseAt++] ?? 0) - HEADROOM));
      v[chromaAt] = byte(vOf(reds / 4, lumas / 4) + (covered / 4) * ((noise[noiseAt++] ?? 0) - HEADROOM));
    }
  }
}
