import type { ThrusterConfig } from '../config.js';
import { STOPPED, throttleOf, type Pair } from '../model/thrust-curve.js';
import { slew } from './mixer.js';

/** Where a car ESC is on its way to reverse: it takes the first reverse pulse as a brake, and wants neutral next. */
interface Gear {
  readonly phase: 'forward' | 'braking' | 'neutral' | 'reverse';
  readonly forS: number;
}

export interface EscSequence {
  readonly efforts: Pair;
  readonly throttles: Pair;
  readonly leftGear: Gear;
  readonly rightGear: Gear;
}

const FORWARD: Gear = { phase: 'forward', forS: 0 };
const REVERSE: Gear = { phase: 'reverse', forS: 0 };

export const IDLE_ESCS: EscSequence = {
  efforts: STOPPED,
  throttles: STOPPED,
  leftGear: FORWARD,
  rightGear: FORWARD,
};

/** From the efforts that are wanted to the throttles that may be sent now. */
export function stepEscs(config: ThrusterConfig, state: EscSequence, wanted: Pair, dtS: number): EscSequence {
  const efforts = slew(config, state.efforts, wanted, dtS);
  const brakesFirst = config.kind === 'brake-first';
  const leftGear = brakesFirst ? shift(state.leftGear, efforts.left, config.brakeS, dtS) : FORWARD;
  const rightGear = brakesFirst ? shift(state.rightGear, efforts.right, config.brakeS, dtS) : FORWARD;
  const throttles = {
    left: throttleIn(config, leftGear, efforts.left),
    right: throttleIn(config, rightGear, efforts.right),
  };
  return { efforts, throttles, leftGear, rightGear };
}

// Reverse pulses this far out are clear of any dead band, so the ESC is sure to take them as the brake.
const MIN_BRAKE_EFFORT = 0.1;

function throttleIn(config: ThrusterConfig, { phase }: Gear, effort: number): number {
  if (phase === 'neutral' || (config.kind === 'forward-only' && effort < 0)) return 0;
  return throttleOf(config, phase === 'braking' ? Math.min(effort, -MIN_BRAKE_EFFORT) : effort);
}

function shift(gear: Gear, effort: number, brakeS: number, dtS: number): Gear {
  if (effort > 0) return FORWARD;
  const forS = gear.forS + dtS;
  switch (gear.phase) {
    case 'forward':
      return effort < 0 ? { phase: 'braking', forS: 0 } : gear;
    case 'braking':
      // A brake that was cut short may not have counted, so it starts afresh next time.
      if (effort === 0) return FORWARD;
      return forS < brakeS ? { phase: 'braking', forS } : { phase: 'neutral', forS: 0 };
    case 'neutral':
      return forS < brakeS ? { phase: 'neutral', forS } : REVERSE;
    case 'reverse':
      return gear;
  }
}

/** The part of the throttles that drives the propellers: an ESC that is braking gives no thrust. */
export const drivingThrottles = ({ leftGear, rightGear }: EscSequence, sent: Pair): Pair => ({
  left: leftGear.phase === 'braking' ? 0 : sent.left,
  right: rightGear.phase === 'braking' ? 0 : sent.right,
});
