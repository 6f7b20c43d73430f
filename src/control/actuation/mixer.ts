import type { ThrusterConfig } from '../config.js';
import { clamp } from '../math/scalar.js';
import type { DerivedGains } from '../model/derived-gains.js';
import { effortFor, STOPPED, type Pair } from '../model/thrust-curve.js';

/**
 * Shares a force and a torque between the thrusters, as efforts.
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
