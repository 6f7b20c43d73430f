import { clamp } from '../math/scalar.js';
import type { Vec2 } from '../math/vector.js';
import { endOf, indexAt, type Arc } from './arcs.js';
import { around } from './parametric.js';

/** The bounding box of a run of arcs' chords. */
export interface Box {
  readonly firstArc: number;
  readonly minM: Vec2;
  readonly maxM: Vec2;
}

interface Nearest {
  readonly alongM: number;
  readonly squaredM2: number;
}

const ARCS_PER_BOX = 32;
const BOXES_PER_SLICE = 500;

/** Pauses now and then, as `cutIntoArcs` does. */
export function* boxArcs(arcs: readonly Arc[]): Generator<void, Box[]> {
  const boxes: Box[] = [];
  for (let firstArc = 0; firstArc < arcs.length; firstArc += ARCS_PER_BOX) {
    const minM = { x: Infinity, y: Infinity };
    const maxM = { x: -Infinity, y: -Infinity };
    for (let i = firstArc; i <= Math.min(firstArc + ARCS_PER_BOX, arcs.length); i++) {
      const { x, y } = around(arcs, i).startPointM;
      minM.x = Math.min(minM.x, x);
      minM.y = Math.min(minM.y, y);
      maxM.x = Math.max(maxM.x, x);
      maxM.y = Math.max(maxM.y, y);
    }
    if (boxes.push({ firstArc, minM, maxM }) % BOXES_PER_SLICE === 0) yield;
  }
  return boxes;
}

/** Searches the whole lap, but looks inside only the boxes that could hold something nearer. */
export function nearestOnLap(arcs: readonly Arc[], boxes: readonly Box[], { x, y }: Vec2): number {
  // The start of any box is on the curve, so the nearest point is no farther away than that.
  let best: Nearest = { alongM: 0, squaredM2: Infinity };
  for (const { firstArc } of boxes) {
    const { startPointM, startM } = around(arcs, firstArc);
    const squaredM2 = (x - startPointM.x) ** 2 + (y - startPointM.y) ** 2;
    if (squaredM2 < best.squaredM2) best = { alongM: startM, squaredM2 };
  }
  for (const { firstArc, minM, maxM } of boxes) {
    if ((x - clamp(x, minM.x, maxM.x)) ** 2 + (y - clamp(y, minM.y, maxM.y)) ** 2 >= best.squaredM2) continue;
    const fromM = around(arcs, firstArc).startM;
    const toM = arcs[firstArc + ARCS_PER_BOX]?.startM ?? endOf(arcs);
    const found = nearestOnChords(arcs, { x, y }, fromM, toM);
    if (found.squaredM2 < best.squaredM2) best = found;
  }
  return best.alongM;
}

export function nearestOnChords(arcs: readonly Arc[], pointM: Vec2, fromM: number, toM: number): Nearest {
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
    // Plain numbers, since this loop is the whole cost of a search.
    const chordX = arc.startPointM.x - startPointM.x;
    const chordY = arc.startPointM.y - startPointM.y;
    const offsetX = pointM.x - startPointM.x;
    const offsetY = pointM.y - startPointM.y;
    const onChord = clamp(
      (offsetX * chordX + offsetY * chordY) / (chordX * chordX + chordY * chordY || 1),
      0,
      1,
    );
    const alongM = clamp(startM + onChord * lengthM, fromM, toM);
    const share = (alongM - startM) / lengthM;
    const squaredM2 = (offsetX - share * chordX) ** 2 + (offsetY - share * chordY) ** 2;
    if (squaredM2 < minSquaredM2) {
      minSquaredM2 = squaredM2;
      bestM = alongM;
    }
    startM += lengthM;
  }
  return { alongM: bestM, squaredM2: minSquaredM2 };
}
