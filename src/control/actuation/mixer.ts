import type { ThrusterConfig } from '../config.js';
import { clamp } from '../math/scalar.js';
import type { DerivedGains } from '../model/derived-gains.js';

export interface Pair {
  readonly left: number;
  readonly right: number;
}

export const STOPPED: Pair = { left: 0, right: 0 };

// Under half a microsecond of pulse, which no ESC would notice.
const MIN_EFFORT = 0.001;

/**
 * Shares a force and a torque between the thrusters, as efforts: -1..1, counted from the dead band's edge.
 * Yaw comes first, because a craft that cannot steer is lost and one that is slow is only late.
 */
export function mix(config: ThrusterConfig, derived: DerivedGains, forceN: number, torqueNm: number): Pair {
  const { maxForwardN, maxReverseN, balance } = config;
  const turnN = clamp(torqueNm, -derived.maxTorqueNm, derived.maxTorqueNm) / (2 * derived.armM);
  const leftShare = 1 + balance;
  const rightShare = 1 - balance;
  const pushN = clamp(
    forceN / 2,
    Math.max(turnN - maxReverseN * leftShare, -turnN - maxReverseN * rightShare),
    Math.min(turnN + maxForwardN * leftShare, -turnN + maxForwardN * rightShare),
  );
  return {
    left: effortFor(config, (pushN - turnN) / leftShare),
    right: effortFor(config, (pushN + turnN) / rightShare),
  };
}

/** The thrust curve, backward. */
function effortFor({ maxForwardN, maxReverseN, expo }: ThrusterConfig, thrustN: number): number {
  const maxN = thrustN > 0 ? maxForwardN : maxReverseN;
  const share = Math.min(Math.abs(thrustN) / maxN, 1);
  const effort = (2 * share) / (1 - expo + Math.sqrt((1 - expo) ** 2 + 4 * expo * share));
  // Phrased so that NaN is a stop too.
  return maxN > 0 && effort > MIN_EFFORT ? Math.sign(thrustN) * Math.min(effort, 1) : 0;
}

export function thrustOfEffortN({ maxForwardN, maxReverseN, expo }: ThrusterConfig, effort: number): number {
  return (effort > 0 ? maxForwardN : maxReverseN) * effort * (1 - expo + expo * Math.abs(effort));
}

export const throttleOf = ({ deadband }: ThrusterConfig, effort: number): number =>
  effort === 0 ? 0 : Math.sign(effort) * deadband + (1 - deadband) * effort;

export const effortOf = ({ deadband }: ThrusterConfig, throttle: number): number =>
  Math.abs(throttle) > deadband ? (throttle - Math.sign(throttle) * deadband) / (1 - deadband) : 0;

/** Limits how fast the efforts change, again with yaw first. A stop is never slewed. */
export function slew(config: ThrusterConfig, from: Pair, to: Pair, dtS: number): Pair {
  if (to.left === 0 && to.right === 0) return STOPPED;
  const maxStep = config.slewPerS * dtS;
  const leftStep = to.left - from.left;
  const rightStep = to.right - from.right;
  if (Math.abs(leftStep) <= maxStep && Math.abs(rightStep) <= maxStep) return to;
  // A quarter is kept for the push, so that busy steering cannot put off braking.
  const push = (rightStep + leftStep) / 2;
  const maxTurn = maxStep - Math.min(Math.abs(push), maxStep / 4);
  const turnStep = clamp((rightStep - leftStep) / 2, -maxTurn, maxTurn);
  const maxPush = maxStep - Math.abs(turnStep);
  const pushStep = clamp(push, -maxPush, maxPush);
  // Neither thruster may pass its goal or run the other way.
  const between = (value: number, a: number, b: number) => clamp(value, Math.min(a, b), Math.max(a, b));
  return {
    left: between(from.left + pushStep - turnStep, from.left, to.left),
    right: between(from.right + pushStep + turnStep, from.right, to.right),
  };
}
