import { BehaviorSubject, type Observable } from 'rxjs';
import type { Inputs } from '../../control/inputs.js';
import { UserError } from '../../errors.js';
import type { CameraView } from '../camera.js';
import type { HardwareConfig } from '../config.js';
import type { Host } from '../host.js';
import type { I2cBus } from '../i2c.js';
import { LOOP_HZ, type LoopRate } from '../loop-rate.js';
import { BUILT_IN_DRIVERS } from './built-in.js';
import { CameraSensor, ON_TURRET, OVERHEAD } from './camera-sensor.js';
import { EarthField } from './compass/earth-field.js';
import type { Drivers } from './driver.js';
import { cameraRules, compassRules, imuRules, positionRules } from './samples.js';
import { NO_SAMPLES, Sensor, type SensorDescription } from './sensor.js';

export type { Drivers, SensorDescription };

export interface SensorsOptions {
  readonly host: Host;
  /** A fresh bus at each connection to the board, and null while there is none. */
  readonly bus$: Observable<I2cBus | null>;
  readonly loopRate?: LoopRate;
  /** Added to the built-in drivers, or put in their place. */
  readonly drivers?: Drivers;
  /** Called as soon as a sample can be drained. It paces the control loop. */
  readonly onImuSample?: () => void;
}

export type SensorInputs = Pick<Inputs, 'imu' | 'camera' | 'position' | 'compass'>;

export interface Sensors {
  /** The built-in camera on the turret, or else the overhead one; null with neither. */
  readonly view: CameraView | null;
  /** What has arrived since the last call. A sensor that the rig lacks has no samples and no problem; a compass is left out. */
  drain(): SensorInputs;
  /** The rate at which the IMU paces the loop. A slow bus may hold it below the rate that is asked for. */
  loopHz(): number;
  /** Null for a sensor that the rig lacks. */
  describe(): Record<keyof SensorInputs, SensorDescription | null>;
  close(): void;
}

function choose<Driver>(table: string, type: string, drivers: Readonly<Record<string, Driver>>): Driver {
  const driver = Object.entries(drivers).find(([name]) => name.toLowerCase() === type.toLowerCase())?.[1];
  if (driver) return driver;
  throw new UserError(
    `${table}.type is "${type}", for which there is no driver. ` +
      `Use one of ${Object.keys(drivers).join(', ')}, or pass your own in the "drivers" option.`,
  );
}

/** Starts the rig's sensors. Each is found, set up and, after any fault, set up again by itself. */
export function startSensors(
  config: Pick<HardwareConfig, 'imu' | 'tracker' | 'position' | 'compass'>,
  { host, bus$, drivers = {}, onImuSample, loopRate }: SensorsOptions,
): Sensors {
  const shared = { host, bus$, loopRate: loopRate ?? new BehaviorSubject(LOOP_HZ.usual) };
  const imu =
    config.imu &&
    new Sensor({
      config: config.imu,
      driver: choose('imu', config.imu.type, { ...BUILT_IN_DRIVERS.imu, ...drivers.imu }),
      rules: imuRules(config.imu),
      ...shared,
      onSample: onImuSample,
    });
  const { tracker, position: source } = config;
  const camera =
    tracker &&
    (tracker.connection.kind === 'camera'
      ? new CameraSensor(tracker.connection.camera, ON_TURRET, cameraRules(tracker), host)
      : new Sensor({
          config: { ...tracker, connection: tracker.connection },
          driver: choose('tracker', tracker.type, { ...BUILT_IN_DRIVERS.tracker, ...drivers.tracker }),
          rules: cameraRules(tracker),
          ...shared,
        }));
  const earth = config.compass && new EarthField(config.compass.declinationRad);
  const position =
    source &&
    (source.connection.kind === 'camera'
      ? new CameraSensor(source.connection.camera, OVERHEAD, positionRules(source), host)
      : new Sensor({
          config: { ...source, connection: source.connection },
          driver: choose('position', source.type, { ...BUILT_IN_DRIVERS.position, ...drivers.position }),
          rules: positionRules(source),
          ...shared,
          onAccepted: (fix) => earth?.locate(fix),
        }));
  const compass =
    config.compass &&
    new Sensor({
      config: config.compass,
      driver: choose('compass', config.compass.type, { ...BUILT_IN_DRIVERS.compass, ...drivers.compass }),
      rules: compassRules(config.compass),
      ...shared,
    });

  // Nothing is opened until all are known to be possible.
  const all = [imu, camera, position, compass];
  for (const sensor of all) sensor?.start();

  return {
    view: [camera, position].find((sensor) => sensor instanceof CameraSensor)?.view ?? null,
    drain: () => ({
      imu: imu?.drain() ?? NO_SAMPLES,
      camera: camera?.drain() ?? NO_SAMPLES,
      position: position?.drain() ?? NO_SAMPLES,
      ...(compass && earth && { compass: earth.attachTo(compass.drain()) }),
    }),
    loopHz: () => Math.round(Math.min(shared.loopRate.value, imu?.pollHz ?? Infinity)),
    describe: () => ({
      imu: imu?.describe() ?? null,
      camera: camera?.describe() ?? null,
      position: position?.describe() ?? null,
      compass: compass?.describe() ?? null,
    }),
    close() {
      for (const sensor of all) sensor?.close();
    },
  };
}
