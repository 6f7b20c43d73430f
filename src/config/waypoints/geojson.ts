import { listOf, numberOf, objectOf, shown, textOf } from './json.js';
import { MAX_WAYPOINTS, TOO_MANY, WaypointProblem, type FilePoint } from './points.js';
import { addShape, type Feature, type Shape } from './shapes.js';

const KINDS = new Map<string, Shape['kind']>([
  ['point', 'point'],
  ['linestring', 'line'],
  ['polygon', 'polygon'],
]);
const MAX_DEPTH = 20;
/** WGS 84, and the European and American systems that are within a metre or two of it. */
const DEGREE_SYSTEMS = /(CRS:?84h?|\b(4326|4979|4258|4269))$/i;
const NO_FEATURE: Feature = { name: '', properties: [], line: null };

/** Adds a geometry's shapes. `type` is GeoJSON's or WKT's name for it, and `coordinates` are nested as in GeoJSON. */
export function addGeometry(shapes: Shape[], type: string, coordinates: unknown, feature: Feature): void {
  const single = type.toLowerCase().replace(/^multi/, '');
  const kind = KINDS.get(single);
  if (!kind) {
    throw new WaypointProblem(
      feature.line,
      `${shown(type)} is not a kind of shape that twinhelm knows. Use a Point, a LineString or a Polygon.`,
    );
  }
  const what = `The coordinates of a ${kind}`;
  for (const part of single.length < type.length ? listOf(coordinates, what) : [coordinates]) {
    const list = listOf(part, what);
    addShape(shapes, {
      kind,
      feature,
      hasHoles: kind === 'polygon' && list.length > 1,
      points() {
        const positions = kind === 'point' ? [list] : kind === 'line' ? list : listOf(list[0], what);
        if (positions.length > MAX_WAYPOINTS) throw new WaypointProblem(null, TOO_MANY);
        return positions.map((position) => pointOf(position, feature.line));
      },
    });
  }
}

function pointOf(position: unknown, line: number | null): FilePoint {
  const numbers = Array.isArray(position) ? position.slice(0, 5).map(numberOf) : [];
  const [x = NaN, y = NaN] = numbers;
  // A height and a time may follow. Four whole numbers are two with decimal commas.
  const isSplit = numbers.length > 3 && numbers.slice(0, 4).every(Number.isInteger);
  if (Number.isFinite(x + y) && !isSplit) return { x, y, line: () => line };
  throw new WaypointProblem(
    line,
    `${shown(position)} is not a position. Give the longitude and then the latitude, with decimal points.`,
  );
}

export function readGeoJson(json: unknown): Shape[] {
  const shapes: Shape[] = [];
  function visit(value: unknown, feature: Feature, depth: number): void {
    const { type, crs, features, geometry, geometries, properties, coordinates } = objectOf(value);
    if (depth > MAX_DEPTH)
      throw new WaypointProblem(null, 'The shapes are nested too deeply. Export them again.');
    if (crs) checkSystem(crs);
    const members = Array.isArray(value) ? value : (features ?? geometries);
    if (members !== undefined) {
      for (const member of listOf(members, 'The features')) visit(member, feature, depth + 1);
    } else if (geometry !== undefined) {
      // GeoJSON allows a feature that has no place.
      if (geometry !== null) visit(geometry, featureOf(properties), depth + 1);
    } else if (typeof type === 'string') {
      addGeometry(shapes, type, coordinates, feature);
    } else {
      throw new WaypointProblem(
        null,
        depth === 0 || shapes.length === 0
          ? 'This is JSON, but not GeoJSON or a QGroundControl plan. Export it as one of those.'
          : 'A feature has no "geometry", or a geometry has no "type". Correct it, or remove it.',
      );
    }
  }
  visit(json, NO_FEATURE, 0);
  return shapes;
}

function featureOf(written: unknown): Feature {
  const all = objectOf(written);
  const properties = Object.entries(all).map(([name, value]) => [name, textOf(value)] as const);
  return { name: textOf(all.name ?? all.Name), properties, line: null };
}

function checkSystem(crs: unknown): void {
  const { name, code } = objectOf(objectOf(crs).properties);
  const system = textOf(name ?? code ?? crs);
  if (DEGREE_SYSTEMS.test(system)) return;
  throw new WaypointProblem(
    null,
    `The coordinates are in the system ${shown(system)}. Export them in WGS 84 (EPSG:4326).`,
  );
}
