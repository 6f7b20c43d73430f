import type { HomingLaw } from '../config.js';

/** The homing laws' own parameters. Null leaves one to follow from the craft's physical values. */
export interface HomingParameters {
  readonly law: HomingLaw;
  readonly speedMps: number | null;
  /** Of the steering law only. */
  readonly steerForceMps2: number | null;
  /** Of the turn-rate law only. */
  readonly rotateSpeedRadps: number | null;
}

/** The same, with the craft's own value in place of each null. */
export type HomingValues = { readonly [Key in keyof HomingParameters]: NonNullable<HomingParameters[Key]> };

export const derivedParameters = (law: HomingLaw): HomingParameters => ({
  law,
  speedMps: null,
  steerForceMps2: null,
  rotateSpeedRadps: null,
});
