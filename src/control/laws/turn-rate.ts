import { cross, dot, subtract, unit, type Vec2 } from '../math/vector.js';

export interface TurnRateLaw {
  /** The rate of turn with the target abeam. */
  readonly rotateSpeed: number;
  /** Turn fully when the target is behind the beam. Without it, a target dead astern gives no turn. */
  readonly fullTurnAstern?: boolean;
}

/** Turn-rate homing. `forward` is a unit vector; a positive rate turns from +x toward +y. */
export function turnRateToward(position: Vec2, forward: Vec2, target: Vec2, law: TurnRateLaw): number {
  const direction = unit(subtract(target, position));
  const toLeft = cross(forward, direction);
  if (law.fullTurnAstern && dot(forward, direction) < 0)
    return toLeft < 0 ? -law.rotateSpeed : law.rotateSpeed;
  return law.rotateSpeed * toLeft;
}
