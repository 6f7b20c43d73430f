import type { PathShape } from '../../../control/config.js';
import type { Vec2 } from '../../../control/math/vector.js';
import { curveOf } from '../../../control/paths/curve.js';

const POINTS = 300;

const traced = new WeakMap<PathShape, readonly Vec2[]>();

/** The curve that the controller would drive. Empty for a shape that makes no loop, which it refuses too. */
export function tracePath(shape: PathShape | null): readonly Vec2[] {
  if (!shape) return [];
  let pointsM = traced.get(shape);
  if (!pointsM) {
    try {
      const curve = curveOf(shape);
      pointsM = Array.from(
        { length: POINTS + 1 },
        (_, at) => curve.at((at / POINTS) * curve.lengthM).positionM,
      );
    } catch {
      pointsM = [];
    }
    traced.set(shape, pointsM);
  }
  return pointsM;
}
