import type { ControlConfig, GainScales, HomingParameters } from '../config.js';
import type { HomingValues } from '../laws/homing-parameters.js';
import { toRad } from '../math/scalar.js';
import { derivedGainsOf } from './derived-gains.js';

// The plain law's own default, as in its reference runs.
const PLAIN_TURN_RADPS = toRad(200);

/** The values that the homing laws run with. */
export function homingValues(config: ControlConfig, gains: GainScales, set: HomingParameters): HomingValues {
  const { maxAccelMps2, closeSteering } = derivedGainsOf(config);
  const { maxSpeedMps } = config.craft;
  return {
    law: set.law,
    speedMps: Math.min(set.speedMps ?? maxSpeedMps, maxSpeedMps),
    steerForceMps2: set.steerForceMps2 ?? maxAccelMps2,
    rotateSpeedRadps:
      set.rotateSpeedRadps ??
      (config.follow.plain ? PLAIN_TURN_RADPS : closeSteering.headingGainPerS * gains.heading),
  };
}
