import type { ThrusterConfig } from '../config.js';

// An effort runs from -1 to 1 and is counted from the dead band's edge. A throttle includes the dead band.

export interface Pair {
  readonly left: number;
  readonly right: number;
}

export const STOPPED: Pair = { left: 0, right: 0 };

// Under half a microsecond of pulse, which no ESC would notice.
const MIN_EFFORT = 0.001;

/** The thrust curve, backward. */
export function effortFor({ maxForwardN, maxReverseN, expo }: ThrusterConfig, thrustN: number): number {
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
