import { clamp } from '../math/scalar.js';
import { blend, distance, type Vec2 } from '../math/vector.js';

/** The point between `a` and `b` that is nearest to `point`. */
export function nearestOnSegment(a: Vec2, b: Vec2, point: Vec2): Vec2 {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const squared = dx * dx + dy * dy;
  return squared === 0
    ? a
    : blend(a, b, clamp(((point.x - a.x) * dx + (point.y - a.y) * dy) / squared, 0, 1));
}

export const distanceToSegment = (a: Vec2, b: Vec2, point: Vec2): number =>
  distance(point, nearestOnSegment(a, b, point));

/** Positive if `point` lies to the left of the line from `a` to `b`. */
const sideOf = (a: Vec2, b: Vec2, point: Vec2): number =>
  (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);

/** Whether two segments come within `gapM` of each other. */
export function segmentsMeet(a: Vec2, b: Vec2, c: Vec2, d: Vec2, gapM: number): boolean {
  // Nearly all pairs are far apart, and end here.
  if (Math.min(a.x, b.x) - gapM > Math.max(c.x, d.x) || Math.max(a.x, b.x) + gapM < Math.min(c.x, d.x))
    return false;
  if (Math.min(a.y, b.y) - gapM > Math.max(c.y, d.y) || Math.max(a.y, b.y) + gapM < Math.min(c.y, d.y))
    return false;
  const cSide = sideOf(a, b, c);
  const dSide = sideOf(a, b, d);
  if (cSide * dSide > 0 && Math.min(Math.abs(cSide), Math.abs(dSide)) > gapM * distance(a, b)) return false;
  if (cSide * dSide < 0 && sideOf(c, d, a) * sideOf(c, d, b) < 0) return true;
  return (
    distanceToSegment(a, b, c) <= gapM ||
    distanceToSegment(a, b, d) <= gapM ||
    distanceToSegment(c, d, a) <= gapM ||
    distanceToSegment(c, d, b) <= gapM
  );
}
