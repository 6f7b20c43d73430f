import { steer, type Arrival } from '../laws/steering.js';
import { turnRateToward } from '../laws/turn-rate.js';
import { toRad } from '../math/scalar.js';
import { cross, dot, fromAngle, length, scale, subtract, unit, ZERO, type Vec2 } from '../math/vector.js';
import { STOP, type Drive, type Situation } from './behaviour.js';
import { driveTo, helmFor, type Helm, type Sense } from './helm.js';
import { dragOf } from './hull.js';

/** Something to come to rest near: a marker, or a place. */
export interface Goal {
  readonly offsetM: Vec2;
  readonly velocityMps: Vec2;
  readonly standoffM: number;
  /** How far from the standoff still counts as being there. */
  readonly toleranceM: number;
}

export interface HomingState {
  readonly sense: Sense;
  /** A craft with no reverse cannot hold a range by small corrections: each one is a push that it cannot undo. */
  readonly parked: boolean;
}

export const START_HOMING: HomingState = { sense: 1, parked: false };

// A craft with no reverse approaches as though it coasted this many times farther than its figures say.
const COAST_MARGIN = 1.5;
// Kept between the marker and the turret's stop.
const VIEW_MARGIN_RAD = toRad(15);

function arrivalFor({ hull, orders, own }: Situation, standoff: number): Arrival {
  const delay = 2.8 / (hull.speedGainPerS * orders.gains.position);
  if (hull.brakes) return { standoff, brake: hull.brakeMps2, delay };
  return { standoff, brake: Infinity, delay: delay / 3 + (COAST_MARGIN * hull.coastS) / own.dragScale };
}

/** Drives to the goal's standoff and stays there, by the rig's homing law. */
export function stepHoming(
  situation: Situation,
  state: HomingState,
  goal: Goal,
): { state: HomingState; drive: Drive } {
  const { config, hull, own, pose } = situation;
  const rangeM = length(goal.offsetM);
  const toward = rangeM > 1e-6 ? scale(goal.offsetM, 1 / rangeM) : fromAngle(pose.headingRad);
  const relativeMps = subtract(goal.velocityMps, own.velocityMps);
  const sidewaysMps = cross(toward, relativeMps);
  const towardRadps = sidewaysMps / Math.max(rangeM, 4 * goal.toleranceM);

  // Only the range is to be held. A hull that the water grips lets the goal slip sideways, and so falls in behind it.
  // One that glides must match its sideways speed, or it would orbit.
  const glides = hull.slideS ** 2 / (hull.slideS ** 2 + 10 ** 2);
  const left = { x: -toward.y, y: toward.x };
  const slipMps = (1 - glides) * cross(toward, subtract(goal.velocityMps, own.currentMps));
  const arrival = arrivalFor(situation, goal.standoffM);
  const { desired, acceleration } = steer({ position: ZERO, velocity: own.velocityMps }, goal.offsetM, {
    speed: config.craft.maxSpeedMps,
    steerForce: hull.mostAccelMps2,
    gain: hull.speedGainPerS,
    arrival,
    targetVelocity: subtract(goal.velocityMps, scale(left, slipMps)),
  });
  const { pan } = config.turret;
  const mostOffRad = Math.max(Math.min(pan.maxRad, -pan.minRad) - VIEW_MARGIN_RAD, VIEW_MARGIN_RAD);
  const wish = {
    velocityMps: desired,
    correctionMps2: acceleration,
    // Sideways motion opens the range by itself, as a stone does on a string.
    courseMps2: scale(toward, sidewaysMps * towardRadps),
    toward,
    towardRadps,
    mostOffRad: hull.brakes ? mostOffRad : Math.min(mostOffRad, Math.PI / 3),
  };
  const helm = helmFor(situation, wish, state.sense);
  const drive =
    config.follow.law === 'steering'
      ? driveTo(situation, helm, towardRadps)
      : byTurnRate(situation, helm, wish);
  if (hull.brakes) return { state: { sense: helm.sense, parked: false }, drive };

  const gapM = rangeM - goal.standoffM;
  const leavingMps = dot(toward, subtract(goal.velocityMps, own.currentMps));
  const coastS = hull.coastS / own.dragScale;
  // The gap that would be left if the thrusters stopped now.
  const spareM = gapM + dot(toward, relativeMps) * coastS;
  const standing = leavingMps < 0.06 * config.craft.maxSpeedMps;
  const parked = state.parked
    ? gapM < goal.toleranceM || spareM < goal.toleranceM
    : standing && spareM < 0.3 * goal.toleranceM;
  if (parked) return { state: { sense: 1, parked }, drive: STOP };
  const affordableMps = Math.max(spareM / coastS + Math.max(leavingMps, 0), 0);
  const mostTurnForceN = Math.max(drive.forceN, config.craft.massKg * hull.speedGainPerS * affordableMps);
  return { state: START_HOMING, drive: { ...drive, mostTurnForceN } };
}

/** Turns by the cross product, and slows as the bearing grows, so that the goal is never inside the turning circle. */
function byTurnRate(
  { config, hull, orders, own, pose }: Situation,
  helm: Helm,
  wish: { readonly velocityMps: Vec2; readonly toward: Vec2; readonly towardRadps: number },
): Drive & { kind: 'turn' } {
  const forward = fromAngle(pose.headingRad);
  // A hull that slides must aim off to get where it points; one with a keel aims at the goal itself.
  const gripped = hull.slideS < 1;
  const aim = gripped ? wish.toward : fromAngle(helm.headingRad);
  const rotateSpeed = hull.headingGainPerS * orders.gains.heading * 0.8;
  const yawRateRadps =
    wish.towardRadps + turnRateToward(ZERO, forward, aim, { rotateSpeed, fullTurnAstern: true });
  if (!gripped) return { kind: 'turn', forceN: helm.forceN, yawRateRadps };
  const wantedMps =
    dot(wish.toward, subtract(wish.velocityMps, own.currentMps)) * Math.max(dot(forward, aim), 0);
  return { kind: 'turn', forceN: surgeForceN({ config, hull, own }, forward, wantedMps), yawRateRadps };
}

function surgeForceN(
  { config: { craft }, hull, own }: Pick<Situation, 'config' | 'hull' | 'own'>,
  forward: Vec2,
  wantedMps: number,
): number {
  const errorMps = wantedMps - dot(forward, subtract(own.velocityMps, own.currentMps));
  const dragN = own.dragScale * dragOf(craft.surgeDrag, wantedMps);
  return (craft.massKg * hull.speedGainPerS * errorMps + dragN) / own.thrustScale;
}

/** The laws as the tutorials give them: full speed, no standoff, and a bow that simply points the way. */
export function plainHoming(situation: Situation, offsetM: Vec2): Drive {
  const { config, hull, pose } = situation;
  const speed = config.craft.maxSpeedMps;
  const forward = fromAngle(pose.headingRad);
  const forceN = surgeForceN(situation, forward, speed);
  if (config.follow.law === 'turn-rate') {
    return {
      kind: 'turn',
      forceN,
      yawRateRadps: turnRateToward(ZERO, forward, offsetM, { rotateSpeed: toRad(200) }),
    };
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
