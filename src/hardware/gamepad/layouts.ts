// Which axis or button is which on each family of pads. The numbers are those of the Linux rows in
// SDL_GameControllerDB; joydev shows a hat as the two axes that follow all the others.
import type { GamepadConfig, PadBinding } from '../config.js';
import type { PadIdentity } from '../host.js';

export type Bindings = GamepadConfig['mapping'];

export interface Layout {
  readonly name: string;
  /** False when the pad is in no table, and is taken to be like an Xbox pad. */
  readonly known: boolean;
  readonly bindings: Bindings;
}

interface Family {
  readonly name: string;
  /** As vendor:product. */
  readonly ids: readonly string[];
  /** Tells apart layouts that share an id. The first family that fits is taken. */
  readonly when?: (pad: PadIdentity) => boolean;
  readonly rightStick: readonly [x: number, y: number];
  readonly triggers: readonly [left: PadBinding, right: PadBinding];
  /** By position, whatever is printed on them. */
  readonly face: readonly [bottom: number, right: number, left: number, top: number];
  readonly bumpers: readonly [left: number, right: number];
  readonly menu: readonly [back: number, start: number];
  readonly extra?: Bindings;
}

const axis = (number: number): PadBinding => ({ kind: 'axis', number, inverted: false });
const button = (number: number): PadBinding => ({ kind: 'button', number, inverted: false });

const BLUETOOTH = 0x05;
// The kernel's own Sony and Nintendo drivers set this bit when they renumber a pad.
const renumbered = ({ version }: PadIdentity): boolean => (version & 0x8000) !== 0;
const SONY = ['054c:05c4', '054c:09cc', '054c:0ce6'];

const XPAD = {
  rightStick: [3, 4],
  triggers: [axis(2), axis(5)],
  face: [0, 1, 2, 3],
  bumpers: [4, 5],
  menu: [6, 7],
} as const;
const ANDROID = {
  rightStick: [2, 3],
  triggers: [axis(5), axis(4)],
  face: [0, 1, 3, 4],
  bumpers: [6, 7],
  menu: [10, 11],
} as const;
const GENERIC = {
  rightStick: [2, 3],
  triggers: [button(6), button(7)],
  face: [1, 2, 0, 3],
  bumpers: [4, 5],
  menu: [8, 9],
} as const;

const FAMILIES: readonly Family[] = [
  { ...ANDROID, name: 'Xbox, Bluetooth', ids: ['045e:0b13', '045e:0b20'] },
  {
    ...ANDROID,
    name: 'Xbox One S, Bluetooth',
    ids: ['045e:02fd'],
    when: ({ version }) => version !== 0x1130,
    menu: [15, 11],
  },
  {
    ...XPAD,
    name: 'Xbox',
    ids: ['045e:028e', '045e:02d1', '045e:02dd', '045e:02ea', '045e:0b12', '045e:02e0', '045e:02fd'],
  },
  {
    ...XPAD,
    name: 'Xbox 360, wireless receiver',
    ids: ['045e:0719'],
    extra: { dpadLeft: button(11), dpadRight: button(12), dpadUp: button(13), dpadDown: button(14) },
  },
  { ...XPAD, name: 'Logitech, X mode', ids: ['046d:c21d', '046d:c21f'] },
  { ...GENERIC, name: 'Logitech, D mode', ids: ['046d:c216', '046d:c219'] },
  { ...XPAD, name: 'PlayStation', ids: SONY, when: renumbered, face: [0, 1, 3, 2], menu: [8, 9] },
  {
    ...GENERIC,
    name: 'PlayStation, generic driver',
    ids: SONY,
    rightStick: [2, 5],
    triggers: [axis(3), axis(4)],
  },
  {
    ...GENERIC,
    name: 'Switch Pro, generic driver',
    ids: ['057e:2009'],
    when: (pad) => pad.bus === BLUETOOTH && !renumbered(pad),
    face: [0, 1, 2, 3],
  },
  {
    name: 'Switch Pro',
    ids: ['057e:2009'],
    rightStick: [2, 3],
    triggers: [button(7), button(8)],
    face: [0, 1, 3, 2],
    bumpers: [5, 6],
    menu: [9, 10],
  },
  { ...XPAD, name: '8BitDo, X mode', ids: ['2dc8:3106', '2dc8:310a'] },
  { ...ANDROID, name: '8BitDo Pro 2', ids: ['2dc8:6006'], face: [1, 0, 4, 3] },
  {
    ...ANDROID,
    name: '8BitDo SN30 Pro',
    ids: ['2dc8:6101'],
    triggers: [button(8), button(9)],
    face: [1, 0, 4, 3],
  },
];

function bindingsOf({
  rightStick,
  triggers,
  face,
  bumpers,
  menu,
  extra,
}: Omit<Family, 'name' | 'ids'>): Bindings {
  const hat = triggers[0].kind === 'axis' ? 6 : 4;
  return {
    leftX: axis(0),
    leftY: axis(1),
    rightX: axis(rightStick[0]),
    rightY: axis(rightStick[1]),
    leftTrigger: triggers[0],
    rightTrigger: triggers[1],
    dpadX: axis(hat),
    dpadY: axis(hat + 1),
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

const word = (value: number): string => value.toString(16).padStart(4, '0');

/** An override takes its axis or button away from whatever had it, so that one press never does two things. */
export function layoutFor(pad: PadIdentity | null, overrides: Bindings = {}): Layout {
  const id = pad ? `${word(pad.vendor)}:${word(pad.product)}` : '';
  const family = pad && FAMILIES.find(({ ids, when }) => ids.includes(id) && (when?.(pad) ?? true));
  const taken = Object.values(overrides);
  const kept = Object.entries(bindingsOf(family ?? XPAD)).filter(
    ([, { kind, number }]) => !taken.some((other) => other.kind === kind && other.number === number),
  );
  return {
    name: family?.name ?? 'Xbox',
    known: Boolean(family),
    bindings: { ...Object.fromEntries(kept), ...overrides },
  };
}
