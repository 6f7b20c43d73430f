import type { PathShape } from '../config.js';
import { toLatLon, toLocalM, type LatLon } from '../math/geo.js';
import { unit, type Vec2 } from '../math/vector.js';
import { curveOf, type Curve } from './curve.js';

// Waypoints in latitude and longitude come in metres from an origin of their own. The map counts from the fixes'.

/** Both frames are flat, so one is the other shifted, and stretched a little as a degree's length changes. */
interface Transform {
  readonly shiftM: Vec2;
  readonly stretch: Vec2;
}

function transformOf(shape: PathShape, origin: LatLon | null): Transform | null {
  if (shape.kind !== 'waypoints' || !shape.origin || !origin) return null;
  const from = shape.origin;
  const probeM = 1000;
  const probe = toLatLon(from, { x: probeM, y: probeM });
  const { x, y } = toLocalM(origin, {
    latRad: origin.latRad + (probe.latRad - from.latRad),
    lonRad: origin.lonRad + (probe.lonRad - from.lonRad),
  });
  return { shiftM: toLocalM(origin, from), stretch: { x: x / probeM, y: y / probeM } };
}

const toMap = ({ shiftM, stretch }: Transform, { x, y }: Vec2): Vec2 => ({
  x: shiftM.x + x * stretch.x,
  y: shiftM.y + y * stretch.y,
});

const fromMap = ({ shiftM, stretch }: Transform, { x, y }: Vec2): Vec2 => ({
  x: (x - shiftM.x) / stretch.x,
  y: (y - shiftM.y) / stretch.y,
});

/** The shape's curve with its places on the map. Nothing is measured again, so distances along it stay the same. */
export function curveOnMap(shape: PathShape, origin: LatLon | null): Curve {
  const curve = curveOf(shape);
  const transform = transformOf(shape, origin);
  if (!transform) return curve;
  const { stretch } = transform;
  return {
    lengthM: curve.lengthM,
    get tightestTurn() {
      return curve.tightestTurn;
    },
    at(alongM) {
      const { positionM, tangent, curvaturePerM } = curve.at(alongM);
      return {
        positionM: toMap(transform, positionM),
        tangent: unit({ x: tangent.x * stretch.x, y: tangent.y * stretch.y }),
        curvaturePerM,
      };
    },
    nearestAlongM: (pointM, window) => curve.nearestAlongM(fromMap(transform, pointM), window),
  };
}

const movedShapes = new WeakMap<PathShape, { origin: LatLon; shape: PathShape }>();

/** The shape in the map's metres, for drawing. It is the same object until the origin changes. */
export function shapeOnMap(shape: PathShape, origin: LatLon | null): PathShape {
  const known = movedShapes.get(shape);
  if (known && known.origin.latRad === origin?.latRad && known.origin.lonRad === origin.lonRad)
    return known.shape;
  const transform = transformOf(shape, origin);
  if (shape.kind !== 'waypoints' || !origin || !transform) return shape;
  const moved = {
    kind: shape.kind,
    waypoints: shape.waypoints.map((pointM) => toMap(transform, pointM)),
    origin,
  };
  movedShapes.set(shape, { origin, shape: moved });
  return moved;
}
