// The public `twinhelm`. Whatever is exported here is kept in every later release.
export { UserError } from './errors.js';
export {
  type Board,
  Button,
  type ButtonEvent,
  type ButtonOptions,
  type ComponentOptions,
  Led,
  type PinName,
  Sensor,
  type SensorOptions,
} from './hardware/spare/components.js';
export { runRig, type RunOptions } from './run/run-rig.js';
export type {
  Action,
  CameraFrame,
  Controls,
  DrivingMode,
  ImuSample,
  MissionEnd,
  ModeName,
  Place,
  PositionFix,
  Sighting,
  Waypoint,
} from './control/inputs.js';
export type { GainScales, PathShape, Term } from './control/config.js';
export type { FaultCode } from './control/faults/fault.js';
export type { LatLon } from './control/math/geo.js';
export type { Vec2, Vec3 } from './control/math/vector.js';
export type {
  Behaviour,
  BehaviourEstimate,
  BehaviourSetpoints,
  MarkerEstimate,
  SteerSetpoints,
  VelocitySetpoints,
} from './control/behaviour.js';
export type { ControlEvent, MapPlace, ModeChangeCode } from './control/outputs.js';
export type {
  CompassConfig,
  ImuConfig,
  PositionSourceConfig,
  TrackerConfig,
  Wired,
} from './hardware/config.js';
export type {
  CompassDriver,
  CompassReading,
  DeviceContext,
  Driver,
  Drivers,
  I2cContext,
  I2cExchange,
  ImuDriver,
  PositionDriver,
  SerialContext,
  TimedBytes,
  TrackerDriver,
} from './hardware/devices/driver.js';
export type { Steps } from './hardware/devices/steps.js';
export type { Operator } from './hardware/operator.js';
export { ScriptInterrupted, type Limit, type Pilot, type Script } from './runtime/script/pilot.js';
export type { Craft, OperatorOptions, Telemetry } from './runtime/types.js';
