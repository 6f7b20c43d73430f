import type { Vec2, Vec3 } from '../../control/math/vector.js';

/** A marker or a decoy, from the lens: x along its axis, y left, z up. */
export interface ObjectInView {
  readonly id: number;
  /** Tells apart objects that share an id. */
  readonly key: number;
  readonly offsetM: Vec3;
  readonly sizeM: number;
}

export interface Pose {
  readonly positionM: Vec2;
  readonly velocityMps: Vec2;
  readonly headingRad: number;
}

/** The world as perfect sensors would find it at this moment. The simulated devices add every flaw. */
export interface SensorTruth {
  /** In body axes; the accelerometer reads +g on z when level and still. */
  inertial(): { readonly gyroRadps: Vec3; readonly accelMps2: Vec3 };
  /** Everything that no wall hides, whether in the field of view or not. */
  view(): readonly ObjectInView[];
  pose(): Pose;
  /** Each as a share of its top speed. A sensor on a bench has no motors beside it. */
  motorSpeeds?(): readonly number[];
  /** A field that is given east, north and up, in body axes; and the motors' current, as a share of the most. */
  magnetic(fieldUt: Vec3): { readonly fieldUt: Vec3; readonly currentShare: number };
}
