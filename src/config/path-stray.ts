import type { PathShape } from '../control/config.js';
import { distance, type Vec2 } from '../control/math/vector.js';
import { around, type Piece } from '../control/paths/parametric.js';
import { distanceToSegment } from '../control/paths/segment.js';
import { splinePieces } from '../control/paths/spline.js';

/** How far a path's curve swings out from the straight line between two waypoints. */
export interface Stray {
  readonly strayM: number;
  /** The waypoints at the ends of the line, counted from 1. */
  readonly from: number;
  readonly to: number;
  /** It is more than anyone who drew those points would expect. */
  readonly isFar: boolean;
}

const SAMPLES = 16;
// Round an even course the curve swings out by up to a third of the shortest leg nearby, and that looks as drawn.
const FAR_SHARE_OF_LEG = 0.4;
// A GPS track's legs can be so short that a stray of that share is lost in the size of the whole.
const SLIGHT_SHARE_OF_LAP = 0.01;
// Enough to reach a bank, however large the course.
const ALWAYS_FAR_M = 10;

function piecesOf(waypoints: readonly Vec2[]): Piece[] {
  const work = splinePieces(waypoints);
  for (let next = work.next(); ; next = work.next()) if (next.done) return next.value;
}

/** The worst of those that are far, or else the worst of all. */
export function worstStray(waypoints: readonly Vec2[]): Stray {
  const legs = piecesOf(waypoints).map((piece) => {
    const at = (share: number): Vec2 => piece.at(piece.from + share * (piece.to - piece.from)).position;
    const [fromM, toM] = [at(0), at(1)];
    let strayM = 0;
    for (let step = 1; step < SAMPLES; step++)
      strayM = Math.max(strayM, distanceToSegment(fromM, toM, at(step / SAMPLES)));
    return { strayM, lengthM: distance(fromM, toM) };
  });
  const lapM = legs.reduce((sum, { lengthM }) => sum + lengthM, 0);
  return legs
    .map(({ strayM }, index): Stray => {
      const shortestM = Math.min(...[-1, 0, 1].map((step) => around(legs, index + step).lengthM));
      const farM = Math.min(Math.max(FAR_SHARE_OF_LEG * shortestM, SLIGHT_SHARE_OF_LAP * lapM), ALWAYS_FAR_M);
      return { strayM, from: index + 1, to: ((index + 1) % legs.length) + 1, isFar: strayM > farM };
    })
    .reduce((worst, next) =>
      (next.isFar === worst.isFar ? next.strayM > worst.strayM : next.isFar) ? next : worst,
    );
}

/** Null for a curve that keeps near its waypoints' lines, or that has no waypoints. */
export function strayWarning(shape: PathShape | null): string | null {
  if (shape?.kind !== 'waypoints') return null;
  const { strayM, from, to, isFar } = worstStray(shape.waypoints);
  return isFar
    ? `The path's curve strays ${strayM.toFixed(1)} m from the straight line between waypoints ${from} and ${to}. ` +
        'Check that it has room. For straight legs, drive the points as a mission: see twinhelm mission --help.'
    : null;
}
