// From the ATmega328P and ATmega2560 data sheets, and the pin tables of Arduino's AVR core.
import type { Chip } from '../../../hardware/profiles.js';

export const CPU_HZ = 16_000_000;

/** The bits of MCUSR. */
export const RESET_FLAG = { powerOn: 1, external: 2, brownOut: 4, watchdog: 8 } as const;

export interface ChipLayout {
  readonly flashBytes: number;
  readonly pageBytes: number;
  readonly ramStart: number;
  readonly ramBytes: number;
  /** Each Arduino pin's port and bit. */
  readonly pins: readonly string[];
  /** Interrupt numbers. A timer's are compare A, compare B and overflow. */
  readonly vectors: {
    readonly watchdog: number;
    readonly timers: readonly (readonly [number, number, number])[];
    readonly uartReceived: number;
    readonly twi: number;
  };
}

/** The address of each port's PIN register, which DDR and PORT follow. */
export const PORT_ADDRESSES: Readonly<Record<string, number>> = {
  ...{ A: 0x20, B: 0x23, C: 0x26, D: 0x29, E: 0x2c, F: 0x2f, G: 0x32 },
  ...{ H: 0x100, J: 0x103, K: 0x106, L: 0x109 },
};

const rising = (port: string, count = 8) => Array.from({ length: count }, (_, bit) => `${port}${bit}`);
const falling = (port: string, count = 8) => rising(port, count).reverse();

export const CHIP_LAYOUTS: Readonly<Record<Chip, ChipLayout>> = {
  atmega328p: {
    flashBytes: 32768,
    pageBytes: 128,
    ramStart: 0x100,
    ramBytes: 2048,
    pins: [...rising('D'), ...rising('B', 6), ...rising('C', 6)],
    vectors: {
      watchdog: 6,
      timers: [
        [14, 15, 16],
        [11, 12, 13],
        [7, 8, 9],
      ],
      uartReceived: 18,
      twi: 24,
    },
  },
  atmega2560: {
    flashBytes: 262144,
    pageBytes: 256,
    ramStart: 0x200,
    ramBytes: 8192,
    pins: [
      ...'E0 E1 E4 E5 G5 E3 H3 H4 H5 H6 B4 B5 B6 B7 J1 J0 H1 H0'.split(' '),
      ...[falling('D', 4), rising('A'), falling('C'), ['D7'], falling('G', 3)].flat(),
      ...[falling('L'), falling('B', 4), rising('F'), rising('K')].flat(),
    ],
    vectors: {
      watchdog: 12,
      timers: [
        [21, 22, 23],
        [17, 18, 20],
        [13, 14, 15],
      ],
      uartReceived: 25,
      twi: 39,
    },
  },
};
