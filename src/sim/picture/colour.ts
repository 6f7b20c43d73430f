// A lens mixes light, not the levels that a camera sends. These convert between the two, by the sRGB curve.

export type Rgb = readonly [number, number, number];

const LIGHT_STEPS = 4095;

const decode = (level: number): number =>
  level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;
const encode = (light: number): number =>
  light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055;

const LIGHTS = Float32Array.from({ length: 256 }, (_, level) => decode(level / 255));
const LEVELS = Float32Array.from({ length: LIGHT_STEPS + 1 }, (_, step) => 255 * encode(step / LIGHT_STEPS));

/** From a level of 0 to 255, to light of 0 to 1. */
export const lightOf = (level: number): number =>
  LIGHTS[level <= 0 ? 0 : level >= 255 ? 255 : (level + 0.5) | 0] ?? 0;

/** Light above 1 is clipped, as by a full pixel of the sensor. */
export const levelOf = (light: number): number =>
  light >= 1 ? 255 : (LEVELS[(light * LIGHT_STEPS + 0.5) | 0] ?? 0);

/** The light of a colour written as `#rrggbb`. */
export function lightOfColour(colour: string): Rgb {
  const channel = (at: number) => lightOf(parseInt(colour.slice(at, at + 2), 16));
  return [channel(1), channel(3), channel(5)];
}

// Full-range BT.601, as in a JPEG.
export const lumaOf = (red: number, green: number, blue: number): number =>
  0.299 * red + 0.587 * green + 0.114 * blue;
export const uOf = (blue: number, luma: number): number => 128 + 0.564 * (blue - luma);
export const vOf = (red: number, luma: number): number => 128 + 0.713 * (red - luma);
