import { BOARD_PROFILES, type BoardProfile, pinLabel } from '../hardware/profiles.js';
import { LIMITS } from '../hardware/wire/index.js';
import { listOf } from './names.js';
import type { RigFile } from './rig-schema.js';
import { analogChannel } from './sections/fields.js';
import { type Problem, problem, type ValidPart } from './toml.js';

const verb = (key: string) => (key.startsWith('spare_pins') ? 'has' : 'is');
const clash = (key: string, user: string) =>
  key === user ? 'it is listed twice' : `${user} uses that pin too`;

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
  const spare = file.spare_pins ?? {};
  const spares = (name: 'outputs' | 'inputs' | 'pullups', role: 'ledPins' | 'signalPins') =>
    (spare[name] ?? []).map((pin) => ({ key: `spare_pins.${name}`, pin, role }));
  const uses = [
    { key: 'thrusters.left.pin', pin: file.thrusters?.left?.pin, role: 'escPins' },
    { key: 'thrusters.right.pin', pin: file.thrusters?.right?.pin, role: 'escPins' },
    { key: 'turret.pan.pin', pin: file.turret?.pan?.pin, role: 'signalPins' },
    { key: 'turret.tilt.pin', pin: file.turret?.tilt?.pin, role: 'signalPins' },
    { key: 'kill_switch.pin', pin: file.kill_switch?.pin, role: 'signalPins' },
    { key: 'lock_led.red_pin', pin: file.lock_led?.red_pin, role: 'ledPins' },
    { key: 'lock_led.green_pin', pin: file.lock_led?.green_pin, role: 'ledPins' },
    ...standIns,
    ...spares('outputs', 'ledPins'),
    ...spares('inputs', 'signalPins'),
    ...spares('pullups', 'signalPins'),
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
    const fix = free === undefined ? 'Choose another pin.' : `Pin ${free} is free.`;
    if (user) {
      yield problem(key, `${verb(key)} ${pin}, but ${clash(key, user)}. ${fix}`);
    } else if (profile && role === 'escPins') {
      const pins = listOf(profile.escPins, 'and');
      yield problem(key, `is ${pin}, but the ${profile.name} drives its ESCs from pins ${pins}. ${fix}`);
    } else if (profile) {
      yield problem(key, `${verb(key)} ${pin}, but ${whyNot(profile, pin)}. ${fix}`);
    }
  }

  if (profile) yield* checkAnalogPins(file, profile, users);
  const spareCount = [spare.outputs, spare.inputs, spare.pullups, spare.analog].reduce(
    (sum, pins) => sum + (pins?.length ?? 0),
    0,
  );
  if (spareCount > LIMITS.sparePins)
    yield problem('spare_pins', `has ${spareCount} pins, but the board takes at most ${LIMITS.sparePins}.`);
}

/** `users` has the key that uses each digital pin. */
function* checkAnalogPins(
  { battery, spare_pins: spare }: ValidPart<RigFile>,
  profile: BoardProfile,
  users: Map<number, string>,
): Generator<Problem> {
  const { firstAnalogPin, analogChannels } = profile;
  const uses = [
    { key: 'battery.pin', name: battery?.pin, what: 'the battery' },
    ...(spare?.analog ?? []).map((name) => ({ key: 'spare_pins.analog', name, what: 'a voltage' })),
  ].flatMap(({ name, ...use }) => (name === undefined ? [] : [{ ...use, channel: analogChannel(name) }]));
  const free = analogChannels
    .filter((other) => !users.has(firstAnalogPin + other) && !uses.some(({ channel }) => channel === other))
    .map((other) => `"A${other}"`);

  for (const { key, channel, what } of uses) {
    const user = users.get(firstAnalogPin + channel);
    if (!user) users.set(firstAnalogPin + channel, key);
    if (!user && analogChannels.includes(channel)) continue;
    const why = user ? clash(key, user) : `the ${profile.name} cannot read ${what} there`;
    const fix = free.length > 0 ? `Use ${listOf(free)}.` : 'No analog pin is free.';
    yield problem(key, `${verb(key)} "A${channel}", but ${why}. ${fix}`);
  }
}
