export interface Vec2 {
  readonly x: number;
  readonly y: number;
}

export interface Vec3 extends Vec2 {
  readonly z: number;
}

export const ZERO: Vec2 = { x: 0, y: 0 };

export const add = (a: Vec2, b: Vec2): Vec2 => ({ x: a.x + b.x, y: a.y + b.y });
export const subtract = (a: Vec2, b: Vec2): Vec2 => ({ x: a.x - b.x, y: a.y - b.y });
export const scale = (v: Vec2, factor: number): Vec2 => ({ x: v.x * factor, y: v.y * factor });
export const dot = (a: Vec2, b: Vec2): number => a.x * b.x + a.y * b.y;
/** Positive when `b` lies to the left of `a`. */
export const cross = (a: Vec2, b: Vec2): number => a.x * b.y - a.y * b.x;
/** Turned a quarter to the left. */
export const leftOf = (v: Vec2): Vec2 => ({ x: -v.y, y: v.x });
// Math.hypot is many times slower, and guards against an overflow that metres never reach.
export const length = (v: Vec2): number => Math.sqrt(v.x * v.x + v.y * v.y);
export const distance = (a: Vec2, b: Vec2): number => length(subtract(a, b));
export const angleOf = (v: Vec2): number => Math.atan2(v.y, v.x);
export const fromAngle = (angleRad: number, size = 1): Vec2 => ({
  x: Math.cos(angleRad) * size,
  y: Math.sin(angleRad) * size,
});

/** The zero vector has no direction, and stays zero. */
export function unit(v: Vec2): Vec2 {
  const size = length(v);
  return size === 0 ? ZERO : { x: v.x / size, y: v.y / size };
}

export function limit(v: Vec2, max: number): Vec2 {
  const size = length(v);
  return size > max ? scale(v, max / size) : v;
}

export function rotate(v: Vec2, angleRad: number): Vec2 {
  const cos = Math.cos(angleRad);
  const sin = Math.sin(angleRad);
  return { x: v.x * cos - v.y * sin, y: v.x * sin + v.y * cos };
}

/** This share of the way from one to the other. */
export const blend = (from: Vec2, to: Vec2, share: number): Vec2 => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});
