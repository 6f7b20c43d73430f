import type { Drivers } from './driver.js';
import { mpu6050 } from './mpu6050.js';
import { pixy2 } from './pixy2.js';

export const BUILT_IN_DRIVERS: Required<Drivers> = {
  imu: { mpu6050 },
  tracker: { pixy2 },
  position: {},
};
