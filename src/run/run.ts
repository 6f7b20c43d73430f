import type { CockpitOptions } from '../cockpit/options.js';
import { loadFileActions } from '../config/load-files.js';
import { type ChosenFiles, filesOf } from '../config/rig-files.js';
import { UserError } from '../errors.js';
import type { Drivers } from '../hardware/devices/driver.js';
import { isLasting } from '../hardware/link/link.js';
import type { LogPlace } from '../recording/place.js';
import { BehaviourRunner } from '../runtime/behaviour/runner.js';
import { type DevicePaths, startRealCraft } from '../runtime/real-craft.js';
import type { CraftRuntime, Rig, Tick } from '../runtime/types.js';
import { startSidecar } from '../sidecar/sidecar.js';

export interface RunSetup extends DevicePaths, ChosenFiles {
  readonly rig: Rig;
  readonly allowStockFirmata?: boolean;
  readonly drivers?: Drivers;
  /** The file of a behaviour that drives in place of `follow`. */
  readonly behaviour?: string;
  /** Null serves no page. */
  readonly cockpit: CockpitOptions | null;
  /** Null keeps no log. */
  readonly log: LogPlace | null;
  /** Ends the run if the board is refused before it was ever up. Otherwise the craft waits for another board. */
  readonly endIfRefused?: boolean;
  /** Starts the craft only once the cockpit is being served, so that a program can use both at once. */
  readonly waitsForCockpit?: boolean;
  /** Shows a message to the user. It must return at once. */
  readonly say?: (text: string) => void;
  readonly onTick?: (tick: Tick) => void;
}

export interface Run {
  readonly craft: CraftRuntime;
  /** The setup's `say`, silent after a refusal so that the refusal is reported once, by `ended`. */
  readonly say: (text: string) => void;
  /** Settles once the craft has closed and its log is finished. It rejects if a refusal ended the run. */
  readonly ended: Promise<void>;
}

/** Assembles a real craft with its cockpit and its log, for a command or a program. `craft.close()` ends it. */
export async function startRun(setup: RunSetup): Promise<Run> {
  const { rig, cockpit, log, say = () => undefined, onTick } = setup;
  const files = filesOf(rig, setup);
  const actions = await loadFileActions(files, say);
  if (files.path !== null && !rig.control.position) {
    say(
      'warning: A path needs a position source, so the path mode will refuse to start: ' +
        'add [position] to the rig file.',
    );
  }

  const behaviour =
    setup.behaviour === undefined
      ? undefined
      : new BehaviourRunner(setup.behaviour, { lockstep: false, say: setup.say });
  const sidecar = startSidecar({ cockpit, log, say });
  if (setup.waitsForCockpit) await sidecar.cockpitUrl();
  let refusal: UserError | undefined;
  let wasUp = false;
  let craft: CraftRuntime;
  try {
    craft = startRealCraft({
      rig,
      port: setup.port,
      joystick: setup.joystick,
      allowStockFirmata: setup.allowStockFirmata,
      drivers: setup.drivers,
      actions,
      behaviour,
      outputs: sidecar,
      onTick(tick) {
        sidecar.onTick(tick);
        onTick?.(tick);
      },
      onLink(state) {
        wasUp ||= state.link === 'up';
        if (!setup.endIfRefused || wasUp || state.link === 'up' || !isLasting(state)) return;
        refusal = new UserError(state.reason, 1);
        queueMicrotask(() => void craft.close());
      },
    });
  } catch (error) {
    // Or the sidecar would keep the process alive, and the cockpit's port.
    behaviour?.close();
    await sidecar.close();
    throw error;
  }
  sidecar.attach(craft);

  const ended = new Promise<void>((complete) => craft.events$.subscribe({ complete })).then(async () => {
    await craft.close();
    if (refusal) throw refusal;
  });
  return { craft, say: (text) => (refusal ? undefined : say(text)), ended };
}
