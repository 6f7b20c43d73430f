import { clamp } from '../math/scalar.js';
import type { Vec2 } from '../math/vector.js';
import { endOf, indexAt, type Arc } from './arcs.js';
import { around, type Work } from './parametric.js';

/**
 * The arcs' chords under a binary tree of bounding boxes. Both are flat arrays, since a search of objects spends
 * its time waiting for memory. Box 1 is the root, and box n holds boxes 2n and 2n + 1.
 */
export interface ChordTree {
  /** The x and y of each arc's start, and of the first again. */
  readonly pointsM: Float64Array;
  /** The least x and y, then the greatest, of each box. */
  readonly boxesM: Float64Array;
  readonly firstLeaf: number;
}

const CHORDS_PER_LEAF = 4;

export function* chordTree(arcs: readonly Arc[]): Work<ChordTree> {
  let firstLeaf = 1;
  while (firstLeaf * CHORDS_PER_LEAF < arcs.length) firstLeaf *= 2;
  const pointsM = new Float64Array(2 * (arcs.length + 1));
  const boxesM = new Float64Array(4 * 2 * firstLeaf);
  for (let box = 2 * firstLeaf - 1; box > 0; box--) {
    if (box >= firstLeaf) fillLeaf(arcs, { pointsM, boxesM, firstLeaf }, box);
    else fillBranch(boxesM, box);
    yield 2;
  }
  return { pointsM, boxesM, firstLeaf };
}

function fillLeaf(arcs: readonly Arc[], { pointsM, boxesM, firstLeaf }: ChordTree, box: number): void {
  const first = (box - firstLeaf) * CHORDS_PER_LEAF;
  // A leaf beyond the last arc stays inside out, and so is infinitely far from everything.
  let minX = Infinity;
  let minY = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  for (let i = first; i <= Math.min(first + CHORDS_PER_LEAF, arcs.length); i++) {
    const { x, y } = around(arcs, i).startPointM;
    pointsM[2 * i] = x;
    pointsM[2 * i + 1] = y;
    minX = Math.min(minX, x);
    minY = Math.min(minY, y);
    maxX = Math.max(maxX, x);
    maxY = Math.max(maxY, y);
  }
  boxesM.set([minX, minY, maxX, maxY], 4 * box);
}

function fillBranch(boxesM: Float64Array, box: number): void {
  for (let side = 0; side < 4; side++) {
    const a = boxesM[8 * box + side] ?? 0;
    const b = boxesM[8 * box + 4 + side] ?? 0;
    boxesM[4 * box + side] = side < 2 ? Math.min(a, b) : Math.max(a, b);
  }
}

function squaredToBoxM2(boxesM: Float64Array, box: number, x: number, y: number): number {
  const xM = Math.max((boxesM[4 * box] ?? 0) - x, x - (boxesM[4 * box + 2] ?? 0), 0);
  const yM = Math.max((boxesM[4 * box + 1] ?? 0) - y, y - (boxesM[4 * box + 3] ?? 0), 0);
  return xM * xM + yM * yM;
}

/** Searches the whole lap, but looks inside only the boxes that could hold something nearer. */
export function nearestOnLap(arcs: readonly Arc[], tree: ChordTree, { x, y }: Vec2): number {
  const { pointsM, boxesM, firstLeaf } = tree;
  let minSquaredM2 = Infinity;
  let bestArc = 0;
  let bestShare = 0;
  const boxes = [1];
  for (let box = boxes.pop(); box; box = boxes.pop()) {
    if (!(squaredToBoxM2(boxesM, box, x, y) < minSquaredM2)) continue;
    if (box < firstLeaf) {
      // The nearer half is searched first, since what it holds usually rules out the other.
      const nearer =
        squaredToBoxM2(boxesM, 2 * box, x, y) <= squaredToBoxM2(boxesM, 2 * box + 1, x, y) ? 0 : 1;
      boxes.push(2 * box + 1 - nearer, 2 * box + nearer);
      continue;
    }
    const first = (box - firstLeaf) * CHORDS_PER_LEAF;
    for (let i = first; i < Math.min(first + CHORDS_PER_LEAF, arcs.length); i++) {
      const startX = pointsM[2 * i] ?? 0;
      const startY = pointsM[2 * i + 1] ?? 0;
      const chordX = (pointsM[2 * i + 2] ?? 0) - startX;
      const chordY = (pointsM[2 * i + 3] ?? 0) - startY;
      const share = shareOfChord(x - startX, y - startY, chordX, chordY);
      const squaredM2 = (x - startX - share * chordX) ** 2 + (y - startY - share * chordY) ** 2;
      if (squaredM2 < minSquaredM2) {
        minSquaredM2 = squaredM2;
        bestArc = i;
        bestShare = share;
      }
    }
  }
  const { startM, lengthM } = around(arcs, bestArc);
  return startM + bestShare * lengthM;
}

/** How far along a chord, from 0 to 1, it comes nearest to a point at this offset from its start. */
const shareOfChord = (offsetX: number, offsetY: number, chordX: number, chordY: number): number =>
  clamp((offsetX * chordX + offsetY * chordY) / (chordX * chordX + chordY * chordY || 1), 0, 1);

/** Tries every chord between two distances along the curve. */
export function nearestInWindow(arcs: readonly Arc[], pointM: Vec2, fromM: number, toM: number): number {
  const lapM = endOf(arcs);
  const lapStartM = lapM * Math.floor(fromM / lapM);
  let index = indexAt(arcs, fromM - lapStartM);
  let arc = around(arcs, index);
  let startM = lapStartM + arc.startM;
  let bestM = fromM;
  let minSquaredM2 = Infinity;
  for (let count = 0; startM <= toM && count <= arcs.length; count++) {
    const { startPointM, lengthM } = arc;
    arc = around(arcs, ++index);
    const chordX = arc.startPointM.x - startPointM.x;
    const chordY = arc.startPointM.y - startPointM.y;
    const offsetX = pointM.x - startPointM.x;
    const offsetY = pointM.y - startPointM.y;
    const onChord = shareOfChord(offsetX, offsetY, chordX, chordY);
    const alongM = clamp(startM + onChord * lengthM, fromM, toM);
    const share = (alongM - startM) / lengthM;
    const squaredM2 = (offsetX - share * chordX) ** 2 + (offsetY - share * chordY) ** 2;
    if (squaredM2 < minSquaredM2) {
      minSquaredM2 = squaredM2;
      bestM = alongM;
    }
    startM += lengthM;
  }
  return bestM;
}
