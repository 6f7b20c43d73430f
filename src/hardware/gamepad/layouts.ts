// Gives a pad its layout, from its identity and the rig file's mapping.
import type { GamepadConfig, PadBinding } from '../config.js';
import type { PadIdentity } from '../host.js';
import { buttonCount, type Capabilities, hatAxis, stickAxisCount } from './capabilities.js';
import { axis, button, FAMILIES, type Family, type Numbering, XPAD } from './families.js';

export type Bindings = GamepadConfig['mapping'];
export type PadMapping = Pick<GamepadConfig, 'mapping' | 'mappedFor'>;

export interface Layout {
  /** The pad's family; null when it is in no table. */
  readonly name: string | null;
  /** True when the rig file's mapping applies to this pad. */
  readonly mapped: boolean;
  /** Why the pad may not drive, in one sentence with the fix; null if it may. */
  readonly problem: string | null;
  readonly bindings: Bindings;
}

const word = (value: number): string => value.toString(16).padStart(4, '0');

/** As vendor:product. */
export const padId = ({ vendor, product }: PadIdentity): string => `${word(vendor)}:${word(product)}`;

/** The device chooses its own name, so it is not trusted with the terminal. */
export const padName = ({ name }: PadIdentity): string => name.replace(/\p{Cc}/gu, '').replaceAll(': ', ' ');

function dpadOf({ dpad, triggers }: Numbering, capabilities?: Capabilities): Bindings {
  if (dpad) {
    const [up, down, left, right] = dpad;
    return { dpadUp: button(up), dpadDown: button(down), dpadLeft: button(left), dpadRight: button(right) };
  }
  // A pad may have axes that no control moves, and they come before its hat.
  const hat = capabilities ? hatAxis(capabilities) : triggers[0].kind === 'axis' ? 6 : 4;
  return hat === null ? {} : { dpadX: axis(hat), dpadY: axis(hat + 1) };
}

function bindingsOf(numbering: Numbering, capabilities?: Capabilities): Bindings {
  const { rightStick, triggers, face, bumpers, menu, extra } = numbering;
  return {
    leftX: axis(0),
    leftY: axis(1),
    rightX: axis(rightStick[0]),
    rightY: axis(rightStick[1]),
    leftTrigger: triggers[0],
    rightTrigger: triggers[1],
    ...dpadOf(numbering, capabilities),
    a: button(face[0]),
    b: button(face[1]),
    x: button(face[2]),
    y: button(face[3]),
    leftBumper: button(bumpers[0]),
    rightBumper: button(bumpers[1]),
    back: button(menu[0]),
    start: button(menu[1]),
    ...extra,
  };
}

/** A clone may borrow a known id. It shows itself if it lacks an axis or button that the family has. */
function fits({ rightStick, triggers, face, menu }: Numbering, capabilities: Capabilities): boolean {
  return [...rightStick.map(axis), ...triggers, ...face.map(button), button(menu[1])].every(
    ({ kind, number }) => number < (kind === 'axis' ? stickAxisCount : buttonCount)(capabilities),
  );
}

export function familyOf(pad: PadIdentity): Family | undefined {
  const id = padId(pad);
  const family = FAMILIES.find(({ ids, when }) => ids.split(' ').includes(id) && (when?.(pad) ?? true));
  return family && (!pad.capabilities || fits(family, pad.capabilities)) ? family : undefined;
}

/** An override takes its axis or button away from whatever had it, so that one press never does two things. */
function overridden(usual: Bindings, overrides: Bindings): Bindings {
  const isTaken = ({ kind, number }: PadBinding): boolean =>
    Object.values(overrides).some((other) => other.kind === kind && other.number === number);
  return {
    ...Object.fromEntries(Object.entries(usual).filter(([, input]) => !isTaken(input))),
    ...overrides,
  };
}

/**
 * What fills the gaps in an unknown pad's mapping. One that does not name its pad may list only how the pad differs
 * from an Xbox pad. The triggers are never guessed, since a stick at rest would read as one that is half pulled.
 */
function guessedBindings(mappedFor: string | null): Bindings {
  if (mappedFor !== null) return {};
  return Object.fromEntries(
    Object.entries(bindingsOf(XPAD)).filter(([control]) => !control.endsWith('Trigger')),
  );
}

export function layoutFor(
  pad: PadIdentity | null,
  { mapping, mappedFor = null }: PadMapping = { mapping: {} },
): Layout {
  const hasMapping = Object.keys(mapping).length > 0;
  // Whoever writes to a named pipe chooses its numbering.
  if (!pad)
    return {
      name: 'Xbox',
      mapped: hasMapping,
      problem: null,
      bindings: overridden(bindingsOf(XPAD), mapping),
    };

  const family = familyOf(pad);
  const mapped = hasMapping && (mappedFor === null || mappedFor === padId(pad));
  const overrides = mapped ? mapping : {};
  const usual = family ? bindingsOf(family, pad.capabilities) : guessedBindings(mappedFor);
  const bindings = overridden(usual, overrides);
  // Arming and stopping are never left to a guess.
  const certain = family ? bindings : overrides;
  const name = family?.name ?? null;
  if (certain.start && certain.b) return { name, mapped, problem: null, bindings };

  const lack = mapped ? 'is mapped without a stop (b) or a start button' : 'has no known layout';
  const problem =
    `The gamepad "${padName(pad)}" (${padId(pad)}) ${lack}, so it cannot arm or drive: ` +
    'map it with `twinhelm calibrate gamepad --rig <file>`.';
  return { name, mapped, problem, bindings: {} };
}
