// Which axis or button is which on each family of pads.
//
// The numbers are facts from the Linux rows of SDL_GameControllerDB and of the copy that ships with SDL
// (Copyright Sam Lantinga and contributors, zlib licence), regrouped here and altered for joydev. The two number
// buttons and sticks alike, but joydev shows a hat as two more axes, and drops keyboard keys. Left out are pads
// without two sticks, pads whose rows disagree, and ids that unrelated products share.
import type { GamepadConfig, PadBinding } from '../config.js';
import type { PadIdentity } from '../host.js';

export interface Numbering {
  readonly rightStick: readonly [x: number, y: number];
  readonly triggers: readonly [left: PadBinding, right: PadBinding];
  /** By position, whatever is printed on them. */
  readonly face: readonly [bottom: number, right: number, left: number, top: number];
  readonly bumpers: readonly [left: number, right: number];
  readonly menu: readonly [back: number, start: number];
  /** For a d-pad that is four buttons and no hat. */
  readonly dpad?: readonly [up: number, down: number, left: number, right: number];
  readonly extra?: GamepadConfig['mapping'];
}

export interface Family extends Numbering {
  readonly name: string;
  /** Each as vendor:product, with spaces between. */
  readonly ids: string;
  /** Tells apart layouts that share an id. The first family that fits is taken. */
  readonly when?: (pad: PadIdentity) => boolean;
}

export const axis = (number: number): PadBinding => ({ kind: 'axis', number, inverted: false });
export const button = (number: number): PadBinding => ({ kind: 'button', number, inverted: false });

// The kernel's own Sony and Nintendo drivers set this bit when they renumber a pad.
const renumbered = ({ version }: PadIdentity): boolean => (version & 0x8000) !== 0;
const onUsb = (pad: PadIdentity): boolean => pad.bus === 0x03 && !renumbered(pad);
const onBluetooth = (pad: PadIdentity): boolean => pad.bus === 0x05 && !renumbered(pad);

export const XPAD: Numbering = {
  rightStick: [3, 4],
  triggers: [axis(2), axis(5)],
  face: [0, 1, 2, 3],
  bumpers: [4, 5],
  menu: [6, 7],
};
const ANDROID: Numbering = {
  rightStick: [2, 3],
  triggers: [axis(5), axis(4)],
  face: [0, 1, 3, 4],
  bumpers: [6, 7],
  menu: [10, 11],
};
const GENERIC: Numbering = {
  rightStick: [2, 3],
  triggers: [button(6), button(7)],
  face: [1, 2, 0, 3],
  bumpers: [4, 5],
  menu: [8, 9],
};
const PLAYSTATION: Numbering = { ...XPAD, face: [0, 1, 3, 2], menu: [8, 9] };
const PS4_HID: Numbering = { ...GENERIC, rightStick: [2, 5], triggers: [axis(3), axis(4)] };
const EIGHTBITDO: Numbering = { ...ANDROID, face: [1, 0, 4, 3] };
const EIGHTBITDO_DIGITAL: Numbering = { ...EIGHTBITDO, triggers: [button(8), button(9)] };
const STADIA: Numbering = { ...XPAD, rightStick: [2, 3], triggers: [axis(5), axis(4)] };
const SHOULDER_PAIRS: Numbering = { ...GENERIC, triggers: [button(5), button(7)], bumpers: [4, 6] };

const SONY = '054c:05c4 054c:09cc 054c:0ba0 054c:0ce6 054c:0df2';
// These pads send Back as a keyboard key, which joydev drops. A click of the right stick stands in for it.
const NO_BACK: Numbering = { ...ANDROID, menu: [14, 11] };
const NO_BACK_NAME = 'Xbox, Bluetooth (click the right stick for Back)';

export const FAMILIES: readonly Family[] = [
  { ...ANDROID, name: 'Xbox, Bluetooth', ids: '045e:0b13 045e:0b20' },
  { ...NO_BACK, name: NO_BACK_NAME, ids: '045e:02fd', when: ({ version }) => version !== 0x1130 },
  { ...NO_BACK, name: NO_BACK_NAME, ids: '045e:0b05', when: ({ version }) => version === 0x0903 },
  { ...XPAD, name: 'Xbox', ids: '045e:028e 045e:02d1 045e:02dd 045e:02ea 045e:0b12 045e:02e0 045e:02fd' },
  // The kernel gives these a hat as well as four d-pad buttons, so the hat is enough.
  { ...XPAD, name: 'Xbox 360, wireless', ids: '045e:02a1 045e:0291' },
  {
    ...XPAD,
    name: 'Xbox 360, wireless receiver',
    ids: '045e:0719',
    extra: { dpadLeft: button(11), dpadRight: button(12), dpadUp: button(13), dpadDown: button(14) },
  },
  {
    ...XPAD,
    name: 'Original Xbox',
    ids: '045e:0202 045e:0285 045e:0289',
    face: [0, 1, 3, 4],
    bumpers: [5, 2],
  },
  {
    ...XPAD,
    name: 'Xbox-compatible',
    ids:
      '0738:4716 0e6f:011f 0e6f:0131 0e6f:0139 0e6f:0164 0e6f:0213 0e6f:02a7 0e6f:02b8 0e6f:02c8 0e6f:0301 ' +
      '0e6f:0401 0e6f:0413 0f0d:0067 1532:0a03 1689:fe00 1bad:f016 1bad:f501 20d6:2802 24c6:5300 24c6:531a ' +
      '24c6:541a 24c6:543a 24c6:581a 24c6:5d04 28de:11ff 2dc8:2000 2e24:1688',
    when: onUsb,
  },

  { ...XPAD, name: 'Logitech, X mode', ids: '046d:c21d 046d:c21e 046d:c21f' },
  { ...GENERIC, name: 'Logitech, D mode', ids: '046d:c216 046d:c218 046d:c219' },

  { ...PLAYSTATION, name: 'PlayStation', ids: SONY, when: renumbered },
  { ...PS4_HID, name: 'PlayStation, generic driver', ids: SONY },
  { ...PLAYSTATION, name: 'DualShock 3', ids: '054c:0268', when: renumbered, dpad: [13, 14, 15, 16] },
  {
    name: 'DualShock 3, generic driver',
    ids: '054c:0268',
    rightStick: [2, 3],
    triggers: [button(8), button(9)],
    face: [14, 13, 15, 12],
    bumpers: [10, 11],
    menu: [0, 3],
    dpad: [4, 6, 7, 5],
  },
  {
    ...PS4_HID,
    name: 'PS4-compatible',
    ids: '044f:d00e 0c12:0e10 0c12:1e10 0f0d:0066 11c0:4001 146b:0d01 146b:0d13 1532:1000',
    when: onUsb,
  },
  {
    ...GENERIC,
    name: 'PS3-compatible',
    ids: '044f:d009 0e6f:011e 0e6f:0130 0e6f:0214 0f0d:006e 1a34:0836 20d6:ca6d 25f0:83c1 7545:1122',
    when: onUsb,
  },
  { ...GENERIC, name: 'Mad Catz C.T.R.L.R', ids: '0738:5266', when: onBluetooth },

  { ...GENERIC, name: 'Switch Pro, generic driver', ids: '057e:2009', when: onBluetooth, face: [0, 1, 2, 3] },
  {
    name: 'Switch Pro',
    ids: '057e:2009',
    rightStick: [2, 3],
    triggers: [button(7), button(8)],
    face: [0, 1, 3, 2],
    bumpers: [5, 6],
    menu: [9, 10],
  },

  { ...XPAD, name: '8BitDo, X mode', ids: '2dc8:3106 2dc8:310a' },
  { ...EIGHTBITDO, name: '8BitDo Pro 2', ids: '2dc8:6006' },
  {
    ...EIGHTBITDO,
    name: '8BitDo, Bluetooth',
    ids: '2dc8:2865 2dc8:3810 2dc8:3820 2dc8:6100',
    when: onBluetooth,
  },
  {
    ...EIGHTBITDO,
    name: '8BitDo, USB',
    ids: '2dc8:6001 2dc8:9000 2dc8:9001 2dc8:9015',
    when: onUsb,
    triggers: [axis(4), axis(5)],
  },
  { ...EIGHTBITDO_DIGITAL, name: '8BitDo SN30 Pro', ids: '2dc8:6101' },
  { ...EIGHTBITDO_DIGITAL, name: '8BitDo, USB', ids: '2002:9000 2dc8:6002', when: onUsb },
  { ...EIGHTBITDO_DIGITAL, name: '8BitDo, Bluetooth', ids: '2dc8:6102 3820:0009', when: onBluetooth },

  {
    ...ANDROID,
    name: 'Android, USB',
    ids: '04b4:2411 04b4:2412 0b05:7905 1532:0705 20bc:5500 24c6:891b 24c6:892b',
    when: onUsb,
  },
  {
    ...ANDROID,
    name: 'Android, Bluetooth',
    ids: '0111:1431 0b05:7906 1915:0040 24c6:891a 24c6:892a',
    when: onBluetooth,
  },
  { ...STADIA, name: 'Stadia or Razer Serval', ids: '18d1:9400 1532:0900' },
  { ...STADIA, name: 'Luna, Bluetooth', ids: '0171:0419', when: onBluetooth, menu: [9, 6] },
  { ...PS4_HID, name: 'Luna, USB', ids: '1949:0419', when: onUsb, face: [0, 1, 2, 3], menu: [6, 7] },

  {
    ...GENERIC,
    name: 'Nacon or Speedlink',
    ids: '0c45:4320 11c9:55f0 146b:0c01 1a34:0809',
    when: onUsb,
    face: [0, 1, 2, 3],
  },
  {
    ...GENERIC,
    name: 'ShanWan',
    ids: '20e8:5860 2563:0523 2563:0575 25f0:c121',
    when: onUsb,
    face: [2, 1, 3, 0],
  },
  {
    ...SHOULDER_PAIRS,
    name: 'Thrustmaster Dual Analog',
    ids: '044f:b315 044f:b320',
    when: onUsb,
    face: [0, 2, 1, 3],
  },
];
