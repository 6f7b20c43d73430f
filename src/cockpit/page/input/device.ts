import type { InputDevice } from '../../../control/phrases.js';
import { pastDeadZone } from './dead-zone.js';

let device: InputDevice = matchMedia('(pointer: coarse)').matches ? 'touch' : 'keyboard';

addEventListener('keydown', () => (device = 'keyboard'), true);
addEventListener(
  'pointerdown',
  ({ pointerType }) => (device = pointerType === 'mouse' ? 'keyboard' : 'touch'),
  true,
);

const isInUse = (pad: Gamepad | null): boolean =>
  pad?.mapping === 'standard' &&
  (pad.buttons.some(({ pressed }) => pressed) || pad.axes.some((axis) => pastDeadZone(axis) !== 0));

/** What the user of this page touched last. A gamepad makes no events, so call this often. */
export function deviceInHand(): InputDevice {
  if ('getGamepads' in navigator && navigator.getGamepads().some(isInUse)) device = 'page-gamepad';
  return device;
}
