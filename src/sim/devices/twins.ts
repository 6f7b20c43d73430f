// The rig's sensors, byte for byte. They share no code with the drivers, so that one mistake cannot hide another.
import type { LatLon } from '../../control/math/geo.js';
import { toRad } from '../../control/math/scalar.js';
import type { Connection, HardwareConfig } from '../../hardware/config.js';
import type { I2cDevice } from '../board/wiring.js';
import type { SimClock } from '../clock.js';
import type { Random } from '../random.js';
import { Bno055Twin } from './bno055.js';
import type { SensorFault, SensorName, Twin } from './faults.js';
import { type SensorFlaws, usualFlaws } from './flaws.js';
import { gpsTwin } from './gps.js';
import { HuskyLensTwin } from './huskylens.js';
import { jsonTrackerTwin, overheadTwin } from './json-lines.js';
import { Mpu6050Twin } from './mpu6050.js';
import type { TwinParts } from './parts.js';
import { Pixy2Twin } from './pixy2.js';
import { type Responder, onI2c, onSerial } from './responder.js';
import { SerialCable, type SerialTwin } from './serial-cable.js';
import type { SensorTruth } from './truth.js';

// The Round Pond in Kensington Gardens, where people sail model boats.
const DEFAULT_ORIGIN: LatLon = { latRad: toRad(51.506), lonRad: toRad(-0.1833) };

export interface TwinsOptions {
  readonly clock: SimClock;
  readonly random: Random;
  /** The sensors as they really are fitted, which need not be as the controller believes. */
  readonly hardware: Pick<HardwareConfig, 'imu' | 'tracker' | 'position'>;
  readonly truth: SensorTruth;
  readonly flaws?: Partial<SensorFlaws>;
  /** Where on Earth the world's origin lies, for a GPS. */
  readonly origin?: LatLon | null;
}

export interface Twins {
  readonly i2c: readonly I2cDevice[];
  /** By the path that the rig gives. */
  readonly serial: ReadonlyMap<string, SerialTwin>;
  /** Takes the place of any earlier fault of that sensor. A sensor that the rig lacks cannot fail. */
  fail(sensor: SensorName, fault: SensorFault): void;
  restore(sensor: SensorName): void;
  close(): void;
}

/** A type with no twin, such as a user's own, is simply not there. */
export function createTwins(options: TwinsOptions): Twins {
  const { clock, random, hardware, truth } = options;
  const flaws = { ...usualFlaws(hardware, random.fork('flaws')), ...options.flaws };
  const i2c: I2cDevice[] = [];
  const serial = new Map<string, SerialTwin>();
  const twins: Record<SensorName, Twin[]> = { imu: [], camera: [], position: [] };
  const partsOf = (sensor: SensorName): TwinParts => ({ clock, truth, flaws, random: random.fork(sensor) });

  function fitChip(sensor: SensorName, chip: I2cDevice & Twin): void {
    i2c.push(chip);
    twins[sensor].push(chip);
  }

  function fitSerial(
    sensor: SensorName,
    connection: Connection,
    usualBaud: number,
    make: (cable: SerialCable) => Twin,
  ): void {
    if (connection.kind !== 'serial') return;
    const cable = new SerialCable(clock, random.fork(`${sensor} cable`), connection.baud ?? usualBaud);
    serial.set(connection.path, cable);
    twins[sensor].push(cable, make(cable));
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
  if (imu?.connection.kind === 'i2c') {
    const { address } = imu.connection;
    if (imu.type === 'bno055') fitChip('imu', new Bno055Twin(partsOf('imu'), imu, address ?? 0x28));
    else if (imu.type === 'mpu6050') fitChip('imu', new Mpu6050Twin(partsOf('imu'), imu, address ?? 0x68));
  }
  if (tracker) {
    const { type, connection } = tracker;
    const parts = partsOf('camera');
    if (type === 'pixy2') fitCamera(new Pixy2Twin(parts, tracker), connection, 0x54, 19200);
    if (type === 'huskylens') fitCamera(new HuskyLensTwin(parts, tracker), connection, 0x32, 9600);
    if (type === 'json-lines')
      fitSerial('camera', connection, 115200, (cable) => jsonTrackerTwin(parts, tracker, cable));
  }
  if (position) {
    const { type, connection } = position;
    const parts = partsOf('position');
    const origin = options.origin ?? DEFAULT_ORIGIN;
    if (type === 'nmea')
      fitSerial('position', connection, 9600, (cable) => gpsTwin(parts, position, origin, cable));
    if (type === 'json-lines')
      fitSerial('position', connection, 115200, (cable) => overheadTwin(parts, position, cable));
  }

  const setFault = (sensor: SensorName, fault: SensorFault | null): void => {
    for (const twin of twins[sensor]) twin.setFault(fault);
  };
  return {
    i2c,
    serial,
    fail: setFault,
    restore: (sensor) => setFault(sensor, null),
    close() {
      for (const twin of Object.values(twins).flat()) twin.close?.();
    },
  };
}
