import { scale, type Vec2 } from '../math/vector.js';
import { curveOf, type Curve } from './curve.js';
import type { TimedPath } from './parametric.js';

/** Travels any closed curve by arc length. */
function atConstantSpeed(curve: Curve, speed: number): TimedPath {
  if (!(speed > 0 && speed < Infinity)) {
    throw new RangeError(`The speed is ${speed}, but must be a finite number above zero.`);
  }
  return {
    period: curve.lengthM / speed,
    at(t) {
      const { positionM, tangent } = curve.at(t * speed);
      return { position: positionM, velocity: scale(tangent, speed) };
    },
  };
}

/** A closed loop through the waypoints in order, from the first, with continuous velocity and acceleration. */
export const constantSpeedLoop = (waypoints: readonly Vec2[], speed: number): TimedPath =>
  atConstantSpeed(curveOf({ kind: 'waypoints', waypoints, origin: null }), speed);
