import { clamp, wrapAngle } from '../math/scalar.js';
import { angleOf, cross, dot, length, subtract, type Vec2 } from '../math/vector.js';
import type { Drive, Situation } from './behaviour.js';
import { rateToHeading } from './yaw.js';

// The steering law assumes thrust in any direction. A hull has it along the bow only, and must turn to deliver it.

/** Whether a reversible craft delivers its force bow first (1) or stern first (-1). */
export type Sense = 1 | -1;

export interface Wish {
  /** Over the ground. */
  readonly velocityMps: Vec2;
  /** What corrects the velocity, and what the course itself needs, as in a bend. */
  readonly correctionMps2: Vec2;
  readonly courseMps2?: Vec2;
  /** A unit vector: where the bow should rest when the force leaves a choice. And how fast that is turning. */
  readonly toward: Vec2;
  readonly towardRadps: number;
  /** How far the bow may turn from there. */
  readonly mostOffRad: number;
}

export interface Helm {
  readonly sense: Sense;
  /** Where the bow should point, and the thrust to give along it now. */
  readonly headingRad: number;
  readonly forceN: number;
}

// A sideways correction has to wait for the hull to turn, so it must be gentler than one along the bow.
const SIDEWAYS_SHARE = 0.4;
// A force that would only mend this share of the top speed is not worth a large turn.
const SMALL_ERROR = 0.04;

export function helmFor({ config, hull, own, pose }: Situation, wish: Wish, lastSense: Sense): Helm {
  const { massKg, surgeDrag, maxSpeedMps } = config.craft;
  const { toward, correctionMps2, courseMps2 } = wish;
  const throughMps = subtract(wish.velocityMps, own.currentMps);
  const dragNsPerM = own.dragScale * (surgeDrag.linear + surgeDrag.quadratic * length(throughMps));
  const aheadMps = dot(toward, throughMps);
  const leftMps = cross(toward, throughMps);
  const aheadMps2 = dot(toward, correctionMps2) + (courseMps2 ? dot(toward, courseMps2) : 0);
  const leftMps2 =
    SIDEWAYS_SHARE * cross(toward, correctionMps2) + (courseMps2 ? cross(toward, courseMps2) : 0);
  const aheadN = massKg * aheadMps2 + dragNsPerM * aheadMps;
  const leftN = massKg * leftMps2 + dragNsPerM * leftMps;

  // A keel turns the craft's way for nothing, so a boat points where it wants to go, and a puck where it must push.
  const keelNsPerM = own.dragScale * hull.keelNsPerM;
  const alongN = aheadN + keelNsPerM * aheadMps;
  const acrossN = leftN + keelNsPerM * leftMps;
  const smallN = (massKg * hull.speedGainPerS + keelNsPerM) * SMALL_ERROR * maxSpeedMps;
  const reverses = hull.brakes && lastSense * alongN < -smallN - 0.6 * Math.abs(acrossN);
  const sense = reverses ? (lastSense === 1 ? -1 : 1) : lastSense;
  const offRad = Math.atan2(sense * acrossN, Math.max(sense * alongN, smallN - 0.5 * Math.abs(acrossN)));
  const towardRad = angleOf(toward);
  const headingRad = towardRad + clamp(offRad, -wish.mostOffRad, wish.mostOffRad);

  // Thrust given while the bow is still coming round would go the wrong way.
  const readiness = Math.max(Math.cos(headingRad - pose.headingRad), 0);
  const bowRad = pose.headingRad - towardRad;
  const forceN = (readiness * (aheadN * Math.cos(bowRad) + leftN * Math.sin(bowRad))) / own.thrustScale;
  return { sense, headingRad, forceN };
}

export function driveTo(situation: Situation, helm: Helm, towardRadps: number): Drive & { kind: 'turn' } {
  const { hull, orders, pose } = situation;
  const errorRad = wrapAngle(helm.headingRad - pose.headingRad);
  return {
    kind: 'turn',
    forceN: helm.forceN,
    yawRateRadps: towardRadps + rateToHeading(hull, orders.gains, errorRad),
  };
}

/** Reverse thrust against the craft's own headway, and never any thrust ahead. */
export function brakingForceN({ config, hull, own, pose }: Situation): number {
  const { x, y } = subtract(own.velocityMps, own.currentMps);
  const surgeMps = x * Math.cos(pose.headingRad) + y * Math.sin(pose.headingRad);
  return surgeMps > 0.02 * config.craft.maxSpeedMps
    ? -config.craft.massKg * hull.speedGainPerS * surgeMps
    : 0;
}
