import type { ControlConfig } from '../config.js';
import { thrustOfEffortN, type Pair } from '../model/thrust-curve.js';

// Near zero thrust a sensor's noise would start each motor, and throw it from ahead to astern, several times a second.
// That wears it, and a cheap ESC gives no thrust at all while it starts. So a thruster that has stopped rests until it
// has been asked for enough of a push.

interface Side {
  /** The way that it last turned: 1 is ahead. */
  readonly direction: number;
  readonly resting: boolean;
  /** The push that it has been asked for while resting. */
  readonly owedNs: number;
}

export interface Reversals {
  readonly left: Side;
  readonly right: Side;
}

// All chosen in simulation. A thruster starts once the craft has missed this share of its top speed.
const OWED_SPEED_SHARE = { restart: 0.002, reverse: 0.02 };
const OWED_FADES_S = 1;
// Of full effort. This much is no noise, and must not wait.
const FIRM_EFFORT = 0.3;

const UNUSED: Side = { direction: 0, resting: true, owedNs: 0 };
export const NOT_TURNED: Reversals = { left: UNUSED, right: UNUSED };

function stepSide({ craft, thrusters }: ControlConfig, last: Side, effort: number, dtS: number): Side {
  const direction = Math.sign(effort);
  if (!last.resting && direction === last.direction) return last;
  const owedNs = last.owedNs * (1 - dtS / OWED_FADES_S) + thrustOfEffortN(thrusters, effort) * dtS;
  const share = OWED_SPEED_SHARE[direction === -last.direction ? 'reverse' : 'restart'];
  const starts =
    Math.abs(effort) > FIRM_EFFORT || direction * owedNs > share * craft.massKg * craft.maxSpeedMps;
  return starts
    ? { direction, resting: false, owedNs: 0 }
    : { direction: last.direction, resting: true, owedNs };
}

/** The same efforts, less any that would start a motor for too little. */
export function holdBackReversals(config: ControlConfig, last: Reversals, wanted: Pair, dtS: number) {
  const left = stepSide(config, last.left, wanted.left, dtS);
  const right = stepSide(config, last.right, wanted.right, dtS);
  const efforts = {
    left: left.resting ? 0 : wanted.left,
    right: right.resting ? 0 : wanted.right,
  };
  return { reversals: { left, right }, efforts };
}
