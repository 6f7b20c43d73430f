// The public `twinhelm`. Whatever is exported here is kept in every later release.
import { loadRig } from './config/rig.js';
import { UserError } from './errors.js';
import type { Drivers } from './hardware/devices/driver.js';
import { startRun } from './run/run.js';
import type { Craft } from './runtime/types.js';

export { UserError } from './errors.js';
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
export type { ControlEvent } from './control/outputs.js';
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
export type { Craft, OperatorOptions, Telemetry } from './runtime/types.js';

export interface RunOptions {
  /** A preset's name, or the path of a rig file. */
  readonly rig: string;
  /** The board's serial port, in place of the rig file's. */
  readonly port?: string;
  /** A joydev node or a FIFO, in place of the first gamepad. */
  readonly joystick?: string;
  /** A waypoint file for the path mode. */
  readonly path?: string;
  /** A route file for the mission mode. */
  readonly mission?: string;
  /** Accepts StandardFirmata, which cannot stop the craft if this computer dies. */
  readonly allowStockFirmata?: boolean;
  /** Your own drivers, by the `type` that the rig file gives. */
  readonly drivers?: Drivers;
}

/**
 * Runs a rig on real hardware. The craft starts disarmed and waits for devices that are absent.
 * Its thrusters stop when this process ends, whether by a signal, an uncaught error or `process.exit`.
 */
export async function runRig(options: RunOptions): Promise<Craft> {
  if (!(options as unknown)) throw new UserError("runRig takes options, such as { rig: 'boat' }.");
  const { port, joystick, path, mission, allowStockFirmata } = options;
  const drivers = options.drivers ?? {};
  const driverTypes = Object.keys({
    ...drivers.imu,
    ...drivers.tracker,
    ...drivers.position,
    ...drivers.compass,
  });
  const rig = loadRig(options.rig, { driverTypes });
  const run = await startRun({
    rig,
    port,
    joystick,
    path,
    mission,
    allowStockFirmata,
    drivers,
    cockpit: null,
    log: null,
  });
  return run.craft;
}
