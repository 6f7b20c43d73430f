import type { BoardType } from './config.js';

export type Chip = 'atmega328p' | 'atmega2560';

/** Pins have Arduino's numbers. Analog channel n is also pin `firstAnalogPin + n`, if that is below `pinCount`. */
export interface BoardProfile {
  readonly name: string;
  readonly chip: Chip;
  /** The shipped firmware, from the package's root. */
  readonly hexFile: string;
  readonly pinCount: number;
  readonly firstAnalogPin: number;
  /** Timer1's two compare outputs. Either may be the left one. */
  readonly escPins: readonly [number, number];
  /** For a servo or the kill switch. */
  readonly signalPins: readonly number[];
  /** The same and D13, which has the board's own LED and which every bootloader blinks. */
  readonly ledPins: readonly number[];
  readonly analogChannels: readonly number[];
  readonly i2c: { readonly sda: number; readonly scl: number };
  /** False where the bootloader leaves the watchdog running, and so resets for ever. */
  readonly survivesWatchdogReset: boolean;
  readonly avrdude: { readonly part: string; readonly programmer: string; readonly baud: number };
  /** Vendor and product ids that name this board. A Nano has none of its own. */
  readonly usbIds: readonly string[];
}

/** CH340, FTDI and CP210x: Nanos and clones, of which the id tells neither the board nor the bootloader. */
export const ADAPTER_USB_IDS: readonly string[] = ['1a86:7523', '0403:6001', '0403:6015', '10c4:ea60'];

const LED_PIN = 13;
const range = (from: number, below: number) => Array.from({ length: below - from }, (_, i) => from + i);

function pins(pinCount: number, escPins: readonly [number, number], sda: number, scl: number) {
  // Pins 0 and 1 carry the serial link.
  const ledPins = range(2, pinCount).filter((pin) => ![...escPins, sda, scl].includes(pin));
  return { pinCount, escPins, i2c: { sda, scl }, ledPins, signalPins: ledPins.filter((p) => p !== LED_PIN) };
}

// Upload settings and USB ids are from boards.txt of Arduino's AVR core.
const UNO: BoardProfile = {
  name: 'Uno',
  chip: 'atmega328p',
  hexFile: 'boards/firmware/uno.hex',
  ...pins(20, [9, 10], 18, 19),
  firstAnalogPin: 14,
  analogChannels: [0, 1, 2, 3],
  survivesWatchdogReset: true,
  avrdude: { part: 'atmega328p', programmer: 'arduino', baud: 115200 },
  usbIds: ['2341:0043', '2341:0001', '2341:0243', '2341:006a', '2a03:0043'],
};

const NANO: BoardProfile = { ...UNO, name: 'Nano', analogChannels: [0, 1, 2, 3, 6, 7], usbIds: [] };

export const BOARD_PROFILES: Readonly<Record<BoardType, BoardProfile>> = {
  uno: UNO,
  nano: NANO,
  'nano-old': {
    ...NANO,
    name: 'Nano (old bootloader)',
    survivesWatchdogReset: false,
    avrdude: { ...NANO.avrdude, baud: 57600 },
  },
  mega: {
    name: 'Mega 2560',
    chip: 'atmega2560',
    hexFile: 'boards/firmware/mega.hex',
    ...pins(70, [11, 12], 20, 21),
    firstAnalogPin: 54,
    analogChannels: range(0, 16),
    survivesWatchdogReset: true,
    avrdude: { part: 'atmega2560', programmer: 'wiring', baud: 115200 },
    usbIds: ['2341:0010', '2341:0042', '2341:0210', '2341:0242', '2a03:0010', '2a03:0042'],
  },
};

export const BOARD_TYPES = ['uno', 'nano', 'nano-old', 'mega'] as const satisfies readonly BoardType[];

/** A pin as it is printed on the board. */
export const pinLabel = ({ firstAnalogPin }: BoardProfile, pin: number): string =>
  pin < firstAnalogPin ? `D${pin}` : `A${pin - firstAnalogPin}`;

/** The number of a pin given as 8, '8' or 'A2', or null if there is none. To an analog read, 2 also means A2. */
export function pinNumber(profile: BoardProfile, name: number | string, isAnalog: boolean): number | null {
  const { firstAnalogPin, pinCount, analogChannels } = profile;
  const [, letter, digits] = /^(a?)(\d+)$/i.exec(String(name)) ?? [];
  const isChannel = Boolean(letter) || (isAnalog && Number(digits) < firstAnalogPin);
  const pin = Number(digits) + (isChannel ? firstAnalogPin : 0);
  return pin < pinCount || (isAnalog && analogChannels.includes(pin - firstAnalogPin)) ? pin : null;
}

/** The board that a USB id names, if it names one. */
export const boardOfUsbId = (usbId: string | null): BoardType | undefined =>
  BOARD_TYPES.find((type) => usbId !== null && BOARD_PROFILES[type].usbIds.includes(usbId));

/** True for an Arduino, and for the USB adapters that clones use. */
export const mayBeBoard = (usbId: string | null): boolean =>
  usbId !== null && (ADAPTER_USB_IDS.includes(usbId) || boardOfUsbId(usbId) !== undefined);
