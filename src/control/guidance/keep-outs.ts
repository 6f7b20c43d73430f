import { wrapAngle } from '../math/scalar.js';
import { angleOf, dot, length, rotate, scale, subtract, unit, ZERO, type Vec2 } from '../math/vector.js';
import { fenceMarginM } from '../paths/fence.js';
import type { Polygon } from '../paths/polygon.js';
import { nearestOnSegment } from '../paths/segment.js';
import { BLIND_S } from './follow-marker.js';
import type { ModeInput } from './mode-input.js';

/** A line that a steered craft must stop short of. Directions are in the gyro's axes. */
export interface KeepOut {
  readonly kind: 'marker' | 'fence';
  /** A unit vector, from the craft toward it. */
  readonly toward: Vec2;
  /** To the line. Negative beyond it. */
  readonly gapM: number;
  /** The craft may lie this far beyond the line before it is moved back. */
  readonly toleranceM: number;
  readonly velocityMps: Vec2;
  /** How sharply the line bends away from the craft. Negative for a circle that is seen from inside. */
  readonly curvaturePerM: number;
}

// All chosen in simulation.
const MARKER_TOLERANCE_STANDOFFS = 0.05;
// An unseen marker's place grows doubtful at a share of the top speed, as by an unknown current, up to some standoffs.
const DOUBT_AHEAD = { speedShare: 0.12, standoffs: 1 };
// A craft that backs toward it will not see it again, and has only its reckoning to stop by.
const DOUBT_ASTERN = { speedShare: 0.5, standoffs: 4 };
const FORGET_AFTER_S = 60;
// Shares of the margin that a route keeps from a corner, and of the fence's radius.
const FENCE_MARGIN_SHARE = 0.6;
const MAX_FENCE_MARGIN_SHARE = 0.25;
const FENCE_TOLERANCE_SHARE = 0.4;
// Sides whose directions are nearer than this cosine are one stretch of shore.
const SAME_SHORE = 0.9;
// A side is heeded within this much travel at the top speed. Two stretches make a corner, and three a bay.
const HEEDED_TRAVEL_S = 10;
const MAX_SHORES = 3;

/** The fence comes first and the marker last, so that the marker has the last word. */
export function keepOutsOf(input: ModeInput): KeepOut[] {
  const marker = markerKeepOut(input);
  const fences = input.hasFix && input.map?.aligned ? fenceKeepOuts(input) : [];
  return marker ? [...fences, marker] : fences;
}

/** A marker that has left the picture is taken to be where it was last seen. */
function markerKeepOut({ config, derived, marker, pose }: ModeInput): KeepOut | null {
  if (!marker) return null;
  const { offsetM, rangeM, unseenS } = marker;
  // It is forgotten only where the turret could have seen it.
  const offRad = Math.abs(wrapAngle(angleOf(offsetM) - pose.headingRad));
  if (unseenS > FORGET_AFTER_S && offRad < derived.viewRad) return null;
  const { standoffM } = config.follow;
  const toward = unit(offsetM);
  const isSeen = marker.status === 'locked' && unseenS <= BLIND_S;
  const { speedShare, standoffs } = offRad > Math.PI / 2 ? DOUBT_ASTERN : DOUBT_AHEAD;
  const doubtM = isSeen
    ? 0
    : Math.min(speedShare * config.craft.maxSpeedMps * unseenS, standoffs * standoffM);
  return {
    kind: 'marker',
    toward,
    gapM: rangeM - standoffM - doubtM,
    toleranceM: MARKER_TOLERANCE_STANDOFFS * standoffM + doubtM,
    velocityMps: isSeen ? marker.velocityMps : ZERO,
    curvaturePerM: isSeen ? 1 / Math.max(rangeM, standoffM) : 0,
  };
}

function fenceKeepOuts({ config, own, places: { fence, polygon } }: ModeInput): KeepOut[] {
  function keepOut(outward: Vec2, distanceM: number, sizeM: number, curvaturePerM: number): KeepOut {
    const marginM = Math.min(FENCE_MARGIN_SHARE * fenceMarginM(config), MAX_FENCE_MARGIN_SHARE * sizeM);
    return {
      kind: 'fence',
      toward: rotate(outward, -own.mapTurnRad),
      gapM: distanceM - marginM,
      toleranceM: FENCE_TOLERANCE_SHARE * marginM,
      velocityMps: ZERO,
      curvaturePerM,
    };
  }
  const keepOuts: KeepOut[] = [];
  if (fence) {
    const { centreM, radiusM } = fence;
    const outM = subtract(own.positionM, centreM);
    keepOuts.push(keepOut(unit(outM), radiusM - length(outM), radiusM, -1 / radiusM));
  }
  if (polygon) {
    const withinM = HEEDED_TRAVEL_S * config.craft.maxSpeedMps + fenceMarginM(config);
    for (const { outward, distanceM } of nearShores(polygon, own.positionM, withinM).reverse())
      keepOuts.push(keepOut(outward, distanceM, polygon.sizeM, 0));
  }
  return keepOuts;
}

/** The nearest point of each stretch of the polygon that is near, nearest first. */
function nearShores({ sides }: Polygon, positionM: Vec2, withinM: number) {
  const near: { outward: Vec2; distanceM: number }[] = [];
  for (const { fromM, toM } of sides) {
    const offsetM = subtract(nearestOnSegment(fromM, toM, positionM), positionM);
    const distanceM = length(offsetM);
    if (distanceM > 0 && distanceM < withinM)
      near.push({ outward: scale(offsetM, 1 / distanceM), distanceM });
  }
  const shores: typeof near = [];
  for (const point of near.sort((a, b) => a.distanceM - b.distanceM)) {
    if (shores.every(({ outward }) => dot(outward, point.outward) < SAME_SHORE)) shores.push(point);
  }
  return shores.slice(0, MAX_SHORES);
}
