import type { CraftConfig } from '../config.js';
import { clamp } from '../math/scalar.js';
import { dragOf, type DerivedGains } from '../model/derived-gains.js';

export interface YawInput {
  readonly wantedRadps: number;
  readonly measuredRadps: number;
  readonly maxTorqueNm: number;
  readonly gainScale: number;
}

// The trim takes this many of the rate loop's time constants to act, so that the two do not fight.
const TRIM_SLOWNESS = 6;
// Enough for thrusters that differ by a third.
const MAX_TRIM_SHARE = 0.4;
// A large error is a turn just begun, not a standing imbalance.
const MAX_TRIMMED_ERROR_RADPS = 0.2;

/** The torque for a wanted rate of turn. The trim learns what unequal thrusters and wrong drag values leave over. */
export function stepYawRate(
  craft: CraftConfig,
  derived: DerivedGains,
  trimNm: number,
  input: YawInput,
  dtS: number,
) {
  const { wantedRadps, maxTorqueNm } = input;
  const gainPerS = derived.yawRateGainPerS * input.gainScale;
  const gainNmPerRadps = craft.inertiaKgm2 * gainPerS;
  const errorRadps = wantedRadps - input.measuredRadps;
  const torqueNm = dragOf(craft.yawDrag, wantedRadps) + gainNmPerRadps * errorRadps + trimNm;
  // With the mixer at its limit, more trim adds no torque now and overshoot later.
  const blocked = Math.abs(torqueNm) >= maxTorqueNm && torqueNm * errorRadps > 0;
  const trimmedRadps = blocked ? 0 : clamp(errorRadps, -MAX_TRIMMED_ERROR_RADPS, MAX_TRIMMED_ERROR_RADPS);
  const maxTrimNm = MAX_TRIM_SHARE * derived.maxTorqueNm;
  const addedNm = (gainNmPerRadps * trimmedRadps * gainPerS * dtS) / TRIM_SLOWNESS;
  return {
    trimNm: clamp(trimNm + addedNm, -maxTrimNm, maxTrimNm),
    torqueNm: clamp(torqueNm, -maxTorqueNm, maxTorqueNm),
  };
}
