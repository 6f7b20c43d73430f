import type { HomingParameters } from '../config.js';
import { steer, type Arrival, type SteeringLaw } from '../laws/steering.js';
import { add, dot, limit, scale, subtract, unit, ZERO, type Vec2 } from '../math/vector.js';
import type { ModeInput } from './mode-input.js';

// A speed or a steering force that the user has set makes homing gentler. Neither may cost the standoff.

/** Braking is planned on this share of the steering force, which leaves some to turn with. */
const BRAKE_SHARE = 0.7;

/** What the craft would do with no parameter set. */
export interface UsualHoming {
  readonly law: SteeringLaw & { readonly arrival: Arrival };
  readonly desiredMps: Vec2;
  /** An error of velocity that may be only the camera's noise. */
  readonly slackMps: number;
}

/**
 * The velocity that the law desires at the user's speed, and the one to drive at now, which the steering force has
 * brought only so far from `lastMps`. Limiting the thrust would not do that, since most of a boat's goes into drag.
 */
export function temper(
  { own, dtS }: ModeInput,
  { law, speedMps, steerForceMps2 }: HomingParameters,
  offsetM: Vec2,
  usual: UsualHoming,
  lastMps: Vec2 | null,
): { desiredMps: Vec2; velocityMps: Vec2 } {
  const forceMps2 = law === 'steering' ? (steerForceMps2 ?? Infinity) : Infinity;
  if (speedMps === null && forceMps2 === Infinity)
    return { desiredMps: usual.desiredMps, velocityMps: usual.desiredMps };

  const { arrival } = usual.law;
  const { desired } = steer({ position: ZERO, velocity: own.velocityMps }, offsetM, {
    ...usual.law,
    speed: Math.min(speedMps ?? Infinity, usual.law.speed),
    arrival: { ...arrival, brake: Math.min(arrival.brake, BRAKE_SHARE * forceMps2) },
  });
  const fromMps = lastMps ?? own.velocityMps;
  const steeredMps =
    forceMps2 === Infinity ? desired : add(fromMps, limit(subtract(desired, fromMps), forceMps2 * dtS));
  // A marker may stop dead, or come at the craft. It then brakes or backs away as hard as it would have anyway.
  const toward = unit(offsetM);
  const tooFastMps = dot(toward, subtract(steeredMps, usual.desiredMps)) - usual.slackMps;
  return { desiredMps: desired, velocityMps: subtract(steeredMps, scale(toward, Math.max(tooFastMps, 0))) };
}
