import { clamp } from '../math/scalar.js';
import { cross, fromAngle, length, limit, rotate, scale, subtract, unit, ZERO } from '../math/vector.js';
import type { BehaviourSetpoints, SteerSetpoints, VelocitySetpoints } from './behaviour-setpoints.js';
import type { ModeInput } from './mode-input.js';
import type { Turn } from './setpoints.js';
import {
  driveTo,
  INITIAL_VELOCITY,
  stepVelocity,
  surgeForceN,
  type VelocitySetpoint,
  type VelocityState,
} from './velocity.js';

// From what a program asks for to thrust and a rate of turn, within the craft's top speed.

/** With a GPS and no compass the way to the fence is not known at first, so the craft goes gently. */
const UNALIGNED_SPEED_SHARE = 0.5;
/** Of the top speed, as in homing. A slower velocity has no direction worth turning to. */
const SLACK_SHARE = 0.04;

function maxSpeedOf({ config, map, places }: ModeInput): number {
  const isBlind = (places.fence ?? places.polygon) !== null && !map?.aligned;
  return (isBlind ? UNALIGNED_SPEED_SHARE : 1) * config.craft.maxSpeedMps;
}

/** The turn is null where the craft is to coast. */
export function stepSteered(
  input: ModeInput,
  last: VelocityState,
  setpoints: BehaviourSetpoints,
): { readonly state: VelocityState; readonly turn: Turn | null } {
  if (!setpoints) return { state: INITIAL_VELOCITY, turn: null };
  if ('speedMps' in setpoints) return { state: INITIAL_VELOCITY, turn: byRates(input, setpoints) };
  const setpoint = velocitySetpoint(input, setpoints);
  const velocity = stepVelocity(input, setpoint, last);
  return { state: velocity.state, turn: driveTo(input, velocity, setpoint) };
}

function byRates(input: ModeInput, { speedMps, yawRateRadps }: SteerSetpoints): Turn {
  const { maxYawRateRadps, brakes } = input.derived;
  const maxMps = maxSpeedOf(input);
  const forceN = surgeForceN(input, clamp(speedMps, -maxMps, maxMps));
  return {
    kind: 'turn',
    // An ESC that is slow to reverse is not put astern merely to slow down.
    forceN: brakes || speedMps < 0 ? forceN : Math.max(forceN, 0),
    yawRateRadps: clamp(yawRateRadps, -maxYawRateRadps, maxYawRateRadps),
  };
}

function velocitySetpoint(input: ModeInput, asked: VelocitySetpoints): VelocitySetpoint {
  const { config, derived, marker, own, pose } = input;
  const velocityMps = rotate(limit(asked.velocityMps, maxSpeedOf(input)), -own.mapTurnRad);
  const slackMps = SLACK_SHARE * config.craft.maxSpeedMps;
  const faced = asked.facesMarker && marker?.status === 'locked' ? marker : null;
  const throughMps = subtract(velocityMps, own.currentMps);
  const way = length(throughMps) > slackMps ? throughMps : fromAngle(pose.headingRad);
  const toward = unit(faced?.offsetM ?? way);
  const sidewaysMps = faced ? cross(toward, subtract(faced.velocityMps, own.velocityMps)) : 0;
  const towardRadps = sidewaysMps / Math.max(faced?.rangeM ?? 0, config.follow.standoffM / 4);
  const errorMps = subtract(velocityMps, own.velocityMps);
  return {
    velocityMps,
    steadyMps: faced?.velocityMps ?? velocityMps,
    correctionMps2: limit(scale(errorMps, derived.speedGainPerS), derived.maxAccelMps2),
    courseMps2: faced ? scale(toward, sidewaysMps * towardRadps) : ZERO,
    toward,
    towardRadps,
    maxOffRad: faced ? derived.viewRad : Math.PI,
    slackMps,
    holdsRange: faced !== null,
    brakesSoon: false,
    steering: faced ? derived.closeSteering : derived.steering,
  };
}
