// How much the board's I2C bus can carry. The serial link needs no such sum: at 400 Hz it is under half full.
import type { HardwareConfig } from './config.js';
import { COMPASS_DRIVERS } from './devices/compass/drivers.js';
import { LOOP_HZ } from './loop-rate.js';

export const DEVICE_NAMES = ['imu', 'tracker', 'position', 'compass'] as const;

/** The type of each device that is on the bus. */
export type BusDevices = Partial<Record<(typeof DEVICE_NAMES)[number], string>>;

export function busDevicesOf(config: HardwareConfig): BusDevices {
  const devices: BusDevices = {};
  for (const name of DEVICE_NAMES) {
    const device = config[name];
    if (device?.connection.kind === 'i2c') devices[name] = device.type;
  }
  return devices;
}

// The built-in devices that run at 400 kHz unless the rig asks for less.
const FAST_TYPES = ['mpu6050', 'bno055', 'pixy2', ...Object.keys(COMPASS_DRIVERS)];

export const usualI2cKhz = (devices: BusDevices): number =>
  Object.values(devices).every((type) => FAST_TYPES.includes(type)) ? 400 : 100;

// Each exchange's bytes include three of addressing. A user's own device is taken to be like the usual one.
const IMU_BYTES = { usual: 18, bno055: 22 };
const BYTES_PER_S = { pixy2: 29 / 0.015, otherTracker: 66 / 0.03, compass: 13 / 0.04 };
// The board's own allowance for passing a byte on, in boards/src/jobs.c.
const REPLY_S_PER_BYTE = 23e-6;
// The rest is for a second marker in view, and for reading settings back.
const MAX_BUSY_SHARE = 0.85;

/** The highest loop rate that leaves the other devices their turns. The usual rate is always allowed. */
export function maxLoopHz(devices: BusDevices, i2cKhz = usualI2cKhz(devices)): number {
  const { imu, tracker, compass } = devices;
  const byteS = 9 / (i2cKhz * 1e3) + REPLY_S_PER_BYTE;
  const trackerBytesPerS = tracker === 'pixy2' ? BYTES_PER_S.pixy2 : BYTES_PER_S.otherTracker;
  const othersShare = byteS * ((tracker ? trackerBytesPerS : 0) + (compass ? BYTES_PER_S.compass : 0));
  const sampleS = byteS * (imu === 'bno055' ? IMU_BYTES.bno055 : IMU_BYTES.usual);
  const hz = 10 * Math.floor((MAX_BUSY_SHARE - othersShare) / sampleS / 10);
  return Math.min(Math.max(hz, LOOP_HZ.usual), LOOP_HZ.max);
}
