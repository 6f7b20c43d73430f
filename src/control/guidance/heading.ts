import type { GainScales } from '../config.js';
import { arrivalSpeed } from '../laws/steering.js';
import { wrapAngle } from '../math/scalar.js';
import type { Steering } from '../model/derived-gains.js';

/** The rate of turn that closes a heading error the short way round, and can still be stopped in time. */
export function rateToHeading(steering: Steering, gains: GainScales, errorRad: number): number {
  const delay = 1 / (steering.headingGainPerS * gains.heading);
  return arrivalSpeed(wrapAngle(errorRad), { standoff: 0, brake: steering.yawAccelRadps2, delay });
}
