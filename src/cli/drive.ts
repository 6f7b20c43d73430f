// What `twinhelm run` does. It is a bundle of its own, so that a Pi loads few files on the way to the board.
import { setFlagsFromString } from 'node:v8';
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
  // V8 would grow its nursery to 32 MB, which a Pi Zero can ill spare and a tick's garbage does not need.
  // This comes after the imports, because a changed flag makes V8 compile Node's own modules afresh.
  setFlagsFromString('--semi-space-growth-factor=1');
  // V8 would also compact its heap about 100 s into a run. On a slow computer that pause outlasts the board's deadline.
  setFlagsFromString('--no-compact');
  const { rig, drivers } = await loadRigAndDrivers(flags.rig, flags.drivers);
  const { craft, say, ended } = await openRun(rig, drivers, flags);
  const warning = standoffWarning(craft.rig.control);
  if (warning) say(`warning: ${warning}`);
  printChanges(craft, say);
  if (flags.json) printJsonStatus(craft, linePrinter(process.stdout));
  await ended;
}
