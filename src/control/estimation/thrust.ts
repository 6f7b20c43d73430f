import type { ThrusterConfig } from '../config.js';
import { lagToward, settle } from '../math/scalar.js';
import { effortOf, thrustOfEffortN, type Pair } from '../model/thrust-curve.js';

/** What the thrusters give, in newtons, as they spin up to the throttles that were really sent. */
export function stepThrustModel(config: ThrusterConfig, thrustN: Pair, throttles: Pair, dtS: number): Pair {
  const leftN = (1 + config.balance) * thrustOfEffortN(config, effortOf(config, throttles.left));
  const rightN = (1 - config.balance) * thrustOfEffortN(config, effortOf(config, throttles.right));
  const share = lagToward(0, 1, config.spinUpS, dtS);
  return {
    left: settle(thrustN.left + (leftN - thrustN.left) * share),
    right: settle(thrustN.right + (rightN - thrustN.right) * share),
  };
}
