import { steer, type Arrival } from '../laws/steering.js';
import { turnRateToward } from '../laws/turn-rate.js';
import { toRad } from '../math/scalar.js';
import { cross, dot, fromAngle, length, scale, subtract, unit, ZERO, type Vec2 } from '../math/vector.js';
import type { Drive, Situation, Turn } from './behaviour.js';
import { coastingArrival, withoutBrakes, type Coasting } from './coasting.js';
import { driveTo, helmFor, START_HELM, surgeForceN, type Helm, type HelmState, type Wish } from './helm.js';

/** Something to come to rest near: a marker, or a place. */
export interface Goal {
  readonly offsetM: Vec2;
  readonly velocityMps: Vec2;
  readonly standoffM: number;
  /** How far from the standoff still counts as being there. */
  readonly toleranceM: number;
  /** A marker must be kept in sight and kept clear of. A place may be driven over. */
  readonly solid: boolean;
}

export interface HomingState {
  readonly helm: HelmState;
  readonly coasting: Coasting;
}

export const START_HOMING: HomingState = { helm: START_HELM, coasting: 'driving' };

// A hull that slides for much longer than this has, for homing, no grip at all.
const GLIDE_S = 10;
// One that slides for less than this goes where it points.
const GRIP_S = 1;
// Of the top speed, and well above the noise of a velocity that comes from the camera.
const SLACK_SHARE = 0.04;
const TUTORIAL_TURN_RADPS = toRad(200);

/** Drives to the goal's standoff and stays there, by the rig's homing law. */
export function stepHoming(
  situation: Situation,
  state: HomingState,
  goal: Goal,
): { state: HomingState; drive: Drive } {
  const wish = wishFor(situation, goal);
  const helm = helmFor(situation, wish, state.helm);
  const turn =
    situation.config.follow.law === 'steering'
      ? driveTo(situation, helm, wish)
      : byTurnRate(situation, helm, wish);
  if (situation.hull.brakes) return { state: { helm: helm.state, coasting: 'driving' }, drive: turn };
  const { coasting, drive } = withoutBrakes(situation, state.coasting, goal, turn);
  return { state: { helm: helm.state, coasting }, drive };
}

function wishFor(situation: Situation, goal: Goal): Wish {
  const { config, hull, orders, own, pose } = situation;
  const rangeM = length(goal.offsetM);
  const toward = rangeM > 1e-6 ? scale(goal.offsetM, 1 / rangeM) : fromAngle(pose.headingRad);
  const sidewaysMps = cross(toward, subtract(goal.velocityMps, own.velocityMps));
  const towardRadps = sidewaysMps / Math.max(rangeM, 4 * goal.toleranceM);

  // Only the range is to be held. A hull that the water grips lets the goal slip sideways, and so falls in behind it.
  // One that glides must match its sideways speed, or it would orbit.
  const grip = GLIDE_S ** 2 / (hull.slideS ** 2 + GLIDE_S ** 2);
  const slipMps = grip * cross(toward, subtract(goal.velocityMps, own.currentMps));
  // The range loop is this much slower than the speed loop inside it, so that it does not overshoot.
  const delay = 2.8 / (hull.speedGainPerS * orders.gains.position);
  const arrival: Arrival = hull.brakes
    ? { standoff: goal.standoffM, brake: hull.brakeMps2, delay }
    : coastingArrival(situation, goal, delay);
  const { desired, acceleration } = steer({ position: ZERO, velocity: own.velocityMps }, goal.offsetM, {
    speed: config.craft.maxSpeedMps,
    steerForce: hull.mostAccelMps2,
    gain: hull.speedGainPerS,
    arrival,
    targetVelocity: subtract(goal.velocityMps, scale({ x: -toward.y, y: toward.x }, slipMps)),
  });
  return {
    velocityMps: desired,
    correctionMps2: acceleration,
    // Sideways motion opens the range by itself, as it does for a stone on a string.
    courseMps2: scale(toward, sidewaysMps * towardRadps),
    toward,
    towardRadps,
    mostOffRad: goal.solid ? hull.viewRad : Math.PI,
    steering: hull.closeSteering,
    slackMps: SLACK_SHARE * config.craft.maxSpeedMps,
  };
}

/** Turns by the cross product, and slows as the bearing grows, so that the goal is never inside the turning circle. */
function byTurnRate(situation: Situation, helm: Helm, wish: Wish): Turn {
  const { hull, orders, own, pose } = situation;
  const forward = fromAngle(pose.headingRad);
  // A hull that slides must aim off to get where it is going.
  const grips = hull.slideS < GRIP_S;
  const aim = grips ? wish.toward : fromAngle(helm.headingRad);
  const law = { rotateSpeed: wish.steering.headingGainPerS * orders.gains.heading, fullTurnAstern: true };
  const yawRateRadps = wish.towardRadps + turnRateToward(ZERO, forward, aim, law);
  if (!grips) return { kind: 'turn', forceN: helm.forceN, yawRateRadps };
  const wantedMps = dot(wish.toward, subtract(wish.velocityMps, own.currentMps));
  return {
    kind: 'turn',
    forceN: surgeForceN(situation, wantedMps * Math.max(dot(forward, aim), 0)),
    yawRateRadps,
  };
}

/** The laws as the tutorials give them: full speed, no standoff, and a bow that simply points the way. */
export function plainHoming(situation: Situation, offsetM: Vec2): Drive {
  const { config, hull, pose } = situation;
  const speed = config.craft.maxSpeedMps;
  const forward = fromAngle(pose.headingRad);
  const forceN = surgeForceN(situation, speed);
  if (config.follow.law === 'turn-rate') {
    const yawRateRadps = turnRateToward(ZERO, forward, offsetM, { rotateSpeed: TUTORIAL_TURN_RADPS });
    return { kind: 'turn', forceN, yawRateRadps };
  }
  // The tutorial's body moves along its heading, and turns as its velocity does.
  const body = { position: ZERO, velocity: scale(forward, speed) };
  const { acceleration } = steer(body, offsetM, { speed, steerForce: hull.mostAccelMps2 });
  return { kind: 'turn', forceN, yawRateRadps: cross(forward, acceleration) / speed };
}

/** Whether the craft is at the goal's standoff, and no longer moving in or out. */
export function hasArrived({ config, own }: Situation, goal: Goal): boolean {
  const openingMps = dot(unit(goal.offsetM), subtract(goal.velocityMps, own.velocityMps));
  const gapM = length(goal.offsetM) - goal.standoffM;
  return gapM < 1.5 * goal.toleranceM && Math.abs(openingMps) < 0.1 * config.craft.maxSpeedMps;
}
