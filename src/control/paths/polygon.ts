import type { LatLon } from '../math/geo.js';
import { add, cross, distance, scale, subtract, unit, type Vec2 } from '../math/vector.js';
import { MAX_FENCE_CORNERS, placeOnMap, type Place } from './route.js';
import { nearestOnSegment, segmentsMeet } from './segment.js';

export interface Side {
  readonly fromM: Vec2;
  readonly toM: Vec2;
}

export interface Polygon {
  /** Anticlockwise, so the inside is to the left of each. */
  readonly sides: readonly Side[];
  /** Twice the area over the perimeter: a circle's radius, half a square's side, or a canal's width. */
  readonly sizeM: number;
}

// Corners nearer together than this are one corner.
const SAME_M = 1e-3;
// Each push leaves one side behind, and a sharp corner takes several.
const MAX_PUSHES = 6;

/** In the order given. A corner that is repeated, as the first often is at the end, makes no side. */
function sidesOf(cornersM: readonly Vec2[]): Side[] {
  return cornersM
    .map((fromM, index) => ({ fromM, toM: cornersM[(index + 1) % cornersM.length] ?? fromM }))
    .filter(({ fromM, toM }) => distance(fromM, toM) > 0);
}

/** Positive if they run anticlockwise. */
const areaM2 = (sides: readonly Side[]): number =>
  sides.reduce((sum, { fromM, toM }) => sum + cross(fromM, toM) / 2, 0);

export function polygonThrough(cornersM: readonly Vec2[]): Polygon {
  const given = sidesOf(cornersM);
  const area = areaM2(given);
  const perimeterM = given.reduce((sum, { fromM, toM }) => sum + distance(fromM, toM), 0);
  return {
    sides: area < 0 ? sidesOf(cornersM.toReversed()) : given,
    sizeM: (2 * Math.abs(area)) / perimeterM,
  };
}

/** Why these corners make no fence, or null. It compares every pair of sides, so it is not for a tick. */
export function polygonProblem(cornersM: readonly Vec2[]): string | null {
  const sides = sidesOf(cornersM).filter(({ fromM, toM }) => distance(fromM, toM) > SAME_M);
  if (sides.length < 3) return 'A fence needs three corners or more.';
  if (sides.length > MAX_FENCE_CORNERS)
    return `The fence has ${sides.length} corners, and the limit is ${MAX_FENCE_CORNERS}. Use fewer.`;
  const numberOf = (side: Side) => cornersM.indexOf(side.fromM) + 1;
  for (const [index, side] of sides.entries()) {
    // Neighbours share a corner, and the last side is a neighbour of the first.
    const other = sides
      .slice(index + 2, index === 0 ? -1 : undefined)
      .find(({ fromM, toM }) => segmentsMeet(side.fromM, side.toM, fromM, toM, 0));
    if (other)
      return `The fence crosses itself, on the sides that start at corners ${numberOf(side)} and ${numberOf(other)}. List the corners in order round the edge.`;
  }
  return polygonThrough(cornersM).sizeM > SAME_M ? null : 'The corners of the fence are all in one line.';
}

const placed = new WeakMap<readonly Place[], { origin: LatLon | null; polygon: Polygon | null }>();

/** Null while the corners, or the place on Earth that the map counts from, are not known. */
export function polygonOnMap(corners: readonly Place[], origin: LatLon | null): Polygon | null {
  const known = placed.get(corners);
  if (known?.origin === origin) return known.polygon;
  const cornersM = corners.map((corner) => placeOnMap(corner, origin)).filter((pointM) => pointM !== null);
  const polygon = corners.length > 0 && cornersM.length === corners.length ? polygonThrough(cornersM) : null;
  placed.set(corners, { origin, polygon });
  return polygon;
}

/** The nearest side, and the distance from it: positive inside. This runs in every tick, so it makes no vectors. */
function locate({ sides }: Polygon, { x, y }: Vec2): { side: Side | undefined; insideM: number } {
  let side: Side | undefined;
  let leastM2 = Infinity;
  let isInside = false;
  for (const candidate of sides) {
    const { fromM, toM } = candidate;
    const dx = toM.x - fromM.x;
    const dy = toM.y - fromM.y;
    const px = x - fromM.x;
    const py = y - fromM.y;
    if (fromM.y > y !== toM.y > y && px < (dx * py) / dy) isInside = !isInside;
    const share = Math.min(Math.max((px * dx + py * dy) / (dx * dx + dy * dy), 0), 1);
    const awayM2 = (px - share * dx) ** 2 + (py - share * dy) ** 2;
    if (awayM2 >= leastM2) continue;
    leastM2 = awayM2;
    side = candidate;
  }
  return { side, insideM: (isInside ? 1 : -1) * Math.sqrt(leastM2) };
}

/** The distance from the nearest side. Negative outside. */
export const insideM = (polygon: Polygon, pointM: Vec2): number => locate(polygon, pointM).insideM;

/** Whether a straight line keeps `gapM` from every side. If it does, and one end is inside, all of it is. */
export const isClear = ({ sides }: Polygon, aM: Vec2, bM: Vec2, gapM: number): boolean =>
  !sides.some(({ fromM, toM }) => segmentsMeet(aM, bM, fromM, toM, gapM));

/** The same test, from side number `first` outward both ways. `side` is the one in the way, if any is. */
export function findObstruction({ sides }: Polygon, aM: Vec2, bM: Vec2, gapM: number, first: number) {
  for (let tried = 1; tried <= sides.length; tried++) {
    const index = (first + sides.length + (tried % 2 ? -1 : 1) * (tried >> 1)) % sides.length;
    const side = sides[index];
    if (side && segmentsMeet(aM, bM, side.fromM, side.toM, gapM)) return { side: index, tried };
  }
  return { side: null, tried: sides.length };
}

export function inwardOf({ fromM, toM }: Side): Vec2 {
  const along = unit(subtract(toM, fromM));
  return { x: -along.y, y: along.x };
}

/** The point itself if it is `depthM` inside, or else one nearby that is. Null where the polygon is too narrow. */
export function movedInside(polygon: Polygon, pointM: Vec2, depthM: number): Vec2 | null {
  let movedM = pointM;
  for (let push = 0; push <= MAX_PUSHES; push++) {
    const { side, insideM: nowM } = locate(polygon, movedM);
    if (!side) break;
    if (nowM >= depthM) return movedM;
    const edgeM = nearestOnSegment(side.fromM, side.toM, movedM);
    const inward = Math.abs(nowM) > SAME_M ? scale(subtract(movedM, edgeM), 1 / nowM) : inwardOf(side);
    // A little too far, so that the next side's push does not quite undo this one's.
    movedM = add(edgeM, scale(inward, 1.25 * depthM));
  }
  return null;
}
