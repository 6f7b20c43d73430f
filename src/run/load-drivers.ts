import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { driverTypesOf } from '../config/driver-types.js';
import { type LoadedRig, loadRig } from '../config/rig.js';
import { messageOf, UserError } from '../errors.js';
import type { Drivers } from '../hardware/devices/driver.js';
import { userFileLoader } from '../runtime/user-code.js';
import { driversRule } from './drivers.js';

async function loadDrivers(path: string): Promise<Drivers> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new UserError(`There is no drivers file at ${path}. Give a .js or .ts file.`);
  const loader = await userFileLoader({ interopDefault: false });
  const { default: drivers } = await loader
    .import<{ default?: unknown }>(resolve(path))
    .catch((error: unknown) => {
      throw new UserError(`${path} could not be loaded: ${messageOf(error)}`);
    });
  const problem = driversRule(drivers);
  if (problem) throw new UserError(`The default export of ${path} ${problem}`);
  return drivers as Drivers;
}

/** The rig that a command's flags name, with the drivers of its `--drivers` file. */
export async function loadRigAndDrivers(
  rig: string,
  driversPath: string | undefined,
): Promise<{ rig: LoadedRig; drivers: Drivers }> {
  const drivers = driversPath === undefined ? {} : await loadDrivers(driversPath);
  return { rig: loadRig(rig, { driverTypes: driverTypesOf(drivers) }), drivers };
}
