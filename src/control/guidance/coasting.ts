import type { Arrival } from '../laws/steering.js';
import { angleOf, cross, dot, fromAngle, length, subtract, unit } from '../math/vector.js';
import type { Goal } from './goal.js';
import type { ModeInput } from './mode-input.js';
import { STOP, type Drive, type Turn } from './setpoints.js';
import { driveTo, surgeForceN } from './velocity.js';

// Homing with no reverse thrust, or with one that is slow to come. Drag is the brake, and every turn is a push.

export type Coasting =
  'driving' | 'parked' | 'backing' | 'dodging left' | 'dodging right' | 'edging left' | 'edging right';

// The approach is planned as though the craft coasted this many times farther than its values say.
const COAST_MARGIN = 1.5;
// Shares of the top speed: a goal slower than the first may be standing still, for all that the camera can tell.
const STANDING = 0.08;
const DODGE_SPEED = 0.8;
const CREEPING = 0.02;
const EDGE_SPEED = 0.2;
// A parked craft may be carried this many tolerances inside the standoff.
const EDGE_TOLERANCES = 2;
// The sine of the angle at which the bow has chosen its side.
const TURNED_SHARE = 0.3;
// Behind a moving goal, turns may add this share of its speed: drag soon takes it off again.
const TURN_ALLOWANCE = 0.15;
// Keeps both ESCs in reverse: at neutral, one that is still braking would start its sequence again.
const MIN_REVERSE = 0.01;
// Shares of the standoff.
const DODGE_WITHIN = 0.65;
const CLEAR_BEYOND = 0.85;
// About the time it takes to turn away and gather speed.
const LOOK_AHEAD_S = 3;

// Too little drag only makes an approach slow, and too much makes a collision, so learning may add but little.
const coastTimeS = ({ derived, own }: ModeInput): number => derived.coastS / Math.min(own.dragScale, 1.1);

const leavingSpeedMps = ({ own }: ModeInput, goal: Goal): number =>
  dot(unit(goal.offsetM), subtract(goal.velocityMps, own.currentMps));

/** Drag brakes harder the faster the craft goes, so a goal that is moving away can be closed on more briskly. */
export function coastingArrival(input: ModeInput, goal: Goal, delay: number): Arrival {
  const coastS = COAST_MARGIN * coastTimeS(input);
  const gapM = Math.abs(length(goal.offsetM) - goal.standoffM) + 1e-6;
  const leavingMps = Math.max(leavingSpeedMps(input, goal) - STANDING * input.config.craft.maxSpeedMps, 0);
  // Coasting from a closing speed w behind a goal that leaves at u closes very nearly coast * w^2 / (2u + w).
  const closingMps = (gapM + Math.sqrt(gapM * gapM + 8 * coastS * leavingMps * gapM)) / (2 * coastS);
  return { standoff: goal.standoffM, brake: closingMps ** 2 / (2 * gapM), delay };
}

/** Parks in place of the small corrections that it could not undo, and gets out of the way of a goal that comes at it. */
export function withoutBrakes(
  input: ModeInput,
  last: Coasting,
  goal: Goal,
  turn: Turn,
): { readonly coasting: Coasting; readonly drive: Drive } {
  const { config, derived, own } = input;
  const { massKg, maxSpeedMps } = config.craft;
  const coastS = coastTimeS(input);
  const rangeM = length(goal.offsetM);
  const openingMps = dot(unit(goal.offsetM), subtract(goal.velocityMps, own.velocityMps));
  const leavingMps = leavingSpeedMps(input, goal);

  // The gap that would be left if the thrusters stopped now.
  const gapM = rangeM - goal.standoffM;
  const spareM = gapM + openingMps * coastS;
  const reverses = config.thrusters.maxReverseN > 0;
  // Changing to reverse takes a brake-first ESC most of a second, so it is not done for small errors.
  if (goal.solid && reverses && spareM < (last === 'backing' ? 0.5 : -0.7) * goal.toleranceM) {
    const forceN = Math.min(
      surgeForceN(input, leavingMps + gapM / coastS),
      -MIN_REVERSE * config.thrusters.maxReverseN,
    );
    return { coasting: 'backing', drive: { kind: 'turn', forceN, yawRateRadps: turn.yawRateRadps } };
  }

  // A fixed camera must keep facing the goal, so any push would be toward it.
  const mayDodge = !reverses && config.hasTurret;
  const soonM = rangeM + Math.min(openingMps, 0) * Math.min(coastS, LOOK_AHEAD_S);
  const dodging = last === 'dodging left' || last === 'dodging right';
  const threatened =
    mayDodge && leavingMps < -STANDING * maxSpeedMps && soonM < DODGE_WITHIN * goal.standoffM;
  if (
    goal.solid &&
    (dodging ? soonM < CLEAR_BEYOND * goal.standoffM : threatened && rangeM < 1.5 * goal.standoffM)
  ) {
    const coasting = dodging ? last : sideToDodge(input, goal);
    return { coasting, drive: dodge(input, goal, coasting === 'dodging left' ? 1 : -1, DODGE_SPEED) };
  }

  // A light wind from astern is no threat, but in time it carries a parked craft in. So it edges round toward the lee.
  const edging = last === 'edging left' || last === 'edging right';
  const isCarriedIn =
    mayDodge && leavingMps < -CREEPING * maxSpeedMps && spareM < -EDGE_TOLERANCES * goal.toleranceM;
  if (goal.solid && (edging ? spareM < 0 : isCarriedIn)) {
    const toLeft = edging ? last === 'edging left' : sideToDodge(input, goal) === 'dodging left';
    return {
      coasting: toLeft ? 'edging left' : 'edging right',
      drive: dodge(input, goal, toLeft ? 1 : -1, EDGE_SPEED),
    };
  }

  const parked =
    last === 'parked'
      ? Math.min(gapM, spareM) < goal.toleranceM
      : leavingMps < STANDING * maxSpeedMps && spareM < 0.3 * goal.toleranceM;
  if (parked) return { coasting: 'parked', drive: STOP };
  const affordableMps = Math.max(spareM / coastS + TURN_ALLOWANCE * Math.max(leavingMps, 0), 0);
  const forceN = Math.max(turn.forceN, 0);
  const maxTurnForceN = forceN + massKg * derived.speedGainPerS * affordableMps;
  return {
    coasting: 'driving',
    drive: { kind: 'turn', forceN, yawRateRadps: turn.yawRateRadps, maxTurnForceN },
  };
}

/** The side on which the goal would pass anyway, unless the bow has already turned well to the other. */
function sideToDodge({ own, pose }: ModeInput, goal: Goal): Coasting {
  const toward = unit(goal.offsetM);
  const bowShare = cross(toward, fromAngle(pose.headingRad));
  // To swing the bow back across the goal is to push at it.
  if (Math.abs(bowShare) > TURNED_SHARE) return bowShare > 0 ? 'dodging left' : 'dodging right';
  const passingMps = cross(toward, subtract(own.velocityMps, goal.velocityMps));
  return passingMps + 0.1 * bowShare > 0 ? 'dodging left' : 'dodging right';
}

/** Runs as squarely away as still lets the turret see the goal. */
function dodge(input: ModeInput, goal: Goal, side: 1 | -1, speedShare: number): Turn {
  const { config, derived, own, pose } = input;
  const toward = unit(goal.offsetM);
  const headingRad = angleOf(toward) + side * derived.viewRad;
  const clear = dot(toward, fromAngle(pose.headingRad)) < Math.max(Math.cos(derived.viewRad), 0) + 0.5;
  const forceN = clear ? surgeForceN(input, speedShare * config.craft.maxSpeedMps) : 0;
  const towardRadps =
    cross(toward, subtract(goal.velocityMps, own.velocityMps)) / (length(goal.offsetM) + goal.toleranceM);
  return driveTo(input, { headingRad, forceN }, { towardRadps, steering: derived.steering });
}
