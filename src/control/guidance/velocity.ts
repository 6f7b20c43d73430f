import { clamp, lagToward, wrapAngle } from '../math/scalar.js';
import { angleOf, cross, dot, fromAngle, length, subtract, type Vec2 } from '../math/vector.js';
import { dragOf, type Steering } from '../model/derived-gains.js';
import { rateToHeading } from './heading.js';
import type { ModeInput } from './mode-input.js';
import type { Turn } from './setpoints.js';
import { bowOffsetRad, nextThrustAxis, type ThrustAxis } from './thrust-axis.js';

// The steering law assumes thrust in any direction. A hull has it along the bow only, and must turn to deliver it.

export interface VelocitySetpoint {
  /** Over the ground. */
  readonly velocityMps: Vec2;
  /** What the velocity would be with no error left to close. */
  readonly steadyMps: Vec2;
  /** What corrects the velocity, and what the course itself needs, as in a bend. */
  readonly correctionMps2: Vec2;
  readonly courseMps2: Vec2;
  /** A unit vector: where the bow should rest when the force leaves a choice. And how fast that is turning. */
  readonly toward: Vec2;
  readonly towardRadps: number;
  /** How far the bow may turn from there. */
  readonly maxOffRad: number;
  /** An error of velocity that is not worth a large turn. */
  readonly slackMps: number;
  /** An error along `toward` is then a risk of contact, and never waits for the other axis. */
  readonly holdsRange: boolean;
  /** Too near its braking point to turn to the beam and back. */
  readonly brakesSoon: boolean;
  readonly steering: Steering;
}

export interface VelocityState {
  readonly axis: ThrustAxis;
  /** The force along `toward`, smoothed: the thrusters can follow the camera's noise, but the hull should not. */
  readonly alongN: number;
}

export const INITIAL_VELOCITY: VelocityState = { axis: 0, alongN: 0 };

export interface VelocityOutput {
  readonly state: VelocityState;
  /** Where the bow should point, and the thrust to give along it now. */
  readonly headingRad: number;
  readonly forceN: number;
}

const SMOOTHING_S = 0.3;

export function stepVelocity(
  { config, derived, dtS, own, pose }: ModeInput,
  setpoint: VelocitySetpoint,
  last: VelocityState,
): VelocityOutput {
  const { massKg, surgeDrag } = config.craft;
  const { toward, correctionMps2, courseMps2 } = setpoint;
  const throughMps = subtract(setpoint.velocityMps, own.currentMps);
  const dragNsPerM = own.dragScale * (surgeDrag.linear + surgeDrag.quadratic * length(throughMps));
  const aheadMps = dot(toward, throughMps);
  const leftMps = cross(toward, throughMps);
  const sidewaysShare = setpoint.steering.sidewaysGainPerS / derived.speedGainPerS;
  const aheadMps2 = dot(toward, correctionMps2) + dot(toward, courseMps2);
  const leftMps2 = sidewaysShare * cross(toward, correctionMps2) + cross(toward, courseMps2);
  const aheadN = massKg * (aheadMps2 - dot(toward, own.pushMps2)) + dragNsPerM * aheadMps;
  const leftN = massKg * (leftMps2 - cross(toward, own.pushMps2)) + dragNsPerM * leftMps;

  // A keel turns the craft's way for nothing, so a boat points where it wants to go, and a puck where it must push.
  const keelNsPerM = own.dragScale * derived.keelNsPerM;
  const alongN = lagToward(last.alongN, aheadN + keelNsPerM * aheadMps, SMOOTHING_S, dtS);
  const acrossN = leftN + keelNsPerM * leftMps;
  const smallN = (massKg * derived.speedGainPerS + keelNsPerM) * setpoint.slackMps;
  const towardRad = angleOf(toward);
  const bowRad = wrapAngle(pose.headingRad - towardRad);
  const driftMps = subtract(own.velocityMps, setpoint.steadyMps);
  const along = { force: alongN / smallN, drift: dot(toward, driftMps) / setpoint.slackMps };
  const across = { force: acrossN / smallN, drift: cross(toward, driftMps) / setpoint.slackMps };
  const axis = derived.brakes ? nextThrustAxis(last.axis, setpoint, along, across, bowRad) : 0;
  // With no reverse there is only one way to lie, and a push astern is no reason to turn round.
  const offRad = derived.brakes
    ? bowOffsetRad(axis, along, across)
    : Math.atan2(acrossN, Math.max(alongN, smallN));
  const headingRad = towardRad + clamp(offRad, -setpoint.maxOffRad, setpoint.maxOffRad);

  // Thrust given while the bow is still coming round would go the wrong way.
  const readiness = Math.max(Math.cos(headingRad - pose.headingRad), 0);
  const forceN = (readiness * (aheadN * Math.cos(bowRad) + leftN * Math.sin(bowRad))) / own.thrustScale;
  return { state: { axis, alongN }, headingRad, forceN: derived.brakes ? forceN : Math.max(forceN, 0) };
}

export function driveTo(
  { gains, pose }: ModeInput,
  { headingRad, forceN }: Pick<VelocityOutput, 'headingRad' | 'forceN'>,
  { towardRadps, steering }: Pick<VelocitySetpoint, 'towardRadps' | 'steering'>,
): Turn {
  const yawRateRadps = towardRadps + rateToHeading(steering, gains, headingRad - pose.headingRad);
  return { kind: 'turn', forceN, yawRateRadps };
}

/** The thrust that brings the craft to a speed through the water, along its bow. */
export function surgeForceN({ config: { craft }, derived, own, pose }: ModeInput, wantedMps: number): number {
  const forward = fromAngle(pose.headingRad);
  const errorMps = wantedMps - dot(forward, subtract(own.velocityMps, own.currentMps));
  const dragN = own.dragScale * dragOf(craft.surgeDrag, wantedMps);
  const aheadMps2 = derived.speedGainPerS * errorMps - dot(forward, own.pushMps2);
  return (craft.massKg * aheadMps2 + dragN) / own.thrustScale;
}

/** Reverse thrust against any headway above `keptMps`, and never any thrust ahead. */
export function brakingForceN(input: ModeInput, keptMps = 0): number {
  const { config, derived } = input;
  const forceN = surgeForceN(input, keptMps);
  return forceN < -0.02 * config.craft.massKg * derived.speedGainPerS * config.craft.maxSpeedMps ? forceN : 0;
}
