import type { BoardProfile } from '../../../hardware/profiles.js';
import { type BoardSetup, LIMITS, type ConfigureVerdict } from '../../../hardware/wire/index.js';

const rising = (...values: number[]) => values.every((value, i) => value >= (values[i - 1] ?? value));

/** The same checks as the firmware's, in the same order. */
export function checkSetup(profile: BoardProfile, setup: BoardSetup): ConfigureVerdict {
  const { escs, pan, tilt, killPin } = setup;
  const signals = [pan.pin, tilt.pin, killPin].filter((pin) => pin !== null);
  const indicators = setup.indicatorPins.filter((pin) => pin !== null);
  const all = [escs.leftPin, escs.rightPin, ...signals, ...indicators];
  // The firmware cannot tell an Uno from a Nano, so it allows the Nano's two extra channels on both.
  const channels = profile.chip === 'atmega328p' ? [...profile.analogChannels, 6, 7] : profile.analogChannels;
  const pinsFit =
    [escs.leftPin, escs.rightPin].every((pin) => profile.escPins.includes(pin)) &&
    signals.every((pin) => profile.signalPins.includes(pin)) &&
    indicators.every((pin) => profile.ledPins.includes(pin)) &&
    new Set(all).size === all.length &&
    setup.analogChannels.every((n) => channels.includes(n) && !all.includes(profile.firstAnalogPin + n));
  if (!pinsFit) return 'bad-pin';

  const { pulseHz, escUs, servoUs, i2cKhz } = LIMITS;
  const pulsesFit =
    rising(pulseHz.min, escs.pulseHz, pulseHz.max) &&
    rising(escUs.min, escs.minUs, escs.stopUs, escs.maxUs, escUs.max) &&
    escs.maxUs + LIMITS.escGapUs <= 1e6 / escs.pulseHz &&
    [pan, tilt].every((s) => rising(servoUs.min, s.minUs, s.parkUs, s.maxUs, servoUs.max));
  if (!pulsesFit) return 'bad-pulse';
  return rising(i2cKhz.min, setup.i2cKhz, i2cKhz.max) ? 'ok' : 'bad-i2c-rate';
}
