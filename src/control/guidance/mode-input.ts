import type { ControlConfig, GainScales, HomingParameters, PathShape } from '../config.js';
import type { StateEstimate } from '../estimation/estimator.js';
import type { Motion } from '../estimation/motion.js';
import type { Marker } from '../estimation/marker.js';
import type { Vec2 } from '../math/vector.js';
import type { DerivedGains } from '../model/derived-gains.js';
import type { Pair } from '../model/thrust-curve.js';
import type { Route, RouteProgress } from '../paths/route.js';
import type { Controls } from '../sensing/controls.js';
import type { CameraFrame } from '../sensing/samples.js';
import type { BehaviourOrder } from './behaviour-setpoints.js';

/** What the rig file or the operator has laid out to be driven. It outlasts any mode. */
export interface Plans {
  readonly path: PathShape | null;
  readonly route: Route | null;
  readonly progress: RouteProgress;
}

/** What `guided` is told to do. */
export type Order =
  | { readonly kind: 'goto'; readonly placeM: Vec2 }
  | { readonly kind: 'steer'; readonly speedMps: number; readonly yawRateRadps: number }
  | BehaviourOrder;

/** All that a mode, and the guidance and actuation after it, may go by in one tick. */
export interface ModeInput extends StateEstimate, Plans {
  readonly config: ControlConfig;
  readonly derived: DerivedGains;
  readonly gains: GainScales;
  readonly homing: HomingParameters;
  readonly timeS: number;
  readonly dtS: number;
  /** True on a mode's first tick, also when the same mode is chosen again. */
  readonly entered: boolean;
  /** False while disarmed, and while a fault holds the thrusters at stop without ending the mode. */
  readonly mayThrust: boolean;
  /** The operator is gone, and a mode that repeats should end at its next natural break. */
  readonly finishing: boolean;
  readonly controls: Controls;
  /** Null without a working IMU. */
  readonly motion: Motion | null;
  /** True on the tick that an impact is measured. */
  readonly struck: boolean;
  readonly frames: readonly CameraFrame[];
  /** On the tick that it is given only. */
  readonly order: Order | null;
  /** The throttles that went to the board on the last tick; null while the link is down. */
  readonly sent: Pair | null;
  /** The direction that the turret is aimed in. */
  readonly aimRad: number;
  /** The last mode's marker, on a mode's first tick only. */
  readonly previous: Marker | null;
}
