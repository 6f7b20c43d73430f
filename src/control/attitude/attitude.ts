import { GRAVITY_MPS2 } from '../math/scalar.js';
import {
  compose, dot3, earthX, earthY, length3, NO_ROTATION, subtract3, turnedBy, ZERO3, type Quaternion,
} from '../math/space.js';
import type { Vec3 } from '../math/vector.js';

export interface AttitudeSample {
  readonly gyroRadps: Vec3;
  readonly accelMps2: Vec3;
}

export interface AttitudeState {
  readonly orientation: Quaternion;
  readonly levellingRadps: Vec3;
  readonly biasRadps: Vec3;
  readonly settledS: number;
  readonly restS: number;
}

export interface AttitudeHints {
  /** True while something may be turning the sensor on purpose. */
  readonly motors?: 'running' | 'disarmed';
}

export const initialAttitude = (): AttitudeState => ({
  orientation: NO_ROTATION, levellingRadps: ZERO3, biasRadps: ZERO3, settledS: 0, restS: 0,
});

export function stepAttitude(state: AttitudeState, sample: AttitudeSample, dtS: number, hints?: AttitudeHints): AttitudeState {
  const { gyroRadps, accelMps2 } = sample;
  const turned = compose(state.orientation, turnedBy(subtract3(gyroRadps, state.biasRadps), dtS));
  const settledS = state.settledS + dtS;
  const gain = Math.max(0.3, 1 / (settledS + 0.01)) / GRAVITY_MPS2;
  const levellingRadps = { x: gain * dot3(earthY(turned), accelMps2), y: -gain * dot3(earthX(turned), accelMps2), z: 0 };
  const rests = hints?.motors !== 'running' && state.restS < 1.5 && length3(gyroRadps) < 0.6 && dtS > 0;
  const restS = state.restS + (rests ? dtS : 0);
  const share = rests ? dtS / restS : 0;
  const b = state.biasRadps;
  return {
    orientation: compose(turnedBy(levellingRadps, dtS), turned),
    levellingRadps,
    biasRadps: { x: b.x + share * (gyroRadps.x - b.x), y: b.y + share * (gyroRadps.y - b.y), z: b.z + share * (gyroRadps.z - b.z) },
    settledS,
    restS,
  };
}

export const attitudeQuaternion = (state: AttitudeState): Quaternion => state.orientation;
export const attitudeBias = (state: AttitudeState): Vec3 => state.biasRadps;
export const relevel = (state: AttitudeState): AttitudeState => ({ ...state, settledS: 0 });
