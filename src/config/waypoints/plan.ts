import { listOf, numberOf, objectOf, shown, textOf, type JsonObject } from './json.js';
import { MAX_ITEMS, routeOfItems, type MissionItem } from './mavlink.js';
import {
  MAX_WAYPOINTS,
  TOO_MANY,
  WaypointProblem,
  type FilePoint,
  type FilePoints,
  type Use,
} from './points.js';
import { fenceOfZones, type Zone } from './zones.js';

// QGroundControl's .plan. Its cruiseSpeed and hoverSpeed are for aircraft, and its home is never driven to.

export const isPlan = (json: unknown): boolean =>
  textOf(objectOf(json).fileType).toLowerCase() === 'plan' || 'items' in objectOf(objectOf(json).mission);

export function readPlan(json: unknown, use: Use): FilePoints {
  const { mission, geoFence, rallyPoints } = objectOf(json);
  const { circles, polygons } = zonesIn(objectOf(geoFence));
  if (use === 'fence') return fenceOfZones([...polygons.map(polygonZone), ...circles.map(circleZone)]);

  const items = listOf(objectOf(mission).items, 'The mission\'s "items"').flatMap(simpleItemsOf);
  if (items.length > MAX_ITEMS) throw new WaypointProblem(null, TOO_MANY);
  const route = routeOfItems(items.map(itemOf));
  const hasRally = 0 in objectOf(objectOf(rallyPoints).points);
  return {
    ...route,
    notes: [
      ...route.notes,
      ...(hasRally ? ['Skipped the rally points: the craft returns to its own home.'] : []),
    ],
    hasFence: circles.length + polygons.length > 0,
  };
}

/** A survey or a corridor scan carries the commands that it stands for. Other patterns leave them to the planner. */
function simpleItemsOf(item: unknown): readonly unknown[] {
  const { type, complexItemType, TransectStyleComplexItem: transects } = objectOf(item);
  if (type !== 'ComplexItem' && complexItemType === undefined) return [item];
  const { Items: items } = objectOf(transects);
  if (Array.isArray(items) && items.length > 0) return items;
  throw new WaypointProblem(
    null,
    `The pattern ${shown(complexItemType)} is saved without its waypoints. Replace it with waypoints, or with a survey from a recent QGroundControl.`,
  );
}

function itemOf(written: unknown, index: number): MissionItem {
  const { doJumpId, command, frame = 0, params, coordinate, autoContinue } = objectOf(written);
  const id = doJumpId === undefined ? index + 1 : numberOf(doJumpId);
  // Before 2018 there were four parameters, and the position stood apart.
  const values = [params, coordinate].flatMap(
    (list) => (Array.isArray(list) ? list.slice(0, 7) : []) as unknown[],
  );
  const isNumber = (value: unknown) => !Number.isNaN(numberOf(value));
  if (
    values.length !== 7 ||
    !isNumber(command) ||
    !values.every((value) => value === null || isNumber(value))
  ) {
    throw new WaypointProblem(
      null,
      `Item ${id} needs a "command", and "params" with seven numbers. Correct it, or save the plan again.`,
    );
  }
  return {
    id,
    command: numberOf(command),
    frame: numberOf(frame),
    params: values.map(numberOf),
    autoContinue: autoContinue !== false,
    line: null,
  };
}

function zonesIn({ circles, polygons, polygon }: JsonObject) {
  // The first version of the format had one polygon, which was an inclusion.
  const old = Array.isArray(polygon) && polygon.length > 0 ? [{ inclusion: true, polygon }] : [];
  return {
    circles: listOf(circles ?? [], 'The fence\'s "circles"'),
    polygons: listOf(polygons ?? old, 'The fence\'s "polygons"'),
  };
}

function pointOf(position: unknown): FilePoint {
  const [y = NaN, x = NaN] = Array.isArray(position) && position.length <= 3 ? position.map(numberOf) : [];
  if (Number.isFinite(x + y)) return { x, y, line: () => null };
  throw new WaypointProblem(
    null,
    `${shown(position)} in the fence is not a position. Give [latitude, longitude].`,
  );
}

function polygonZone(written: unknown): Zone {
  const { inclusion, polygon } = objectOf(written);
  const corners = listOf(polygon, 'The fence\'s "polygon"');
  if (corners.length > MAX_WAYPOINTS) throw new WaypointProblem(null, TOO_MANY);
  return { isInclusion: inclusion === true, corners: corners.map(pointOf), line: null };
}

function circleZone(written: unknown): Zone {
  const { inclusion, circle, homeCentered } = objectOf(written);
  const { center, radius } = objectOf(circle);
  const centre = homeCentered ? null : pointOf(center);
  return { isInclusion: inclusion === true, centre, radiusM: numberOf(radius), line: null };
}
