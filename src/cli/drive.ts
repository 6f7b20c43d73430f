// What `twinhelm run` does. It is a bundle of its own, so that a Pi loads few files on the way to the board.
import './heap-settings.js';
import { standoffWarning } from '../control/model/stopping.js';
import { loadRigAndDrivers } from '../run/load-drivers.js';
import { linePrinter } from './lines.js';
import { openRun, type RunFlags } from './open-run.js';
import { printChanges, printJsonStatus } from './status-lines.js';

export interface DriveFlags extends RunFlags {
  readonly rig: string;
  readonly json?: boolean;
}

export async function drive(flags: DriveFlags): Promise<void> {
  const { rig, drivers } = await loadRigAndDrivers(flags.rig, flags.drivers);
  const { craft, say, ended } = await openRun(rig, drivers, flags);
  const warning = standoffWarning(craft.rig.control);
  if (warning) say(`warning: ${warning}`);
  printChanges(craft, say);
  if (flags.json) printJsonStatus(craft, linePrinter(process.stdout));
  await ended;
}
