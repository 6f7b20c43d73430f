import { BOARD_PROFILES, type BoardProfile } from '../hardware/profiles.js';
import { listOf } from './names.js';
import { analogChannel } from './rig-hardware.js';
import type { RigFile } from './rig-schema.js';
import { type Problem, problem, type ValidPart } from './toml.js';

/** A pin as it is printed on the board. */
export const pinLabel = ({ firstAnalogPin }: BoardProfile, pin: number): string =>
  pin < firstAnalogPin ? `D${pin}` : `A${pin - firstAnalogPin}`;

function whyNot(profile: BoardProfile, pin: number): string {
  if (pin >= profile.pinCount) return `the ${profile.name} has no such pin`;
  if (pin < 2) return 'pins 0 and 1 carry the USB link';
  if (pin === profile.i2c.sda || pin === profile.i2c.scl)
    return `${pinLabel(profile, pin)} is part of the I2C bus`;
  return profile.escPins.includes(pin) ? 'that pin is kept for an ESC' : 'the bootloader blinks that pin';
}

/** Finds pins that are used twice, or that cannot do their job on this board. */
export function* checkPins(file: ValidPart<RigFile>): Generator<Problem> {
  const profile = file.board?.type && BOARD_PROFILES[file.board.type];
  const unused = file.board?.unused_pins;
  if (unused && file.turret && file.thrusters)
    yield problem('board.unused_pins', 'is only for a rig with no turret or no thrusters. Remove it.');
  const standIns = (file.turret && file.thrusters ? [] : (unused ?? [])).map(
    (pin) => ({ key: 'board.unused_pins', pin, role: file.turret ? 'escPins' : 'signalPins' }) as const,
  );
  const uses = [
    { key: 'thrusters.left.pin', pin: file.thrusters?.left?.pin, role: 'escPins' },
    { key: 'thrusters.right.pin', pin: file.thrusters?.right?.pin, role: 'escPins' },
    { key: 'turret.pan.pin', pin: file.turret?.pan?.pin, role: 'signalPins' },
    { key: 'turret.tilt.pin', pin: file.turret?.tilt?.pin, role: 'signalPins' },
    { key: 'kill_switch.pin', pin: file.kill_switch?.pin, role: 'signalPins' },
    { key: 'lock_led.red_pin', pin: file.lock_led?.red_pin, role: 'ledPins' },
    { key: 'lock_led.green_pin', pin: file.lock_led?.green_pin, role: 'ledPins' },
    ...standIns,
  ] as const;
  const users = new Map<number, string>();
  const suggested = new Set(uses.map(({ pin }) => pin));

  for (const { key, pin, role } of uses) {
    if (pin === undefined) continue;
    const user = users.get(pin);
    if (!user) users.set(pin, key);
    if (!user && (!profile || profile[role].includes(pin))) continue;
    const free = profile?.[role].find((candidate) => !suggested.has(candidate));
    suggested.add(free);
    const fix = free === undefined ? 'Choose another.' : `Pin ${free} is free.`;
    if (user) {
      yield problem(key, `is ${pin}, but ${user} uses that pin too. ${fix}`);
    } else if (profile && role === 'escPins') {
      const pins = listOf(profile.escPins, 'and');
      yield problem(key, `is ${pin}, but the ${profile.name} drives its ESCs from pins ${pins}. ${fix}`);
    } else if (profile) {
      yield problem(key, `is ${pin}, but ${whyNot(profile, pin)}. ${fix}`);
    }
  }

  if (!profile || file.battery?.pin === undefined) return;
  const channel = analogChannel(file.battery.pin);
  const user = users.get(profile.firstAnalogPin + channel);
  if (profile.analogChannels.includes(channel) && !user) return;
  const free = profile.analogChannels.filter((other) => !users.has(profile.firstAnalogPin + other));
  const why = user ? `${user} uses that pin too` : `the ${profile.name} cannot read the battery there`;
  yield problem(
    'battery.pin',
    `is "A${channel}", but ${why}. Use ${listOf(free.map((other) => `"A${other}"`))}.`,
  );
}
