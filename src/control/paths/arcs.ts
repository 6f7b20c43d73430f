import { distance, length, type Vec2 } from '../math/vector.js';
import type { Piece } from './parametric.js';

/** A nearly straight part of a piece. */
export interface Arc {
  readonly piece: Piece;
  readonly from: number;
  readonly to: number;
  readonly startM: number;
  readonly lengthM: number;
  readonly startPointM: Vec2;
}

// An arc is halved until the curve's velocity changes by less than this share across each half.
const MAX_CHANGE = 0.15;
const MAX_HALVINGS = 16;
// Three times what 10,000 scattered waypoints need. Only terms that cancel into rounding noise come near it.
const MAX_ARCS = 1_000_000;
const GAUSS_NODE = Math.sqrt(3 / 5);

/** Cuts pieces into arcs, and pauses after every `stepsPerSlice` cuts so that the work can be spread out. */
export function* cutIntoArcs(pieces: readonly Piece[], stepsPerSlice: number): Generator<void, Arc[]> {
  const arcs: Arc[] = [];
  let steps = 0;
  for (const piece of pieces) {
    const stack = [{ from: piece.from, to: piece.to, halvings: 0 }];
    for (let part = stack.pop(); part; part = stack.pop()) {
      if (++steps % stepsPerSlice === 0) yield;
      const { from, to, halvings } = part;
      const half = (from + to) / 2;
      const start = piece.at(from);
      const middle = piece.at(half).first;
      const change = Math.max(distance(start.first, middle), distance(piece.at(to).first, middle));
      if (change > MAX_CHANGE * length(middle) + 1e-12 && halvings < MAX_HALVINGS) {
        stack.push({ from: half, to, halvings: halvings + 1 }, { from, to: half, halvings: halvings + 1 });
        continue;
      }
      const lengthM = lengthBetween(piece, from, to);
      if (lengthM !== 0)
        arcs.push({ piece, from, to, startM: endOf(arcs), lengthM, startPointM: start.position });
      if (arcs.length > MAX_ARCS)
        throw new RangeError('The path has too many bends to measure. Use a simpler one.');
    }
  }
  return arcs;
}

export function endOf(arcs: readonly Arc[]): number {
  const last = arcs.at(-1);
  return last ? last.startM + last.lengthM : 0;
}

/** Three-point Gauss quadrature of the speed. */
export function lengthBetween(piece: Piece, from: number, to: number): number {
  const middle = (from + to) / 2;
  const reach = (GAUSS_NODE * (to - from)) / 2;
  const sides = length(piece.at(middle - reach).first) + length(piece.at(middle + reach).first);
  return ((to - from) * (5 * sides + 8 * length(piece.at(middle).first))) / 18;
}

export function indexAt(arcs: readonly Arc[], alongM: number): number {
  let low = 0;
  let high = arcs.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((arcs[middle]?.startM ?? 0) <= alongM) low = middle;
    else high = middle - 1;
  }
  return low;
}
