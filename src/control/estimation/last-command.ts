import type { Pair } from '../model/thrust-curve.js';
import type { Aim } from './pose.js';

/** What the last tick told the board. Nothing measures the thrusters or the servos, so their models run on this. */
export interface LastCommand {
  readonly armed: boolean;
  /** Those that drive the propellers. */
  readonly throttles: Pair;
  readonly aim: Aim;
  /** When a thruster was last told to turn. */
  readonly thrustAtS: number | null;
}
