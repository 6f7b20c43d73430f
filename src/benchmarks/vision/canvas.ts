// Draws test pictures as a camera makes them: light is blurred, then clipped, then gamma-encoded, and noise is added.
// It shares no code with the simulated camera or the detector.
import type { Random } from '../../sim/random.js';
import type { Frame, PictureSize } from '../../vision/index.js';

/** Red, green and blue in linear light, where 1 is the brightest that the camera records. */
export type Light = readonly [number, number, number];
/** The light at a point of the picture; null leaves what is there. */
export type Shader = (xPx: number, yPx: number) => Light | null;

export interface Box {
  readonly xPx: number;
  readonly yPx: number;
  readonly reachPx: number;
}

export interface Exposure {
  /** The standard deviation of the lens's blur. */
  readonly blurPx?: number;
  /** How far the picture moves sideways during the exposure. */
  readonly smearPx?: number;
  /** In levels of 255. */
  readonly noise?: number;
  readonly gain?: number;
  /** Blurs the encoded levels, as scaling a picture does. That thins a tag's black less than a lens does. */
  readonly blurLevels?: boolean;
}

const GAMMA = 2.2;
const SAMPLES = 4;
const ENCODED = Float32Array.from({ length: 16385 }, (_, index) => 255 * (index / 16384) ** (1 / GAMMA));

export const grey = (light: number): Light => [light, light, light];
export const dimmed = ([red, green, blue]: Light, by: number): Light => [red * by, green * by, blue * by];
export const lightOfLevel = (level: number): number => (level / 255) ** GAMMA;
export function lightOf(colour: string): Light {
  const part = (at: number) => lightOfLevel(parseInt(colour.slice(at, at + 2), 16));
  return [part(1), part(3), part(5)];
}

export class Canvas implements PictureSize {
  readonly widthPx: number;
  readonly heightPx: number;
  readonly light: Float32Array;

  constructor({ widthPx, heightPx }: PictureSize) {
    this.widthPx = widthPx;
    this.heightPx = heightPx;
    this.light = new Float32Array(widthPx * heightPx * 3);
  }

  fill(shader: Shader): this {
    return this.paint({ xPx: 0, yPx: 0, reachPx: Infinity }, shader, 1);
  }

  /** Averages `samples` squared points in each pixel, no two of them in the same row or column. */
  paint({ xPx, yPx, reachPx }: Box, shader: Shader, samples = SAMPLES): this {
    const { light, widthPx, heightPx } = this;
    const count = samples * samples;
    for (let y = Math.max(0, Math.floor(yPx - reachPx)); y < Math.min(heightPx, yPx + reachPx); y++) {
      for (let x = Math.max(0, Math.floor(xPx - reachPx)); x < Math.min(widthPx, xPx + reachPx); x++) {
        let red = 0;
        let green = 0;
        let blue = 0;
        let kept = count;
        for (let sample = 0; sample < count; sample++) {
          const across = (sample % samples) * samples + Math.floor(sample / samples);
          const seen = shader(x + (across + 0.5) / count, y + (sample + 0.5) / count);
          if (!seen) continue;
          red += seen[0];
          green += seen[1];
          blue += seen[2];
          kept--;
        }
        const at = 3 * (y * widthPx + x);
        light[at] = (red + kept * (light[at] ?? 0)) / count;
        light[at + 1] = (green + kept * (light[at + 1] ?? 0)) / count;
        light[at + 2] = (blue + kept * (light[at + 2] ?? 0)) / count;
      }
    }
    return this;
  }

  expose(random: Random, exposure: Exposure = {}): Frame {
    const { blurPx = 0.7, smearPx = 0, noise = 2, gain = 1, blurLevels } = exposure;
    const encode = (light: number) => ENCODED[Math.round(Math.min(1, gain * light) * 16384)] ?? 0;
    const { widthPx, heightPx } = this;
    const across = convolve(blurLevels ? this.light.map(encode) : this.light, kernelOf(blurPx, smearPx), 3);
    const light = convolve(across, kernelOf(blurPx, 0), 3 * widthPx);
    const columns = (widthPx + 1) >> 1;
    const y = new Uint8ClampedArray(widthPx * heightPx);
    const u = new Float32Array(columns * ((heightPx + 1) >> 1));
    const v = new Float32Array(u.length);
    const grain = Float32Array.from({ length: 4099 }, () => random.normal(noise));
    const nextGrain = () => grain[Math.floor(random.next() * grain.length)] ?? 0;
    const level = (at: number) => (blurLevels ? (light[at] ?? 0) : encode(light[at] ?? 0));
    for (let row = 0, at = 0; row < heightPx; row++) {
      for (let column = 0; column < widthPx; column++, at++) {
        const red = level(3 * at);
        const blue = level(3 * at + 2);
        const luma = 0.299 * red + 0.587 * level(3 * at + 1) + 0.114 * blue;
        const block = (row >> 1) * columns + (column >> 1);
        y[at] = luma + nextGrain();
        u[block] = (u[block] ?? 0) + (blue - luma) / 1.772 / 4;
        v[block] = (v[block] ?? 0) + (red - luma) / 1.402 / 4;
      }
    }
    const bytes = (plane: Float32Array) =>
      new Uint8Array(new Uint8ClampedArray(plane.map((chroma) => 128 + chroma + nextGrain())).buffer);
    return { widthPx, heightPx, y: new Uint8Array(y.buffer), u: bytes(u), v: bytes(v), fullRange: true };
  }
}

/** A Gaussian, dragged along a line. */
function kernelOf(blurPx: number, smearPx: number): number[] {
  const reach = Math.ceil(2.5 * blurPx + smearPx / 2);
  const weights = Array.from({ length: 2 * reach + 1 }, (_, index) => {
    let sum = 0;
    for (let step = -0.475; step < 0.5; step += 0.05) {
      sum += Math.exp(-(((index - reach - step * smearPx) / blurPx) ** 2) / 2);
    }
    return sum;
  });
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

function convolve(light: Float32Array, kernel: readonly number[], stride: number): Float32Array {
  const blurred = new Float32Array(light.length);
  kernel.forEach((weight, index) => {
    const shift = (index - (kernel.length >> 1)) * stride;
    for (let at = 0; at < light.length; at++) {
      const from = at + shift >= 0 && at + shift < light.length ? at + shift : at;
      blurred[at] = (blurred[at] ?? 0) + weight * (light[from] ?? 0);
    }
  });
  return blurred;
}
