import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../errors.js';
import type { HardwareConfig, SpareMode, SpareSetup } from '../hardware/config.js';
import { BOARD_PROFILES, pinNumber } from '../hardware/profiles.js';
import type { PinName } from '../hardware/spare/components.js';
import type { Pins } from './workbench/pins.js';

/** What is wired to the spare pins of a simulated board. The program sees a change as simulated time passes. */
export interface SimSparePins {
  /** The level at an output's pin. */
  isHigh(pin: PinName): boolean;
  /** Holds a pin in `pullups` low, or one in `inputs` high. */
  press(pin: PinName): void;
  release(pin: PinName): void;
  /** Each analog input starts at 0 V. */
  setVolts(pin: PinName, volts: number): void;
  /** Lets 0.15 s pass on the simulated clock and on the wall clock, which johnny-five times its events by. */
  settle(): Promise<void>;
}

// Long enough for a report from the board, a Button's debounce, two of a Sensor's periods, and a write in answer.
const SETTLE = { steps: 15, stepMs: 10 };

export function simSparePins(
  config: HardwareConfig,
  pins: Pins,
  advance: (durationS: number) => void,
): SimSparePins {
  const profile = BOARD_PROFILES[config.board.type];
  function find(name: PinName, modes: readonly SpareMode[], keys: string): SpareSetup {
    const isAnalog = modes.includes('analog');
    const wanted = pinNumber(profile, name, isAnalog);
    const found = config.sparePins.find(
      ({ pin, mode }) => modes.includes(mode) && pinNumber(profile, pin, isAnalog) === wanted,
    );
    if (found) return found;
    throw new UserError(`Pin ${String(name)} is not among the ${keys} of [spare_pins] in the rig file.`);
  }
  const findInput = (name: PinName) => find(name, ['input', 'pull-up'], 'inputs or pullups');

  return {
    isHigh: (name) => pins.level(find(name, ['output'], 'outputs').pin),
    press(name) {
      const { pin, mode } = findInput(name);
      pins.heldLevels.set(pin, mode === 'input');
    },
    release: (name) => void pins.heldLevels.delete(findInput(name).pin),
    setVolts(name, volts) {
      const { pin } = find(name, ['analog'], 'analog pins');
      if (!(Number.isFinite(volts) && volts >= 0 && volts <= 5))
        throw new UserError(`An analog pin takes a number of volts from 0 to 5, not ${String(volts)}.`);
      pins.heldVolts.set(pin, volts);
    },
    async settle() {
      for (let step = 0; step < SETTLE.steps; step++) {
        await sleep(SETTLE.stepMs);
        advance(SETTLE.stepMs / 1000);
      }
    },
  };
}
