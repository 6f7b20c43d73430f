import type { Vec3 } from '../../control/math/vector.js';

// Each function gives a vector as seen from axes that have been turned, right-handed, by an angle.

export function afterYaw(v: Vec3, angleRad: number): Vec3 {
  const cos = Math.cos(angleRad);
  const sin = Math.sin(angleRad);
  return { x: v.x * cos + v.y * sin, y: v.y * cos - v.x * sin, z: v.z };
}

export function afterPitch(v: Vec3, angleRad: number): Vec3 {
  if (angleRad === 0) return v;
  const cos = Math.cos(angleRad);
  const sin = Math.sin(angleRad);
  return { x: v.x * cos - v.z * sin, y: v.y, z: v.z * cos + v.x * sin };
}

export function afterRoll(v: Vec3, angleRad: number): Vec3 {
  if (angleRad === 0) return v;
  const cos = Math.cos(angleRad);
  const sin = Math.sin(angleRad);
  return { x: v.x, y: v.y * cos + v.z * sin, z: v.z * cos - v.y * sin };
}
