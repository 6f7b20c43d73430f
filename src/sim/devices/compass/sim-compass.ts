import type { LatLon } from '../../../control/math/geo.js';
import type { CompassConfig } from '../../../hardware/config.js';
import type { I2cDevice } from '../../board/wiring.js';
import { SimBno055 } from '../bno055.js';
import type { SimSensor } from '../faults.js';
import { SimMpu6050 } from '../mpu6050.js';
import type { SimSensorParts } from '../parts.js';
import { SimAk8963 } from './ak8963.js';
import { SimBmm150 } from './bmm150.js';
import { SimHmc5883l } from './hmc5883l.js';
import { SimIst8310 } from './ist8310.js';
import { Magnetometer } from './magnetometer.js';
import { SimQmc5883l } from './qmc5883l.js';
import { SimQmc5883p } from './qmc5883p.js';

const CHIPS = [
  { types: ['qmc5883l', 'auto'], Chip: SimQmc5883l, address: 0x0d },
  { types: ['qmc5883p'], Chip: SimQmc5883p, address: 0x2c },
  { types: ['hmc5883l'], Chip: SimHmc5883l, address: 0x1e },
  { types: ['ist8310'], Chip: SimIst8310, address: 0x0e },
  { types: ['ak8963'], Chip: SimAk8963, address: 0x0c },
];

/** Adds the rig's compass to the bus, or to the IMU on it. Null for a type with no simulated chip. */
export function fitCompass(
  parts: SimSensorParts,
  config: CompassConfig,
  place: LatLon,
  bus: I2cDevice[],
): SimSensor | null {
  const { type, connection, insideImu } = config;
  if (connection.kind !== 'i2c') return null;
  const magnetometer = new Magnetometer(parts, config, place);
  if (type === 'bno055') {
    const imu = insideImu ? bus.find((device) => device instanceof SimBno055) : undefined;
    const chip = imu ?? new SimBno055(parts, config, connection.address ?? 0x28);
    chip.magnetometer = new SimBmm150(parts.clock, magnetometer);
    if (imu) return chip.magnetometer;
    bus.push(chip);
    return chip;
  }
  const known = CHIPS.find(({ types }) => types.includes(type));
  if (!known) return null;
  const chip = new known.Chip(parts.clock, connection.address ?? known.address, magnetometer);
  const mpu = bus.find((device) => device instanceof SimMpu6050);
  if (mpu && chip instanceof SimAk8963) chip.isReachable = () => mpu.bypassed;
  bus.push(chip);
  return chip;
}
