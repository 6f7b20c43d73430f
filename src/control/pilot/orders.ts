import type { GainScales, PathShape } from '../config.js';
import type { CameraFrame, Controls, ModeName, PositionFix } from '../inputs.js';
import type { Vec3 } from '../math/vector.js';
import type { Command } from '../outputs.js';

// The supervisor decides whether the craft may move, and in which mode. The pilot decides how.

/** The hull's motion from the IMU, with the gyro's bias taken out. */
export interface Motion {
  readonly capturedAtS: number;
  /** Not wrapped, so that it never jumps. */
  readonly headingRad: number;
  /** Right-handed about the body's x and y: positive roll lifts the left side, positive pitch dips the bow. */
  readonly rollRad: number;
  readonly pitchRad: number;
  /** About the vertical. */
  readonly yawRateRadps: number;
  readonly bodyRateRadps: Vec3;
  /** In body axes, without gravity. */
  readonly accelMps2: Vec3;
}

export interface Orders {
  readonly timeS: number;
  readonly dtS: number;
  readonly mode: ModeName;
  /** True on a mode's first tick, also when the same mode is chosen again. */
  readonly entered: boolean;
  /** False while a fault holds the thrusters at stop without ending the mode. */
  readonly mayThrust: boolean;
  readonly controls: Controls;
  /** Null without a working IMU. */
  readonly motion: Motion | null;
  readonly frames: readonly CameraFrame[];
  readonly fixes: readonly PositionFix[];
  readonly path: PathShape | null;
  readonly gains: GainScales;
  /** True on the tick that an impact is measured. */
  readonly struck: boolean;
  /** What went to the board on the last tick; null while the link is down. */
  readonly lastCommand: Command | null;
}

/** A behaviour's own end. The supervisor chooses what follows. */
export interface Outcome {
  readonly kind: 'done' | 'go-home' | 'marker-lost' | 'failed';
  readonly reason: string;
}
