import type { BoardProfile } from '../../../hardware/profiles.js';
import {
  type BoardSetup,
  LIMITS,
  type ConfigureVerdict,
  NONE,
  type SpareSetup,
} from '../../../hardware/wire/index.js';

const rising = (...values: number[]) => values.every((value, i) => value >= (values[i - 1] ?? value));

/** The set-up's own pins go by the same rules as spare ones. A servo may take any pin that an input may. */
function pinsFit(profile: BoardProfile, setup: BoardSetup, spares: readonly SpareSetup[]): boolean {
  const { escs, pan, tilt, killPin } = setup;
  const as = (mode: SpareSetup['mode'], pins: readonly (number | null)[]) =>
    pins.flatMap((pin) => (pin === null || pin === NONE ? [] : [{ pin, mode }]));
  const uses = [
    ...as('input', [pan.pin, tilt.pin, killPin]),
    ...as('output', setup.indicatorPins),
    ...as('analog', setup.analogChannels),
    ...spares,
  ];
  // The firmware cannot tell an Uno from a Nano, so it allows the Nano's two extra channels on both.
  const analog = profile.chip === 'atmega328p' ? [...profile.analogChannels, 6, 7] : profile.analogChannels;
  const allowed = {
    output: profile.ledPins,
    input: profile.signalPins,
    'pull-up': profile.signalPins,
    analog,
  };
  const places = uses.map(({ pin, mode }) => (mode === 'analog' ? profile.firstAnalogPin + pin : pin));
  const escPins = [escs.leftPin, escs.rightPin];
  return (
    (profile.escPins.every((pin) => escPins.includes(pin)) || escPins.every((pin) => pin === NONE)) &&
    uses.every(({ pin, mode }) => allowed[mode].includes(pin)) &&
    new Set(places).size === places.length
  );
}

export function allowsSpares(
  profile: BoardProfile,
  setup: BoardSetup,
  spares: readonly SpareSetup[],
): boolean {
  const isAnalog = spares.map(({ mode }) => Number(mode === 'analog'));
  return (
    rising(...isAnalog) &&
    isAnalog.filter(Boolean).length <= LIMITS.spareAnalogPins &&
    pinsFit(profile, setup, spares)
  );
}

/** The same checks as the firmware's, in the same order. */
export function checkSetup(profile: BoardProfile, setup: BoardSetup): ConfigureVerdict {
  const { escs, pan, tilt } = setup;
  if (!pinsFit(profile, setup, [])) return 'bad-pin';

  const { pulseHz, escUs, servoUs, i2cKhz } = LIMITS;
  const pulsesFit =
    rising(pulseHz.min, escs.pulseHz, pulseHz.max) &&
    rising(escUs.min, escs.minUs, escs.stopUs, escs.maxUs, escUs.max) &&
    escs.maxUs + LIMITS.escGapUs <= 1e6 / escs.pulseHz &&
    [pan, tilt].every((s) => rising(servoUs.min, s.minUs, s.parkUs, s.maxUs, servoUs.max));
  if (!pulsesFit) return 'bad-pulse';
  return rising(i2cKhz.min, setup.i2cKhz, i2cKhz.max) ? 'ok' : 'bad-i2c-rate';
}
