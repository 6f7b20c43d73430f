import { startCompanion } from '../cockpit/companion.js';
import { type CockpitFlags, cockpitOptions, type LogFlags, logOptions } from '../cockpit/flags.js';
import { pathActions } from '../config/rig-path.js';
import { UserError } from '../errors.js';
import { isLasting } from '../hardware/link/link.js';
import { onEndSignal } from '../runtime/process-guard.js';
import { type DevicePaths, startRealCraft } from '../runtime/real-craft.js';
import type { Craft, Rig, Tick } from '../runtime/types.js';
import { linePrinter } from './lines.js';

export interface RunFlags extends CockpitFlags, LogFlags, DevicePaths {
  readonly path?: string;
  readonly allowStockFirmata?: boolean;
}

export interface Run {
  readonly craft: Craft;
  /** Prints a message without ever holding up control. */
  readonly say: (text: string) => void;
  /** Settles once the craft has closed and its log is finished. It rejects if the board was refused. */
  readonly ended: Promise<void>;
}

/** A real craft with its cockpit and its log. A signal or `craft.close()` ends it. */
export async function openRun(rig: Rig, flags: RunFlags, onTick?: (tick: Tick) => void): Promise<Run> {
  const say = linePrinter(process.stderr);
  const actions = await pathActions(rig, flags.path);
  if (actions.length > 0 && !rig.control.position) {
    say(
      'warning: A path needs a position source, so the path mode will refuse: add [position] to the rig file.',
    );
  }

  const companion = startCompanion({ cockpit: cockpitOptions(flags), log: logOptions(flags), say });
  let refusal: UserError | undefined;
  let wasUp = false;
  const craft = startRealCraft({
    rig,
    port: flags.port,
    joystick: flags.joystick,
    allowStockFirmata: flags.allowStockFirmata,
    actions,
    onTick(tick) {
      companion.onTick(tick);
      onTick?.(tick);
    },
    onLink(state) {
      wasUp ||= state.link === 'up';
      if (wasUp || state.link === 'up' || !isLasting(state)) return;
      refusal = new UserError(state.reason, 1);
      queueMicrotask(() => void craft.close());
    },
  });
  companion.attach(craft);

  const releaseSignals = onEndSignal(() => void craft.close());
  const ended = new Promise<void>((complete) => craft.events$.subscribe({ complete })).then(async () => {
    await craft.close();
    await companion.close();
    releaseSignals();
    if (refusal) throw refusal;
  });
  // A refusal is told once, as the command's error.
  return { craft, say: (text) => (refusal ? undefined : say(text)), ended };
}
