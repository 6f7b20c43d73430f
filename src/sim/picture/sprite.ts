import type { Vec3 } from '../../control/math/vector.js';

/** A thing as it lies before the lens, in the lens's axes. */
export interface Sprite {
  readonly centreM: Vec3;
  /** A ball of this radius holds all of it. */
  readonly reachM: number;
  /** Points whose pictures surround its picture. */
  readonly outlineM: readonly Vec3[];
  /**
   * For each of `count` rays, adds `weight` times the red, green and blue light that comes along it, and times the
   * share of the pixel that is covered: four numbers a ray, from `at` on.
   */
  shade(rays: Float64Array, count: number, weight: number, light: Float32Array, at: number): void;
}

/** What a sprite needs to know of the camera and the scene. Directions are in the lens's axes. */
export interface Shading {
  /** The standard deviation of the lens's blur and the pixel's own width together. */
  readonly blurRad: number;
  readonly brightness: number;
  readonly sun: Vec3;
  /** Straight up, or for a reflection straight down. */
  readonly skyward: Vec3;
  /** How far its centre lies skyward of the surface. Whatever lies on the other side is not seen. */
  readonly clearanceM: number;
}

/** Blur is taken to end at this many standard deviations. */
export const BLUR_REACH = 3;
const STEPS = 64;

// The logistic curve is within 0.0002 of the normal distribution's with these two terms.
const SHARES = Float32Array.from({ length: 2 * BLUR_REACH * STEPS + 1 }, (_, step) => {
  const z = step / STEPS - BLUR_REACH;
  return 1 / (1 + Math.exp(-1.5976 * z - 0.07056 * z ** 3));
});

/** The share of a blurred point's light that falls inside an edge, when it lies `inside` standard deviations within. */
export const shareInside = (inside: number): number =>
  inside >= BLUR_REACH
    ? 1
    : inside > -BLUR_REACH
      ? (SHARES[((inside + BLUR_REACH) * STEPS + 0.5) | 0] ?? 0)
      : 0;
