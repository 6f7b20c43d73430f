import type { FollowConfig, HomingLaw, HomingParameters } from '../config.js';

/** The least and the most that a rig file or a slider may set. */
export const HOMING_RANGES = {
  speedMps: [0.01, 20],
  steerForceMps2: [0.001, 100],
  rotateSpeedDps: [1, 3600],
} as const;

/** The parameters, with the craft's own value in place of each null. */
export type HomingValues = { readonly [Key in keyof HomingParameters]: NonNullable<HomingParameters[Key]> };

export const derivedParameters = (law: HomingLaw): HomingParameters => ({
  law,
  speedMps: null,
  steerForceMps2: null,
  rotateSpeedRadps: null,
});

export function rigParameters(follow: FollowConfig): HomingParameters {
  const { law, speedMps, steerForceMps2, rotateSpeedRadps } = follow;
  return { law, speedMps, steerForceMps2, rotateSpeedRadps };
}

export const withDerived = (set: HomingParameters, derived: HomingValues): HomingValues => ({
  law: set.law,
  speedMps: Math.min(set.speedMps ?? Infinity, derived.speedMps),
  steerForceMps2: set.steerForceMps2 ?? derived.steerForceMps2,
  rotateSpeedRadps: set.rotateSpeedRadps ?? derived.rotateSpeedRadps,
});
