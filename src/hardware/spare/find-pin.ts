import { UserError } from '../../errors.js';
import type { HardwareConfig, SpareMode } from '../config.js';
import { BOARD_PROFILES, type BoardProfile, pinLabel, pinNumber } from '../profiles.js';
import type { PinName } from './components.js';

/** The list in the rig file's [spare_pins] that declares each kind of pin. */
export const SPARE_KEYS = {
  output: 'outputs',
  input: 'inputs',
  'pull-up': 'pullups',
  analog: 'analog',
} as const satisfies Record<SpareMode, string>;

function jobOf(config: HardwareConfig, profile: BoardProfile, pin: number): string | undefined {
  const { pan, tilt, killSwitch, lockLed, battery, board } = config;
  const jobs: Record<string, readonly (number | null | undefined)[]> = {
    'carries the USB link': [0, 1],
    'is kept for an ESC': profile.escPins,
    'is part of the I2C bus': [profile.i2c.sda, profile.i2c.scl],
    'drives a servo of the turret': [pan.pin, tilt.pin],
    'reads the kill switch': [killSwitch?.pin],
    'drives the lock LED': [lockLed?.redPin, lockLed?.greenPin],
    'reads the battery': [battery && profile.firstAnalogPin + battery.channel],
    'is one of board.unused_pins': board.unusedPins ?? [],
  };
  return Object.keys(jobs).find((job) => jobs[job]?.includes(pin));
}

/** Into the rig's spare pins, or -1. */
export function indexOfSparePin(config: HardwareConfig, name: PinName, isAnalog: boolean): number {
  const profile = BOARD_PROFILES[config.board.type];
  const wanted = pinNumber(profile, name, isAnalog);
  return config.sparePins.findIndex(({ pin, mode }) => pinNumber(profile, pin, mode === 'analog') === wanted);
}

/** The index of a spare pin that is declared in one of these modes. For any other pin, it throws the reason. */
export function findSparePin(
  config: HardwareConfig,
  name: PinName,
  modes: readonly [SpareMode, ...SpareMode[]],
): number {
  const profile = BOARD_PROFILES[config.board.type];
  const isAnalog = modes[0] === 'analog';
  const pin = pinNumber(profile, name, isAnalog);
  if (pin === null)
    throw new UserError(`The ${profile.name} has no ${isAnalog ? 'analog pin' : 'pin'} ${String(name)}.`);

  const index = indexOfSparePin(config, name, isAnalog);
  const declared = config.sparePins[index]?.mode;
  if (declared && modes.includes(declared)) return index;

  const label = pinLabel(profile, pin);
  const job = jobOf(config, profile, pin);
  if (job) throw new UserError(`Pin ${label} ${job}, so a program cannot use it. Choose a spare pin.`);
  const wanted = modes.map((mode) => `spare_pins.${SPARE_KEYS[mode]}`).join(' or ');
  throw new UserError(
    declared
      ? `Pin ${label} is in spare_pins.${SPARE_KEYS[declared]}, but this use needs it in ${wanted}. Change the rig file or the program.`
      : `Pin ${label} is not a spare pin. Add ${isAnalog ? `"${label}"` : pin} to ${wanted} in the rig file.`,
  );
}
