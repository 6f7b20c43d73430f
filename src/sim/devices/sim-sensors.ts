// The rig's sensors, byte for byte. They share no code with the drivers, so that one mistake cannot hide another.
import type { LatLon } from '../../control/math/geo.js';
import { toRad } from '../../control/math/scalar.js';
import { ZERO, type Vec2 } from '../../control/math/vector.js';
import type { Connection, HardwareConfig } from '../../hardware/config.js';
import type { I2cDevice } from '../board/wiring.js';
import type { SimClock } from '../clock.js';
import type { Random } from '../random.js';
import { SimBno055 } from './bno055.js';
import { fitCompass } from './compass/sim-compass.js';
import type { SensorFault, SensorKind, SimSensor } from './faults.js';
import { type SensorFlaws, usualFlaws } from './flaws.js';
import { simGps } from './gps.js';
import { SimHuskyLens } from './huskylens.js';
import { simJsonTracker, simOverheadCamera } from './json-lines.js';
import type { LieName } from './lies.js';
import { SimMpu6050 } from './mpu6050.js';
import type { SimSensorParts } from './parts.js';
import { SimPixy2 } from './pixy2.js';
import { type Responder, onI2c, onSerial } from './responder.js';
import { SerialCable, type SimSerialDevice } from './serial-cable.js';
import type { SensorTruth } from './truth.js';
import { FACTORY_BAUD } from './ublox.js';

// The Round Pond in Kensington Gardens, where people sail model boats.
export const DEFAULT_ORIGIN: LatLon = { latRad: toRad(51.506), lonRad: toRad(-0.1833) };

// A tag is measured by its corners, which neither the light nor a reflection moves.
const SHARP_EDGES = { lightSlowShare: 0, lightFastShare: 0, reflectionShare: 0 };

export interface SimSensorsOptions {
  readonly clock: SimClock;
  readonly random: Random;
  /** The sensors as they really are fitted, which need not be as the controller believes. */
  readonly hardware: Pick<HardwareConfig, 'imu' | 'tracker' | 'position' | 'compass'>;
  readonly truth: SensorTruth;
  readonly flaws?: Partial<SensorFlaws>;
  /** Where on Earth the world's origin lies, for a GPS and a compass. */
  readonly origin?: LatLon | null;
}

export interface SimSensors {
  /** Where on Earth the world's origin lies. */
  readonly origin: LatLon;
  readonly i2c: readonly I2cDevice[];
  /** By the path that the rig gives. */
  readonly serial: ReadonlyMap<string, SimSerialDevice>;
  /** Adds a sensor that is on no bus or cable, so that faults and lies reach it. */
  fit<Sensor extends SimSensor>(kind: SensorKind, make: (parts: SimSensorParts) => Sensor): Sensor;
  /** Takes the place of any earlier fault of that sensor. A sensor that the rig lacks cannot fail. */
  fail(sensor: SensorKind, fault: SensorFault): void;
  restore(sensor: SensorKind): void;
  /** Starts a lie, or ends it with null. It acts together with other lies, and with a fault. */
  lie(name: LieName, amount: number | null): void;
  /** How far a GPS has wandered from the truth, lies aside. No controller can do better. Zero with no GPS. */
  gpsErrorM(): Vec2;
  close(): void;
}

/** A type with no simulated sensor, such as a user's own, is simply not there. */
export function createSimSensors(options: SimSensorsOptions): SimSensors {
  const { clock, random, hardware, truth } = options;
  const flaws = { ...usualFlaws(hardware, random.fork('flaws')), ...options.flaws };
  const i2c: I2cDevice[] = [];
  const serial = new Map<string, SimSerialDevice>();
  const simSensors: Record<SensorKind, SimSensor[]> = { imu: [], camera: [], position: [], compass: [] };
  const lies = new Map<LieName, number>();
  const partsOf = (sensor: SensorKind): SimSensorParts => ({
    clock,
    truth,
    flaws,
    lies,
    random: random.fork(sensor),
  });

  function fitChip(sensor: SensorKind, chip: I2cDevice & SimSensor): void {
    i2c.push(chip);
    simSensors[sensor].push(chip);
  }

  function fitSerial(
    sensor: SensorKind,
    connection: Connection,
    usualBaud: number,
    make: (cable: SerialCable) => SimSensor,
  ): void {
    if (connection.kind !== 'serial') return;
    const cable = new SerialCable(clock, random.fork(`${sensor} cable`), connection.baud ?? usualBaud);
    serial.set(connection.path, cable);
    simSensors[sensor].push(cable, make(cable));
  }

  function fitCamera(
    camera: Responder,
    connection: Connection,
    usualAddress: number,
    usualBaud: number,
  ): void {
    if (connection.kind === 'i2c')
      fitChip('camera', onI2c(clock, camera, connection.address ?? usualAddress));
    else fitSerial('camera', connection, usualBaud, (cable) => onSerial(clock, camera, cable));
  }

  const { imu, tracker, position } = hardware;
  let gps: { errorM(): Vec2 } | undefined;
  if (imu?.connection.kind === 'i2c') {
    const { address } = imu.connection;
    if (imu.type === 'bno055') fitChip('imu', new SimBno055(partsOf('imu'), imu, address ?? 0x28));
    else if (imu.type === 'mpu6050') fitChip('imu', new SimMpu6050(partsOf('imu'), imu, address ?? 0x68));
  }
  if (tracker && tracker.connection.kind !== 'camera') {
    const { type, connection } = tracker;
    const readsTags = type === 'huskylens' && tracker.algorithm === 'tag';
    const parts = { ...partsOf('camera'), flaws: readsTags ? { ...flaws, ...SHARP_EDGES } : flaws };
    if (type === 'pixy2') fitCamera(new SimPixy2(parts, tracker), connection, 0x54, 19200);
    if (type === 'huskylens') fitCamera(new SimHuskyLens(parts, tracker), connection, 0x32, 9600);
    if (type === 'json-lines')
      fitSerial('camera', connection, 115200, (cable) => simJsonTracker(parts, tracker, cable));
  }
  if (position && position.connection.kind !== 'camera') {
    const { type, connection } = position;
    const parts = partsOf('position');
    const origin = options.origin ?? DEFAULT_ORIGIN;
    const baud = flaws.gpsBaud ?? (flaws.gpsUblox && FACTORY_BAUD[flaws.gpsUblox]);
    const wired = baud && connection.kind === 'serial' ? { ...connection, baud } : connection;
    if (type === 'nmea')
      fitSerial('position', wired, 9600, (cable) => (gps = simGps(parts, position, origin, cable)));
    if (type === 'json-lines')
      fitSerial('position', connection, 115200, (cable) => simOverheadCamera(parts, position, cable));
  }
  const compass =
    hardware.compass &&
    fitCompass(partsOf('compass'), hardware.compass, options.origin ?? DEFAULT_ORIGIN, i2c);
  if (compass) simSensors.compass.push(compass);

  const setFault = (sensor: SensorKind, fault: SensorFault | null): void => {
    for (const simSensor of simSensors[sensor]) simSensor.setFault(fault);
  };
  return {
    origin: options.origin ?? DEFAULT_ORIGIN,
    i2c,
    serial,
    fit(kind, make) {
      const sensor = make(partsOf(kind));
      simSensors[kind].push(sensor);
      return sensor;
    },
    fail: setFault,
    restore: (sensor) => setFault(sensor, null),
    lie(name, amount) {
      if (amount === null) lies.delete(name);
      else lies.set(name, amount);
    },
    gpsErrorM: () => gps?.errorM() ?? ZERO,
    close() {
      for (const simSensor of Object.values(simSensors).flat()) simSensor.close?.();
    },
  };
}
