import { add, type Vec2 } from '../../../control/math/vector.js';
import type { Scene } from '../../messages.js';
import type { MapSnapshot } from './snapshot.js';

/** With nothing else to go by, the view has as much room each way as the craft cruises in this time. */
const ROOM_S = 60;

/** The view keeps this much of the trail in sight, which makes it move gently. */
const FRAMES_IN_VIEW = 120;

export interface Sights {
  readonly routeM: readonly Vec2[];
  readonly pathM: readonly Vec2[];
  readonly polygonM: readonly Vec2[];
  readonly pastM: readonly Vec2[];
  readonly isEditing: boolean;
  /** For a marker, which will be near when it is found. */
  readonly isLooking: boolean;
}

/** Two corners that hold all the points, or nothing if there are none. */
function boundsOf(pointsM: readonly Vec2[]): Vec2[] {
  if (pointsM.length === 0) return [];
  return [Math.min, Math.max].map((pick) =>
    pointsM.reduce((corner, { x, y }) => ({ x: pick(corner.x, x), y: pick(corner.y, y) })),
  );
}

const around = (centreM: Vec2, reachM: number): Vec2[] =>
  [-reachM, reachM].map((offsetM) => add(centreM, { x: offsetM, y: offsetM }));

/** All that is inside the fence, or else room round the craft. */
function cruisingAreaM(
  { craft, fence }: MapSnapshot,
  polygonM: readonly Vec2[],
  { config, scenery }: Scene,
): Vec2[] {
  if (polygonM.length > 0) return boundsOf(polygonM);
  if (fence) return around(fence.centreM, fence.radiusM);
  if (scenery?.walls.length) return [];
  // An overhead camera sees a few metres.
  const isGps = config.position?.kind === 'gps';
  return around(craft.positionM, isGps ? ROOM_S * config.mission.speedMps : 2 * config.follow.standoffM);
}

/** What the view should hold, with the craft first, and how much room to leave around that. */
export function framingOf(
  snapshot: MapSnapshot,
  { routeM, pathM, polygonM, pastM, isEditing, isLooking }: Sights,
  scene: Scene,
): { pointsM: [Vec2, ...Vec2[]]; roomM: number } {
  const { craft, trueMarkers, seenMarkers, goalM, homeM } = snapshot;
  const markersM = [...trueMarkers, ...seenMarkers].map(({ positionM }) => positionM);
  const { walls = [], course } = scene.scenery ?? {};
  const lines = course ? [...walls, course.start, course.finish] : walls;
  const placesM = [...lines.flatMap(({ fromM, toM }) => [fromM, toM]), ...pathM, ...boundsOf(routeM)];
  // Someone who is about to tap a place needs more to choose from than the water beside the hull.
  const isBare = scene.config.position !== null && !isLooking && markersM.length + placesM.length === 0;
  if (isBare || (isEditing && routeM.length < 2)) placesM.push(...cruisingAreaM(snapshot, polygonM, scene));
  if (goalM) placesM.push(goalM);
  if (homeM && (isBare || goalM || routeM.length > 0)) placesM.push(homeM);
  return {
    pointsM: [craft.positionM, ...markersM, ...placesM, ...pastM.slice(-FRAMES_IN_VIEW)],
    roomM: scene.config.follow.standoffM * (placesM.length > 0 ? 0.5 : 1.1),
  };
}
