import { adviseChoice } from '../config/names.js';
import type { Drivers } from '../hardware/devices/driver.js';
import { isObject, shown } from '../runtime/user-code.js';
import type { Rule } from './options.js';

const SENSORS = Object.keys({ imu: 0, tracker: 0, position: 0, compass: 0 } satisfies Record<
  keyof Drivers,
  0
>);
const SHAPE = 'must list drivers by sensor and then by type, such as { imu: { lsm6ds3 } }';

const isDriver = (driver: unknown): boolean =>
  isObject(driver) &&
  [driver.i2c, driver.serial].some((bus) => isObject(bus) && typeof bus.run === 'function');

export const driversRule: Rule = (drivers) => {
  if (!isObject(drivers) || isDriver(drivers)) return `${SHAPE}.`;
  for (const [sensor, byType] of Object.entries(drivers)) {
    if (byType === undefined || byType === null) continue;
    if (!isObject(byType) || isDriver(byType)) return `${SHAPE}.`;
    if (!SENSORS.includes(sensor))
      return `names the sensor ${shown(sensor)}, which ${adviseChoice(sensor, SENSORS)}`;
    const [type] = Object.entries(byType).find(([, driver]) => !isDriver(driver)) ?? [];
    if (type !== undefined)
      return (
        `has ${sensor} ${shown(type)}, which is not a driver. ` +
        'A driver must have an i2c.run or serial.run function: see docs/devices.md.'
      );
  }
  return null;
};
