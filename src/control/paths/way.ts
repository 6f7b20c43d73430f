import { add, blend, cross, distance, dot, rotate, scale, type Vec2 } from '../math/vector.js';
import { findObstruction, inwardOf, isClear, movedInside, type Polygon, type Side } from './polygon.js';
import { distanceToSegment } from './segment.js';

// The shortest way between two places inside a polygon bends only round corners that jut into it. This is an A* search
// over points that stand off those corners. It does a slice in each tick, since a long shore takes too long for one.

export interface WayRequest {
  readonly fromM: Vec2;
  readonly toM: Vec2;
  /** How far to keep from the sides, where there is room. */
  readonly marginM: number;
}

/** A search that is under way. Point 0 is the start, and point 1 the goal. */
export interface WaySearch {
  readonly attempt: number;
  readonly pointsM: readonly Vec2[];
  /** For each point that has been reached: from which, and by how long a way. */
  readonly reached: readonly (Reach | null)[];
  /** The point that is being looked out from, and the next one to look at. */
  readonly at: number;
  readonly next: number;
  /** The side that hid the last point. It, or one near it, is likely to hide the next. */
  readonly blocker: number;
}

interface Reach {
  readonly from: number;
  readonly costM: number;
  readonly isSettled: boolean;
}

export type WayResult =
  /** The points to pass on the way, without its two ends. */
  | { readonly kind: 'found'; readonly viaM: readonly Vec2[] }
  | { readonly kind: 'searching'; readonly search: WaySearch }
  | { readonly kind: 'none' };

// A narrow channel is tried again with these shares of the margin.
const MARGIN_SHARES = [1, 0.6, 0.3, 0.12, 0.02];
// Of the margin. A line between two turning points passes nearer to a corner than they stand.
const GAP_SHARE = 0.7;
// Sides compared in one tick.
const SLICE_SIDES = 1500;
// A place close to the fence may be left, or reached, in a straight line that is clear after this many margins.
const END_MARGINS = 2;
const START = 0;
const GOAL = 1;

/** One point off each corner that juts in, or two off a spit, so that a line between them clears its tip. */
function turningPointsM({ sides }: Polygon, marginM: number): Vec2[] {
  return sides.flatMap((side, index) => {
    const [before, after] = [inwardOf(sides.at(index - 1) ?? side), inwardOf(side)];
    const turnRad = Math.atan2(cross(before, after), dot(before, after));
    if (turnRad >= 0) return [];
    const shares = turnRad < -Math.PI / 2 ? [0.25, 0.75] : [0.5];
    const offM = marginM / Math.cos(turnRad / (2 * shares.length));
    return shares.map((share) => add(side.fromM, scale(rotate(before, share * turnRad), offM)));
  });
}

function isStraight(polygon: Polygon, { fromM, toM, marginM }: WayRequest): boolean {
  // The line may pass a corner closely only where one of its ends is about as close already.
  const grazes = ({ fromM: cornerM }: Side) =>
    distanceToSegment(fromM, toM, cornerM) <
    GAP_SHARE * Math.min(marginM, distance(cornerM, fromM), distance(cornerM, toM));
  if (!isClear(polygon, fromM, toM, 0) || polygon.sides.some(grazes)) return false;
  const endShare = (END_MARGINS * marginM) / distance(fromM, toM);
  return (
    endShare >= 0.5 ||
    isClear(polygon, blend(fromM, toM, endShare), blend(toM, fromM, endShare), GAP_SHARE * marginM)
  );
}

/** The goal must be inside the polygon. The start need not be. */
export function startWay(polygon: Polygon, request: WayRequest): WayResult {
  return isStraight(polygon, request) ? { kind: 'found', viaM: [] } : begin(polygon, request, 0);
}

function begin(polygon: Polygon, request: WayRequest, attempt: number): WayResult {
  const share = MARGIN_SHARES[attempt];
  if (share === undefined) return { kind: 'none' };
  const marginM = share * request.marginM;
  const [startM, goalM] = [request.fromM, request.toM].map((endM) => movedInside(polygon, endM, marginM));
  // With no room at an end there is nothing to look at, and the next slice makes the next attempt.
  const pointsM = startM && goalM ? [startM, goalM, ...turningPointsM(polygon, marginM)] : [];
  const reached = pointsM.map((_, index) =>
    index === START ? { from: START, costM: 0, isSettled: true } : null,
  );
  return { kind: 'searching', search: { attempt, pointsM, reached, at: START, next: GOAL, blocker: 0 } };
}

export function continueWay(polygon: Polygon, request: WayRequest, search: WaySearch): WayResult {
  const { attempt, pointsM } = search;
  const gapM = GAP_SHARE * (MARGIN_SHARES[attempt] ?? 0) * request.marginM;
  const reached = [...search.reached];
  let { at, next, blocker } = search;
  for (let work = 0; work < SLICE_SIDES; work++) {
    const hereM = pointsM[at];
    const here = reached[at];
    const thereM = pointsM[next];
    if (hereM && here && thereM) {
      const costM = here.costM + distance(hereM, thereM);
      if (costM < (reached[next]?.costM ?? Infinity)) {
        const { side, tried } = findObstruction(polygon, hereM, thereM, gapM, blocker);
        work += tried;
        if (side === null) reached[next] = { from: at, costM, isSettled: false };
        else blocker = side;
      }
      next++;
      continue;
    }
    work += pointsM.length;
    at = mostPromising(pointsM, reached);
    const best = reached[at];
    if (!best) return begin(polygon, request, attempt + 1);
    if (at === GOAL) return { kind: 'found', viaM: wayBack(request, pointsM, reached) };
    reached[at] = { ...best, isSettled: true };
    next = GOAL;
  }
  return { kind: 'searching', search: { attempt, pointsM, reached, at, next, blocker } };
}

/** -1 when no point is left to look out from. */
function mostPromising(pointsM: readonly Vec2[], reached: WaySearch['reached']): number {
  let [best, leastM] = [-1, Infinity];
  for (const [index, pointM] of pointsM.entries()) {
    const reach = reached[index];
    if (!reach || reach.isSettled) continue;
    const totalM = reach.costM + distance(pointM, pointsM[GOAL] ?? pointM);
    if (totalM < leastM) [best, leastM] = [index, totalM];
  }
  return best;
}

function wayBack(
  { fromM, toM }: WayRequest,
  pointsM: readonly Vec2[],
  reached: WaySearch['reached'],
): Vec2[] {
  const indices = [GOAL];
  for (let at = GOAL; at !== START;) indices.unshift((at = reached[at]?.from ?? START));
  // An end that had room enough was not moved, and is no point on the way.
  return indices
    .flatMap((index) => pointsM[index] ?? [])
    .filter((pointM) => distance(pointM, fromM) > 0 && distance(pointM, toM) > 0);
}
