import type { Vec2 } from '../math/vector.js';

/** A position, and its first two derivatives by the curve's parameter. */
export interface Derivatives {
  readonly position: Vec2;
  readonly first: Vec2;
  readonly second: Vec2;
}

/** A stretch of a curve, short enough to hold no more than one bend. */
export interface Piece {
  readonly from: number;
  readonly to: number;
  at(parameter: number): Derivatives;
}

/** A computation that can be paused. It yields what it has just spent, in look-ups of a point on a spline. */
export type Work<Result> = Generator<number, Result>;

/** A closed path, travelled over and over. */
export interface TimedPath {
  readonly period: number;
  at(t: number): { readonly position: Vec2; readonly velocity: Vec2 };
}

/** The item at an index that wraps round, as the points of a closed curve do. */
export function around<Item>(items: ArrayLike<Item>, index: number): Item {
  const item =
    items[
      index >= 0 && index < items.length ? index : ((index % items.length) + items.length) % items.length
    ];
  if (item === undefined) throw new RangeError('A closed curve needs at least one point.');
  return item;
}
