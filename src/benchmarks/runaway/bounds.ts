import { clamp } from '../../control/math/scalar.js';
import { distance, dot, length, scale, ZERO, type Vec2 } from '../../control/math/vector.js';
import type { Truth } from '../../sim/world/truth.js';
import type { CaseSetup } from './case.js';

const FENCE_RADII = 2;
const ROUTE_STANDOFFS = 20;

/** How far a craft under thrust may stray. */
export interface Bounds {
  readonly limitM: number;
  /** From where it was armed if it has a fence, and otherwise from its route. */
  strayM(truth: Truth): number;
}

function offLineM(pointM: Vec2, fromM: Vec2, toM: Vec2): number {
  const line = { x: toM.x - fromM.x, y: toM.y - fromM.y };
  const offset = { x: pointM.x - fromM.x, y: pointM.y - fromM.y };
  return distance(offset, scale(line, clamp(dot(offset, line) / (dot(line, line) || 1), 0, 1)));
}

/** `handedOverM` is where the craft was when the automatic mode was chosen. */
export function boundsOf({ drawn, job, rig }: CaseSetup, handedOverM: Vec2): Bounds {
  if (drawn.fenceM !== null) {
    return { limitM: FENCE_RADII * drawn.fenceM, strayM: ({ positionM }) => length(positionM) };
  }
  // Any mode can end in a return, so the line home is part of every route.
  const lines: [Vec2, Vec2][] = [[ZERO, handedOverM]];
  if (job.outwardM) lines.push([ZERO, job.outwardM]);
  // The path bulges from its chords by far less than the limit.
  job.waypointsM?.forEach((pointM, i, all) => lines.push([all.at(i - 1) ?? pointM, pointM]));
  return {
    limitM: ROUTE_STANDOFFS * rig.control.follow.standoffM,
    strayM: ({ positionM, markers }) =>
      Math.min(
        ...lines.map((line) => offLineM(positionM, ...line)),
        ...markers.map((marker) => offLineM(positionM, ZERO, marker.positionM)),
      ),
  };
}
