import { bno055 } from './bno055.js';
import { COMPASS_DRIVERS } from './compass/drivers.js';
import type { Drivers } from './driver.js';
import { huskyLens } from './huskylens.js';
import { jsonPose, jsonTracker } from './json-lines.js';
import { mpu6050 } from './mpu6050.js';
import { nmeaGps } from './nmea.js';
import { pixy2 } from './pixy2.js';

export const BUILT_IN_DRIVERS: Required<Drivers> = {
  imu: { mpu6050, bno055 },
  tracker: { pixy2, huskylens: huskyLens, 'json-lines': jsonTracker },
  position: { nmea: nmeaGps, 'json-lines': jsonPose },
  compass: COMPASS_DRIVERS,
};
