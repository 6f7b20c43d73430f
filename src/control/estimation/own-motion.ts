import { add, rotate, subtract, type Vec2 } from '../math/vector.js';
import {
  CURRENT,
  DRAG_SCALE,
  MAP_TURN,
  POSITION,
  PUSH,
  THRUST_SCALE,
  valueOf,
  vectorOf,
  VELOCITY,
  type Filter,
} from './filter.js';

/** The craft's own motion. Directions are in the gyro's axes; only `positionM` is on the map. */
export interface OwnMotion {
  readonly positionM: Vec2;
  readonly mapTurnRad: number;
  readonly velocityMps: Vec2;
  readonly currentMps: Vec2;
  /** What the wind or a slope would do to the craft, were there no drag. */
  readonly pushMps2: Vec2;
  readonly thrustScale: number;
  readonly dragScale: number;
}

export function ownMotionOf(filter: Filter): OwnMotion {
  const currentMps = vectorOf(filter, CURRENT);
  return {
    positionM: vectorOf(filter, POSITION),
    mapTurnRad: valueOf(filter, MAP_TURN),
    velocityMps: add(vectorOf(filter, VELOCITY), currentMps),
    currentMps,
    pushMps2: vectorOf(filter, PUSH),
    thrustScale: valueOf(filter, THRUST_SCALE),
    dragScale: valueOf(filter, DRAG_SCALE),
  };
}

/** From the craft to a place on the map, in the gyro's axes. */
export const offsetTo = (own: OwnMotion, placeM: Vec2): Vec2 =>
  rotate(subtract(placeM, own.positionM), -own.mapTurnRad);
