import type { BoardType } from '../../hardware/config.js';
import type { Framing } from '../../hardware/host.js';
import type { SimClock } from '../clock.js';

/** A chip on the simulated I2C bus, byte by byte. */
export interface I2cDevice {
  /** A start condition and an address, which every device sees. True acknowledges. */
  start(address: number, read: boolean): boolean;
  write(byte: number): void;
  read(): number;
  stop(): void;
}

/** A start bit, eight data bits and a stop bit. */
export const BITS_PER_BYTE = 10;

/** The far end of a serial cable. */
export interface BoardSerialPeer {
  readonly baud: number;
  /** 8N1 if it is left out. */
  readonly framing?: Framing;
  /** Bytes that the host has just written. The device lets them take their time on the wire. */
  receive(bytes: Uint8Array): void;
}

/** What a simulated board is wired to. */
export interface BoardWiring {
  readonly i2c: readonly I2cDevice[];
  i2cStuck(): boolean;
  /** Null when nothing drives the pin. */
  inputLevel(pin: number): boolean | null;
  analogV(channel: number): number;
  /** A pulse has just ended, which is when an ESC or a servo knows its width. */
  pulse(pin: number, widthUs: number): void;
  /** An indicator pin has changed. */
  level(pin: number, high: boolean): void;
  /** Bytes whose last bit has just left the board. */
  transmit(bytes: Uint8Array): void;
}

export interface BoardOptions {
  readonly clock: SimClock;
  readonly type: BoardType;
  readonly wiring: BoardWiring;
}

/** A board that runs itself from the clock's timers, from the moment that it is made. */
export interface SimBoard extends BoardSerialPeer {
  /** As by the reset pin or a brown-out: pulses cease, and the program starts again knowing nothing. */
  reset(cause: 'external' | 'brown-out'): void;
  /** Power off. */
  close(): void;
}
