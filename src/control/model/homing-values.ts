import type { ControlConfig, GainScales, HomingParameters } from '../config.js';
import { withDerived, type HomingValues } from '../laws/homing-parameters.js';
import { toRad } from '../math/scalar.js';
import { derivedGainsOf } from './derived-gains.js';

// The plain law's own default, as in its reference runs.
const PLAIN_TURN_RADPS = toRad(200);

/** The values that the homing laws run with. */
export function homingValues(config: ControlConfig, gains: GainScales, set: HomingParameters): HomingValues {
  const { maxAccelMps2, closeSteering } = derivedGainsOf(config);
  return withDerived(set, {
    law: set.law,
    speedMps: config.craft.maxSpeedMps,
    steerForceMps2: maxAccelMps2,
    rotateSpeedRadps: config.follow.plain ? PLAIN_TURN_RADPS : closeSteering.headingGainPerS * gains.heading,
  });
}
