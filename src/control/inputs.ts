import type { ControlConfig, HomingParameters, PathShape } from './config.js';
import type { BehaviourAction } from './guidance/behaviour-setpoints.js';
import type { DrivingMode } from './modes/index.js';
import type { MissionEnd, Place, Waypoint } from './paths/route.js';
import type { Readings } from './sensing/sense.js';

// Everything that can change a result is here, and all of it survives JSON: logs store these very objects.

export { DRIVING_MODES, type DrivingMode, type ModeName } from './modes/index.js';
export type { MissionEnd, Place, Waypoint } from './paths/route.js';
export type { Controls, OperatorInput } from './sensing/controls.js';
export type {
  BoardInput,
  CameraFrame,
  CompassSample,
  ImuSample,
  PositionFix,
  SensorInput,
  Sighting,
} from './sensing/samples.js';

export type Action =
  | { readonly kind: 'arm' }
  | { readonly kind: 'stop'; readonly reason?: string }
  | { readonly kind: 'mode'; readonly mode: DrivingMode }
  /** Refills fuel and health; only while disarmed. */
  | { readonly kind: 'reset' }
  /** Moves home, and a fence that is centred on it, to where the craft is. */
  | { readonly kind: 'set-home' }
  | { readonly kind: 'path'; readonly shape: PathShape }
  /** Sets the route that the mode `mission` drives. */
  | { readonly kind: 'mission'; readonly waypoints: readonly Waypoint[]; readonly end?: MissionEnd }
  /** Enters `guided`, drives there, and then holds. */
  | ({ readonly kind: 'goto' } & Place)
  /** Enters `guided`, and keeps this speed and rate of turn for half a second. */
  | { readonly kind: 'steer'; readonly speedMps: number; readonly yawRateRadps: number }
  | { readonly kind: 'gains'; readonly gains: ControlConfig['gains'] };

/** What an operator may ask, and what only the rig's own files may: no operator can move a polygon fence. */
export type RigAction =
  | Action
  | BehaviourAction
  | { readonly kind: 'fence'; readonly corners: readonly Place[] }
  /** The simulator's sliders. A real craft takes these from its rig file alone. */
  | { readonly kind: 'homing'; readonly parameters: HomingParameters };

export interface Inputs extends Readings {
  readonly actions: readonly RigAction[];
}
