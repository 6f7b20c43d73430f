import { length, ZERO, type Vec2 } from '../../control/math/vector.js';
import { distanceToSegment } from '../../control/paths/segment.js';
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

/** `handedOverM` is where the craft was when the automatic mode was chosen. */
export function boundsOf({ drawn, job, rig }: CaseSetup, handedOverM: Vec2): Bounds {
  if (drawn.fenceM !== null) {
    const outM = ({ x, y }: Vec2) => (drawn.square ? Math.max(Math.abs(x), Math.abs(y)) : length({ x, y }));
    return { limitM: FENCE_RADII * drawn.fenceM, strayM: ({ positionM }) => outM(positionM) };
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
        ...lines.map((line) => distanceToSegment(...line, positionM)),
        ...markers.map((marker) => distanceToSegment(ZERO, marker.positionM, positionM)),
      ),
  };
}
