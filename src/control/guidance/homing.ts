import { steer, type Arrival } from '../laws/steering.js';
import { turnRateToward } from '../laws/turn-rate.js';
import { toRad } from '../math/scalar.js';
import { cross, dot, fromAngle, length, scale, subtract, unit, ZERO, type Vec2 } from '../math/vector.js';
import type { Drive, Situation, Turn } from '../modes/mode.js';
import { coastingArrival, withoutBrakes, type Coasting } from './coasting.js';
import { GLIDE_S } from '../model/derived-gains.js';
import {
  driveTo,
  helmFor,
  START_HELM,
  surgeForceN,
  type Helm,
  type HelmState,
  type Wish,
} from './velocity.js';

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
  /** The direction that the bow was last steered by. */
  readonly toward: Vec2 | null;
}

export const START_HOMING: HomingState = { helm: START_HELM, coasting: 'driving', toward: null };

// A hull that slides for less than this goes where it points.
const GRIP_S = 1;
// Of the top speed, and well above the noise of a velocity that comes from the camera.
const SLACK_SHARE = 0.04;
// About what a quarter turn takes, with some to spare.
const TURN_BACK_S = 2;
const PLAIN_TURN_RADPS = toRad(200);

/** Drives to the goal's standoff and stays there, by the rig's homing law. */
export function stepHoming(
  situation: Situation,
  state: HomingState,
  goal: Goal,
): { state: HomingState; drive: Drive } {
  const wish = wishFor(situation, goal, state.toward);
  const helm = helmFor(situation, wish, state.helm);
  const turn =
    situation.config.follow.law === 'steering'
      ? driveTo(situation, helm, wish)
      : byTurnRate(situation, helm, wish);
  if (situation.hull.brakes)
    return { state: { helm: helm.state, coasting: 'driving', toward: wish.toward }, drive: turn };
  const { coasting, drive } = withoutBrakes(situation, state.coasting, goal, turn);
  return { state: { helm: helm.state, coasting, toward: wish.toward }, drive };
}

function wishFor(situation: Situation, goal: Goal, lastToward: Vec2 | null): Wish {
  const { config, hull, orders, own, pose } = situation;
  const { maxSpeedMps } = config.craft;
  const rangeM = length(goal.offsetM);
  // Close to a place its direction swings wildly. A craft that glides keeps its own axes, and closes along each.
  const onTheSpot = !goal.solid && hull.brakes && hull.slideS > GLIDE_S && rangeM < 4 * goal.toleranceM;
  const toward =
    onTheSpot || rangeM < 1e-6 ? (lastToward ?? fromAngle(pose.headingRad)) : scale(goal.offsetM, 1 / rangeM);
  const sidewaysMps = onTheSpot ? 0 : cross(toward, subtract(goal.velocityMps, own.velocityMps));
  const closingMps = dot(toward, subtract(own.velocityMps, goal.velocityMps));
  const towardRadps = sidewaysMps / Math.max(rangeM, 4 * goal.toleranceM);

  // Only the range is to be held. A hull that the water grips lets the goal slip sideways, and so falls in behind it.
  // One that glides must match its sideways speed, or it would orbit.
  const grip = GLIDE_S ** 2 / (hull.slideS ** 2 + GLIDE_S ** 2);
  const slipMps = grip * cross(toward, subtract(goal.velocityMps, own.currentMps));
  // The range loop is this much slower than the speed loop inside it, so that it does not overshoot.
  const delay = 2.8 / (hull.speedGainPerS * orders.gains.position);
  const arrival: Arrival = hull.brakes
    ? { standoff: onTheSpot ? 0 : goal.standoffM, brake: hull.brakeMps2, delay }
    : coastingArrival(situation, goal, delay);
  const { desired, acceleration } = steer({ position: ZERO, velocity: own.velocityMps }, goal.offsetM, {
    // With no drag, the craft's own speed is a matter of reckoning. A mistake in that must not hold it back.
    speed: Math.max(maxSpeedMps, (1 - grip) * (length(goal.velocityMps) + maxSpeedMps / 2)),
    steerForce: hull.maxAccelMps2,
    gain: hull.speedGainPerS,
    arrival,
    targetVelocity: subtract(goal.velocityMps, scale({ x: -toward.y, y: toward.x }, slipMps)),
  });
  return {
    velocityMps: desired,
    steadyMps: goal.velocityMps,
    correctionMps2: acceleration,
    // Sideways motion opens the range by itself, as it does for a stone on a string.
    courseMps2: scale(toward, sidewaysMps * towardRadps),
    toward,
    towardRadps,
    maxOffRad: goal.solid ? hull.viewRad : Math.PI,
    holdsRange: goal.solid,
    brakesSoon:
      goal.solid &&
      closingMps > 0.25 * maxSpeedMps &&
      rangeM - goal.standoffM < closingMps * (delay + TURN_BACK_S),
    steering: hull.closeSteering,
    slackMps: SLACK_SHARE * maxSpeedMps,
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

/** The plain laws, as a baseline: full speed, no standoff, and a bow that simply points the way. */
export function plainHoming(situation: Situation, offsetM: Vec2): Drive {
  const { config, hull, pose } = situation;
  const speed = config.craft.maxSpeedMps;
  const forward = fromAngle(pose.headingRad);
  const forceN = surgeForceN(situation, speed);
  if (config.follow.law === 'turn-rate') {
    const yawRateRadps = turnRateToward(ZERO, forward, offsetM, { rotateSpeed: PLAIN_TURN_RADPS });
    return { kind: 'turn', forceN, yawRateRadps };
  }
  // The plain law's body moves along its heading, and turns as its velocity does.
  const body = { position: ZERO, velocity: scale(forward, speed) };
  const { acceleration } = steer(body, offsetM, { speed, steerForce: hull.maxAccelMps2 });
  return { kind: 'turn', forceN, yawRateRadps: cross(forward, acceleration) / speed };
}

/** Whether the craft is at the goal's standoff and has settled there. Round a marker it may still be swinging. */
export function hasArrived({ config, own }: Situation, goal: Goal): boolean {
  const relativeMps = subtract(goal.velocityMps, own.velocityMps);
  const movingMps = goal.solid ? Math.abs(dot(unit(goal.offsetM), relativeMps)) : length(relativeMps) / 2;
  const gapM = length(goal.offsetM) - goal.standoffM;
  return gapM < 1.5 * goal.toleranceM && movingMps < 0.1 * config.craft.maxSpeedMps;
}
