import { add, length, limit, scale, subtract, unit, ZERO, type Vec2 } from '../math/vector.js';

export interface SteeringBody {
  readonly position: Vec2;
  readonly velocity: Vec2;
}

/** How to come to rest short of the target. */
export interface Arrival {
  readonly standoff: number;
  /** The deceleration to plan on. */
  readonly brake: number;
  /** The time for which the body keeps its speed before the brake acts. Above zero. */
  readonly delay: number;
}

/** With only `speed` and `steerForce` this is the plain law, which never slows. */
export interface SteeringLaw {
  readonly speed: number;
  /** The largest acceleration. */
  readonly steerForce: number;
  readonly arrival?: Arrival;
  /** Added to the desired velocity, so that a moving target is followed with no lag. */
  readonly targetVelocity?: Vec2;
  /** Acceleration per unit of velocity error. Without it the force is always full size, and chatters. */
  readonly gain?: number;
}

/** The closing speed from which the body can still stop at the standoff; negative inside it. */
export function arrivalSpeed(range: number, { standoff, brake, delay }: Arrival): number {
  // Solves gap = v * delay + v^2 / (2 * brake) for v, in a form that holds for an infinite brake too.
  const gap = range - standoff;
  return (2 * gap) / (delay + Math.sqrt(delay * delay + (2 * Math.abs(gap)) / brake));
}

/** The acceleration that closes an error of velocity. */
export const steeringForce = (error: Vec2, law: Pick<SteeringLaw, 'steerForce' | 'gain'>): Vec2 =>
  law.gain === undefined ? scale(unit(error), law.steerForce) : limit(scale(error, law.gain), law.steerForce);

/** The velocity that the law wants, and the acceleration that it asks for to get there. */
export function steer(
  body: SteeringBody,
  target: Vec2,
  law: SteeringLaw,
): { readonly desired: Vec2; readonly acceleration: Vec2 } {
  const offset = subtract(target, body.position);
  const closing = law.arrival ? arrivalSpeed(length(offset), law.arrival) : law.speed;
  const desired = limit(add(scale(unit(offset), closing), law.targetVelocity ?? ZERO), law.speed);
  return { desired, acceleration: steeringForce(subtract(desired, body.velocity), law) };
}

/** Steering-force homing, for a body that can push in any direction. With no target nothing changes. */
export function stepSteering(
  body: SteeringBody,
  target: Vec2 | null,
  law: SteeringLaw,
  dt: number,
): SteeringBody {
  if (!target) return body;
  const { acceleration } = steer(body, target, law);
  const velocity = limit(add(body.velocity, scale(acceleration, dt)), law.speed);
  return { position: add(body.position, scale(velocity, dt)), velocity };
}
