import { angleOf, blend, distance, subtract, type Vec2 } from '../../../control/math/vector.js';
import type { Route } from '../../../control/paths/route.js';
import { COLOURS, type Painter } from './painter.js';
import type { Viewport } from './viewport.js';

/** More than this in view would hide the line, and leave nowhere to take hold of the map. */
const MAX_HANDLES = 80;
/** A shorter leg has no room for a sign between its ends. */
const MIN_SIGNED_LEG_PX = 72;

export interface RoutePicture {
  readonly route: Route;
  readonly pointsM: readonly Vec2[];
  /** How many waypoints the craft has behind it. */
  readonly passed: number;
  /** Null unless it is being edited. */
  readonly editing: { readonly selected: number | null } | null;
}

/** `index` is the waypoint's, or for the middle of a leg the one that a new waypoint there would have. */
export interface Handle {
  readonly index: number;
  readonly atM: Vec2;
}

/** The waypoints that are drawn one by one, and the middles of their legs. Only these can be picked. */
export function handlesOf(
  viewport: Viewport,
  { route, pointsM, editing }: RoutePicture,
): { waypoints: Handle[]; middles: Handle[]; crowded: boolean } {
  const inView = pointsM.flatMap((atM, index) => (viewport.shows(atM) ? [{ index, atM }] : []));
  if (inView.length > MAX_HANDLES) {
    const kept = [0, pointsM.length - 1, editing?.selected];
    return { waypoints: inView.filter(({ index }) => kept.includes(index)), middles: [], crowded: true };
  }
  const middles = pointsM.flatMap((fromM, index) => {
    const toM = pointsM[index + 1] ?? (route.end === 'repeat' && index > 1 ? pointsM[0] : undefined);
    if (!toM || distance(fromM, toM) * viewport.pxPerM < MIN_SIGNED_LEG_PX) return [];
    return [{ index: index + 1, atM: blend(fromM, toM, 0.5) }];
  });
  return {
    waypoints: inView,
    middles: middles.filter(({ atM }) => viewport.shows(atM)).slice(0, MAX_HANDLES),
    crowded: false,
  };
}

function drawMiddle(painter: Painter, { pointsM, editing }: RoutePicture, { index, atM }: Handle): void {
  if (editing) {
    painter.circle(atM, 8, { fill: COLOURS.outline, stroke: COLOURS.route, widthPx: 1 });
    painter.label('+', atM, 0, COLOURS.route);
    return;
  }
  painter.at(atM, angleOf(subtract(atM, pointsM[index - 1] ?? atM)), (context) => {
    context.moveTo(-4, -5);
    context.lineTo(3, 0);
    context.lineTo(-4, 5);
    painter.paint({ stroke: COLOURS.route, widthPx: 2 });
  });
}

function drawWaypoint(
  painter: Painter,
  { route, passed, editing }: RoutePicture,
  { index, atM }: Handle,
): void {
  const number = String(index + 1);
  const radiusPx = Math.max(editing ? 12 : 9, 3 + 3.6 * number.length);
  const { speedMps, waitS } = route.waypoints[index] ?? {};
  if (index === editing?.selected) painter.circle(atM, radiusPx + 4, { stroke: COLOURS.hull, widthPx: 2.5 });
  painter.circle(atM, radiusPx, {
    fill: index < passed ? COLOURS.passed : COLOURS.route,
    stroke: COLOURS.outline,
  });
  painter.label(number, atM, 1, COLOURS.outline);
  const notes = [editing && speedMps && `${speedMps} m/s`, waitS && `wait ${waitS} s`].filter(Boolean);
  if (notes.length > 0) painter.label(notes.join(', '), atM, radiusPx + 13, COLOURS.route);
}

export function drawRoute(painter: Painter, picture: RoutePicture): void {
  const { route, pointsM, passed } = picture;
  const closing = route.end === 'repeat' ? pointsM.slice(0, 1) : [];
  painter.line(pointsM.slice(0, passed), { stroke: COLOURS.passed, widthPx: 2 });
  painter.line([...pointsM.slice(Math.max(passed - 1, 0)), ...closing], {
    stroke: COLOURS.route,
    widthPx: 2,
  });
  const { waypoints, middles } = handlesOf(painter.viewport, picture);
  for (const middle of middles) if (middle.index >= passed) drawMiddle(painter, picture, middle);
  // The first goes on top, where a route ends at its start.
  for (const waypoint of waypoints.toReversed()) drawWaypoint(painter, picture, waypoint);
}

export function drawPolygon(painter: Painter, cornersM: readonly Vec2[]): void {
  const [firstM] = cornersM;
  if (!firstM) return;
  painter.line([...cornersM, firstM], { stroke: COLOURS.red, dash: [12, 8] });
  const topM = cornersM.reduce((highM, cornerM) => (cornerM.y > highM.y ? cornerM : highM));
  painter.label('fence', topM, -12, COLOURS.red);
}

/** Where the craft is heading, and the straight way there. */
export function drawGoal(painter: Painter, craftM: Vec2, goalM: Vec2): void {
  painter.line([craftM, goalM], { stroke: COLOURS.green, widthPx: 1.25, dash: [2, 6] });
  painter.circle(goalM, 17, { stroke: COLOURS.green, widthPx: 2.5 });
  painter.circle(goalM, 2, { fill: COLOURS.green });
}
