import { distance, length, type Vec2 } from '../math/vector.js';
import type { Piece, Work } from './parametric.js';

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
// Twice what the longest sine path needs. Only terms that cancel into rounding noise come near it.
const MAX_ARCS = 1_000_000;
const GAUSS_NODE = Math.sqrt(3 / 5);

/** `cost` is that of one look-up on a piece. */
export function* cutIntoArcs(pieces: readonly Piece[], cost: number): Work<Arc[]> {
  const arcs: Arc[] = [];
  for (const piece of pieces) {
    let lookUps = 2;
    let from = piece.from;
    let start = piece.at(from);
    // The ends still to be reached, nearest last.
    const ends = [{ to: piece.to, end: piece.at(piece.to), halvings: 0 }];
    for (let next = ends.at(-1); next; next = ends.at(-1)) {
      const { to, end } = next;
      const half = (from + to) / 2;
      const middle = piece.at(half);
      const change = Math.max(distance(start.first, middle.first), distance(end.first, middle.first));
      if (change > MAX_CHANGE * length(middle.first) + 1e-12 && next.halvings < MAX_HALVINGS) {
        ends.push({ to: half, end: middle, halvings: ++next.halvings });
        lookUps++;
        continue;
      }
      const lengthM = lengthBetween(piece, from, to);
      if (lengthM !== 0)
        arcs.push({ piece, from, to, startM: endOf(arcs), lengthM, startPointM: start.position });
      if (arcs.length > MAX_ARCS)
        throw new RangeError('The path has too many bends to measure. Use a simpler one.');
      from = to;
      start = end;
      ends.pop();
      yield cost * (lookUps + 4);
      lookUps = 0;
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
