import type { Drivers } from '../hardware/devices/driver.js';

/** The names that a rig file may give as a sensor's `type`, besides the built-in ones. */
export const driverTypesOf = ({ imu, tracker, position, compass }: Drivers = {}): string[] =>
  Object.keys({ ...imu, ...tracker, ...position, ...compass });
