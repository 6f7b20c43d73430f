// What the kernel says that an input device has, as codes of linux/input-event-codes.h.
import type { PadIdentity } from '../host.js';

const ABS_HAT0X = 0x10;
const BTN_MISC = 0x100;
const BTN_JOYSTICK = 0x120;
const BTN_DIGI = 0x140;
const KEY_Q_TO_P = [16, 17, 18, 19, 20, 21, 22, 23, 24, 25];

// Keyboards, mice, the lights of a mainboard and a pad's own motion sensors can all appear as joysticks.
const NOT_A_PAD =
  /motion sensors|touch ?(pad|screen)|\b(IMU|LED|RGB|pen|finger)\b|accelerometer|mouse|keyboard|keychron|tablet|(consumer|system) control$/i;

export type Capabilities = NonNullable<PadIdentity['capabilities']>;

/** The set bits of a sysfs bitmap: words in hex, the highest first. Null if the text is not one. */
export function codesInBitmap(text: string, wordBits: number): number[] | null {
  const words = text.trim().split(' ').reverse();
  if (!words.every((word) => /^[0-9a-f]+$/.test(word) && 4 * word.length <= wordBits)) return null;
  return words.flatMap((word, index) =>
    BigInt(`0x${word}`)
      .toString(2)
      .split('')
      .reverse()
      .flatMap((bit, at) => (bit === '1' ? [index * wordBits + at] : [])),
  );
}

/** joydev numbers the axes in the order of their codes. Null for a pad with no hat. */
export function hatAxis({ axisCodes }: Capabilities): number | null {
  return axisCodes.includes(ABS_HAT0X) ? axisCodes.indexOf(ABS_HAT0X) : null;
}

export const stickAxisCount = ({ axisCodes }: Capabilities): number =>
  axisCodes.filter((code) => code < ABS_HAT0X).length;

export const buttonCount = ({ keyCodes }: Capabilities): number =>
  keyCodes.filter((code) => code >= BTN_MISC).length;

export const isNamedAsOtherDevice = ({ name }: PadIdentity): boolean => NOT_A_PAD.test(name);

/** A pad has a stick, joystick buttons and no row of letters. True where the kernel has not said. */
export function hasControlsOfPad({ capabilities }: PadIdentity): boolean {
  if (!capabilities) return true;
  const { keyCodes } = capabilities;
  return (
    stickAxisCount(capabilities) >= 2 &&
    keyCodes.some((code) => code >= BTN_JOYSTICK && code < BTN_DIGI) &&
    !KEY_Q_TO_P.every((code) => keyCodes.includes(code))
  );
}
