import type { Vec3 } from './vector.js';

/** A rotation, as a Hamilton quaternion of length one. */
export interface Quaternion extends Vec3 {
  readonly w: number;
}

export const ZERO3: Vec3 = { x: 0, y: 0, z: 0 };
export const NO_ROTATION: Quaternion = { w: 1, x: 0, y: 0, z: 0 };

export const subtract3 = (a: Vec3, b: Vec3): Vec3 => ({ x: a.x - b.x, y: a.y - b.y, z: a.z - b.z });
export const scale3 = (v: Vec3, factor: number): Vec3 => ({
  x: v.x * factor,
  y: v.y * factor,
  z: v.z * factor,
});
export const addScaled3 = (a: Vec3, b: Vec3, factor: number): Vec3 => ({
  x: a.x + b.x * factor,
  y: a.y + b.y * factor,
  z: a.z + b.z * factor,
});
/** The point that lies this share of the way from `a` to `b`. */
export const blend3 = (a: Vec3, b: Vec3, share: number): Vec3 => ({
  x: a.x + (b.x - a.x) * share,
  y: a.y + (b.y - a.y) * share,
  z: a.z + (b.z - a.z) * share,
});
export const dot3 = (a: Vec3, b: Vec3): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const cross3 = (a: Vec3, b: Vec3): Vec3 => ({
  x: a.y * b.z - a.z * b.y,
  y: a.z * b.x - a.x * b.z,
  z: a.x * b.y - a.y * b.x,
});
export const length3 = (v: Vec3): number => Math.sqrt(dot3(v, v));
/** NaN for a vector of no length. */
export const unit3 = (v: Vec3): Vec3 => scale3(v, 1 / length3(v));

/** The rotation `b`, and then `a`. Scaled back to length one, so that rounding cannot build up. */
export function compose(a: Quaternion, b: Quaternion): Quaternion {
  const w = a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z;
  const x = a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y;
  const y = a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x;
  const z = a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w;
  const shrink = 1 / Math.sqrt(w * w + x * x + y * y + z * z);
  return { w: w * shrink, x: x * shrink, y: y * shrink, z: z * shrink };
}

/** The rotation made by turning at this rate for this long. */
export function turnedBy(rateRadps: Vec3, dtS: number): Quaternion {
  const speedRadps = length3(rateRadps);
  const halfRad = (speedRadps * dtS) / 2;
  // One sample's turn is small, and there a short series is as exact as the sine and much quicker.
  const small = Math.abs(halfRad) < 0.02;
  const w = small ? 1 - (halfRad * halfRad) / 2 : Math.cos(halfRad);
  const factor = small ? (dtS / 2) * (1 - (halfRad * halfRad) / 6) : Math.sin(halfRad) / speedRadps;
  return { w, x: rateRadps.x * factor, y: rateRadps.y * factor, z: rateRadps.z * factor };
}

// For a rotation from the body to the earth, these are the earth's three axes as the body sees them.

export const earthX = ({ w, x, y, z }: Quaternion): Vec3 => ({
  x: 1 - 2 * (y * y + z * z),
  y: 2 * (x * y - w * z),
  z: 2 * (x * z + w * y),
});
export const earthY = ({ w, x, y, z }: Quaternion): Vec3 => ({
  x: 2 * (x * y + w * z),
  y: 1 - 2 * (x * x + z * z),
  z: 2 * (y * z - w * x),
});
export const earthUp = ({ w, x, y, z }: Quaternion): Vec3 => ({
  x: 2 * (x * z - w * y),
  y: 2 * (y * z + w * x),
  z: 1 - 2 * (x * x + y * y),
});
