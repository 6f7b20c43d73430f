import { arrivalSpeed } from '../laws/steering.js';
import { clamp } from '../math/scalar.js';
import { add, cross, dot, limit, scale, subtract, unit, type Vec2 } from '../math/vector.js';
import type { ModeInput } from './mode-input.js';
import type { Turn } from './setpoints.js';
import { driveTo, stepVelocity, type VelocityState } from './velocity.js';

// Keeps the craft on a line, straight or curved, and says how fast it may take a bend.

/** In the gyro's axes. */
export interface Line {
  readonly tangent: Vec2;
  /** From the craft to any point of the tangent. */
  readonly toLineM: Vec2;
  readonly curvaturePerM: (aheadM: number) => number;
  /** How many times as quickly as usual the craft closes on it. */
  readonly briskness?: number;
  /** More error of velocity that is not worth a large turn. */
  readonly slackMps?: number;
}

// All chosen in simulation, on the three presets.
/** Looking ahead for bends is costly, so it is done ten times a second. */
export const PLAN_EVERY_S = 0.1;
/** Of the set speed. A cusp allows no speed at all, and the craft would never get round it. */
export const MIN_SPEED_SHARE = 0.1;
// Shares of the thrust and of the rate of turn that a bend may use. The rest is for corrections.
const BEND_SHARE = 0.4;
const TURN_SHARE = 0.6;
// Of the speed. A bend needs only a small force, and that must not be passed over.
const SLACK_SHARE = 0.03;
// The cross-track loop is this much slower than the sideways loop inside it, which damps it to 0.79 of critical.
const CROSS_TRACK_SLOWNESS = 2.5;
// Of the heading gain. A keel cannot bend the course sooner than the bow turns.
const MAX_KEEL_SHARE = 0.4;
// Of the full acceleration, for ending the sweep on to the line.
const JOIN_BRAKE_SHARE = 0.1;
// Of the heading loop's time constant: how early a bend is steered for.
const BEND_LEAD_SHARE = 0.5;
// With no reverse the bow may point a little behind the beam, but never straight back.
const MAX_OFF_COURSE_RAD = 0.6 * Math.PI;
// Slowing is planned on this share of the brakes, or on drag over this many of its time constants.
const SLOWING_BRAKE_SHARE = 0.5;
const SLOWING_COAST_TIMES = 3;

/** About how long the craft's course takes to answer a change of direction. */
export function courseLagS({ config, derived, gains }: ModeInput): number {
  // A keel bends the course as soon as the bow turns, so a boat can close the distance sooner.
  const keelPerS = Math.min(
    derived.keelNsPerM / config.craft.massKg,
    MAX_KEEL_SHARE * derived.steering.headingGainPerS,
  );
  return CROSS_TRACK_SLOWNESS / ((derived.steering.sidewaysGainPerS + keelPerS) * gains.position);
}

export function trackLine(
  input: ModeInput,
  { tangent, toLineM, curvaturePerM, briskness = 1, slackMps = 0 }: Line,
  speedMps: number,
  last: VelocityState,
): { velocity: VelocityState; drive: Turn } {
  const { derived, own } = input;
  // The farther off the line, the more squarely the craft heads for it, so that it sweeps in with no corner.
  const closingMps = arrivalSpeed(cross(tangent, toLineM), {
    standoff: 0,
    brake: JOIN_BRAKE_SHARE * derived.maxAccelMps2 * briskness ** 2,
    delay: courseLagS(input) / briskness,
  });
  const left = { x: -tangent.y, y: tangent.x };
  const toward = unit(add(scale(tangent, speedMps), scale(left, closingMps)));
  const velocityMps = scale(toward, speedMps);

  // The hull takes a while to turn, so it steers for the bend a little ahead.
  const headwayMps = Math.max(dot(tangent, own.velocityMps), 0) * dot(toward, tangent);
  const bendPerM = curvaturePerM(
    headwayMps * (derived.lagS + BEND_LEAD_SHARE / derived.steering.headingGainPerS),
  );
  const towardRadps = clamp(bendPerM * headwayMps, -derived.maxYawRateRadps, derived.maxYawRateRadps);
  const setpoint = {
    velocityMps,
    steadyMps: scale(tangent, speedMps),
    correctionMps2: limit(
      scale(subtract(velocityMps, own.velocityMps), derived.speedGainPerS),
      derived.maxAccelMps2,
    ),
    courseMps2: scale(left, towardRadps * headwayMps),
    toward,
    towardRadps,
    maxOffRad: derived.brakes ? Math.PI : MAX_OFF_COURSE_RAD,
    holdsRange: false,
    brakesSoon: false,
    steering: derived.steering,
    slackMps: SLACK_SHARE * speedMps + slackMps,
  };
  const velocity = stepVelocity(input, setpoint, last);
  return { velocity: velocity.state, drive: driveTo(input, velocity, setpoint) };
}

export const bendSpeedMps = ({ derived }: ModeInput, radiusM: number): number =>
  Math.min(
    Math.sqrt(BEND_SHARE * derived.maxAccelMps2 * radiusM),
    TURN_SHARE * derived.maxYawRateRadps * radiusM,
  );

/** How the craft slows from a speed. */
export function slowingFrom({ derived }: ModeInput, setMps: number) {
  const slowingMps2 = Math.max(
    derived.brakes ? SLOWING_BRAKE_SHARE * derived.brakeMps2 : 0,
    setMps / (SLOWING_COAST_TIMES * derived.coastS),
  );
  const reactionM = setMps * (derived.lagS + 1 / derived.speedGainPerS);
  return {
    stoppingM: setMps ** 2 / (2 * slowingMps2) + reactionM,
    /** The most speed now that can be down to `laterMps` after `aheadM`. */
    allowedMps: (laterMps: number, aheadM: number): number =>
      Math.sqrt(laterMps ** 2 + 2 * slowingMps2 * Math.max(aheadM - reactionM, 0)),
  };
}
