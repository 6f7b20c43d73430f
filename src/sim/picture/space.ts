import type { Vec3 } from '../../control/math/vector.js';

export const dot = (a: Vec3, b: Vec3): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const cross = (a: Vec3, b: Vec3): Vec3 => ({
  x: a.y * b.z - a.z * b.y,
  y: a.z * b.x - a.x * b.z,
  z: a.x * b.y - a.y * b.x,
});
export const size = (v: Vec3): number => Math.sqrt(dot(v, v));
export const times = (v: Vec3, factor: number): Vec3 => ({
  x: v.x * factor,
  y: v.y * factor,
  z: v.z * factor,
});
export const unit = (v: Vec3): Vec3 => times(v, 1 / size(v));
export const plus = (a: Vec3, b: Vec3, factor = 1): Vec3 => ({
  x: a.x + b.x * factor,
  y: a.y + b.y * factor,
  z: a.z + b.z * factor,
});
