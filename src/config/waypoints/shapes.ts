import { paceFields, readPace } from './pace.js';
import {
  counted,
  MAX_WAYPOINTS,
  quoted,
  someOf,
  TOO_MANY,
  WaypointProblem,
  type FilePoint,
  type FilePoints,
  type Pace,
  type Use,
} from './points.js';

// KML, GeoJSON and WKT all hold points, lines and polygons. The choice among them is made here, the same for each.

/** A placemark, a feature or a row. It may have several shapes. */
export interface Feature {
  readonly name: string;
  readonly properties: readonly (readonly [name: string, value: string])[];
  readonly line: number | null;
}

export interface Shape {
  readonly kind: 'point' | 'line' | 'polygon';
  readonly feature: Feature;
  readonly hasHoles: boolean;
  /** Read only if the shape is chosen, so a fault in another shape stops nothing. */
  points(): FilePoint[];
}

/** The longest route, with a pin on each of its points. */
const MAX_SHAPES = 2 * MAX_WAYPOINTS;

export function addShape(shapes: Shape[], shape: Shape): void {
  if (shapes.push(shape) > MAX_SHAPES) throw new WaypointProblem(null, TOO_MANY);
}

const PREFERRED: Record<Use, readonly Shape['kind'][]> = {
  path: ['line', 'point', 'polygon'],
  mission: ['line', 'point', 'polygon'],
  fence: ['polygon', 'line', 'point'],
};

export function chooseShape(shapes: readonly Shape[], use: Use): FilePoints {
  const [chosen = [], ...unused] = PREFERRED[use]
    .map((kind) => shapes.filter((shape) => shape.kind === kind))
    .filter((group) => group.length > 0);
  const kind = chosen[0]?.kind;
  if (kind === undefined) return { onEarth: true, points: [], notes: [] };
  if (kind === 'point' && chosen.length > MAX_WAYPOINTS) throw new WaypointProblem(null, TOO_MANY);
  const notes = new Set<string>();
  const features = use === 'mission' ? new Set(chosen.map(({ feature }) => feature)) : [];
  const paces = new Map([...features].map((feature) => [feature, paceOf(feature, notes)]));
  const pointsOf = (shape: Shape) =>
    shape.points().map((point) => ({ ...point, ...paces.get(shape.feature) }));
  const points = kind === 'point' ? chosen.flatMap(pointsOf) : onlyOne(chosen, pointsOf);

  if (kind === 'polygon' && use === 'fence' && chosen[0]?.hasHoles) {
    throw new WaypointProblem(
      chosen[0].feature.line,
      'The polygon has a hole, and a fence cannot keep the craft out of one. Draw a single outline that leaves the island outside.',
    );
  }
  if (kind === 'polygon' && use !== 'fence') {
    notes.add("There is no line, so the polygon's outline is the route.");
    if (points[0] && !isSamePlace(points[0], points.at(-1))) points.push(points[0]);
  }
  if (kind !== 'polygon' && use === 'fence')
    notes.add(`There is no polygon, so the fence goes round the ${kind === 'line' ? 'line' : 'points'}.`);

  // A polygon beside a route is taken for its fence, and a route beside a fence needs no remark.
  const pins = unused.find(([one]) => one?.kind === 'point');
  if (use !== 'fence' && pins)
    notes.add(`The file's line was used, not its ${counted(pins.length, 'separate point')}.`);
  const hasFence = unused.some(([one]) => one?.kind === 'polygon');
  return { onEarth: true, points, notes: [...notes], hasFence };
}

const isSamePlace = (a: FilePoint | undefined, b: FilePoint | undefined): boolean =>
  a?.y === b?.y && ((a?.x ?? 0) - (b?.x ?? 0)) % 360 === 0;

/** One feature's pieces count as one line if each starts where the last ended, as they do when cut at the date line. */
function onlyOne(shapes: readonly Shape[], pointsOf: (shape: Shape) => FilePoint[]): FilePoint[] {
  const points: FilePoint[] = [];
  for (const [index, shape] of shapes.entries()) {
    const mayJoin = index === 0 || (shape.kind === 'line' && shape.feature === shapes[0]?.feature);
    const more = mayJoin ? pointsOf(shape) : [];
    if (index > 0 && !(mayJoin && isSamePlace(points.at(-1), more[0]))) {
      const names = [...new Set(shapes.map(({ feature }) => feature.name))].filter(Boolean).map(quoted);
      throw new WaypointProblem(
        shape.feature.line,
        `There are ${shapes.length} ${shape.kind}s${names.length > 0 ? ` (${someOf(names)})` : ''}, and only one can be used. ` +
          'Export the one that you want by itself.',
      );
    }
    if (points.push(...more.slice(Math.min(index, 1))) > MAX_WAYPOINTS)
      throw new WaypointProblem(null, TOO_MANY);
  }
  return points;
}

/** A line's speed is for each of its legs, and its wait for each of its points. */
function paceOf({ properties, line }: Feature, notes: Set<string>): Pace {
  const found = paceFields(
    properties.map(([name]) => name),
    line,
  );
  for (const note of found.notes) notes.add(note);
  const values = properties.map(([, value]) => value);
  return readPace(found.fields, values, line);
}
