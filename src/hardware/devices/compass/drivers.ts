import { hex } from '../bytes.js';
import type { CompassDriver } from '../driver.js';
import type { Steps } from '../steps.js';
import { ak8963 } from './ak8963.js';
import { bno055Compass } from './bno055.js';
import { type CompassChip, type Device, runChip } from './chip.js';
import { hmc5883l } from './hmc5883l.js';
import { ist8310 } from './ist8310.js';
import { qmc5883l } from './qmc5883l.js';
import { qmc5883p } from './qmc5883p.js';

// Longer than a chip takes to be found frozen, so that the user is told which it is.
const SILENCE_S = 1.5;

function driverFor(name: string, chips: readonly CompassChip[], hint?: string): CompassDriver {
  const addresses = [...new Set(chips.flatMap((chip) => chip.addresses))];
  function* run(device: Device): Steps {
    const usual = chips.filter((chip) => chip.addresses.includes(device.address));
    for (const chip of usual.length > 0 ? usual : chips) {
      if (yield* chip.isThere(device)) yield* runChip(device, chip);
    }
    const names = chips.map((chip) => chip.name).join(' or ');
    throw new Error(
      `The chip at ${hex(device.address)} is not the expected ${names}: check compass.type in the rig file.`,
    );
  }
  return { name, hint, silenceS: SILENCE_S, i2c: { addresses, run } };
}

const only = (chip: CompassChip): CompassDriver => driverFor(chip.name, [chip], chip.hint);

export const COMPASS_DRIVERS = {
  // Never one inside the IMU: it would step in for a puck that came unplugged, with the puck's calibration.
  auto: driverFor('compass', [qmc5883l, qmc5883p, hmc5883l, ist8310]),
  qmc5883l: only(qmc5883l),
  qmc5883p: only(qmc5883p),
  hmc5883l: only(hmc5883l),
  ist8310: only(ist8310),
  ak8963: only(ak8963),
  bno055: only(bno055Compass),
};
