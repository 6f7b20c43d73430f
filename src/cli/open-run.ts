import type { ChosenFiles } from '../config/rig-files.js';
import type { Drivers } from '../hardware/devices/driver.js';
import { type Run, startRun } from '../run/run.js';
import { cockpitOptions, type CockpitSettings, logOptions, type LogSettings } from '../run/settings.js';
import { onEndSignal } from '../runtime/process-guard.js';
import type { DevicePaths } from '../runtime/real-craft.js';
import type { Rig, Tick } from '../runtime/types.js';
import { linePrinter } from './lines.js';

export interface RunFlags extends CockpitSettings, LogSettings, DevicePaths, ChosenFiles {
  readonly allowStockFirmata?: boolean;
  readonly behaviour?: string;
  readonly drivers?: string;
}

/** A run as a command wants it: it prints to the terminal, and a signal or a refused board ends it. */
export async function openRun(
  rig: Rig,
  drivers: Drivers,
  flags: RunFlags,
  onTick?: (tick: Tick) => void,
): Promise<Run> {
  const { port, joystick, path, mission, allowStockFirmata } = flags;
  const run = await startRun({
    rig,
    drivers,
    port,
    joystick,
    path,
    mission,
    allowStockFirmata,
    behaviour: flags.behaviour,
    cockpit: cockpitOptions(flags),
    log: logOptions(flags),
    endIfRefused: true,
    say: linePrinter(process.stderr),
    onTick,
  });
  const releaseSignals = onEndSignal(() => void run.craft.close());
  return { ...run, ended: run.ended.finally(releaseSignals) };
}
