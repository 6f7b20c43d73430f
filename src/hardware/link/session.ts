import type { BoardInput } from '../../control/inputs.js';
import type { HardwareConfig } from '../config.js';
import type { Clock, Port } from '../host.js';
import type { I2cBus } from '../i2c.js';
import type { Readings } from '../wire/index.js';
import type { LinkFault } from './faults.js';
import type { PinFrame } from './outputs.js';

export type Dialect = 'twinhelm' | 'stock';

export interface SessionContext {
  readonly clock: Clock;
  readonly config: HardwareConfig;
  readonly port: Port;
  readonly path: string;
  /** Thrusters stopped and turret parked. */
  readonly rest: PinFrame;
  /** The board is configured and its pulses have begun. */
  up(bus: I2cBus): void;
  /** Ends the session. */
  down(fault: LinkFault): void;
}

export interface SessionHealth {
  readonly goodFrames: number;
  /** Frames from the board that failed their check. Stock Firmata has no check. */
  readonly badFrames: number;
  /** Frames from us that reached the board damaged. */
  readonly boardBadFrames: number;
  /** Frames from us that the board was too slow for. Null if its firmware cannot tell these from damaged ones. */
  readonly boardOverruns: number | null;
  readonly roundTripS: number | null;
}

/** One connection to a board in one dialect, from the handshake until the link is lost. */
export interface LinkSession {
  /** Null until the board is configured. */
  readonly input: BoardUp | null;
  /** The newest of the spare pins. */
  readonly readings?: Readings | null;
  start(): void;
  receive(bytes: Uint8Array): void;
  /** The newest frame replaces any that is unsent. */
  commit(frame: PinFrame): void;
  /** Writes at once, whatever is unsent. */
  commitNow(frame: PinFrame): void;
  /** Called every `CHECK_PERIOD_S`, for retries and time-outs. */
  check(nowS: number): void;
  health(): SessionHealth;
  close(): void;
}

export type BoardUp = Extract<BoardInput, { link: 'up' }>;

export const CHECK_PERIOD_S = 0.04;
/** With the check's period and one tick, a silent board is reported within 300 ms. */
export const SILENCE_S = 0.22;

/** The same object while nothing has changed, since a tick takes one 200 times a second. */
export function updated(
  was: BoardUp,
  trip: string | null,
  killSwitchOpen: boolean,
  batteryV: number | null,
): BoardUp {
  const same = trip === was.trip && killSwitchOpen === was.killSwitchOpen && batteryV === was.batteryV;
  return same ? was : { link: 'up', pulsesSinceS: was.pulsesSinceS, trip, killSwitchOpen, batteryV };
}

export const batteryV = (config: HardwareConfig, counts: number): number | null =>
  // Ten bits against the board's 5 V supply, to the millivolt.
  config.battery && Math.round((counts / 1023) * 5 * config.battery.divider * 1e3) / 1e3;

/** Holds the newest value while the port is busy with an earlier one, so that no queue of stale commands grows. */
export class NewestOnly<T> {
  private busy = false;
  private waiting: T | null = null;

  constructor(private readonly write: (value: T, sent: () => void) => void) {}

  offer(value: T): void {
    this.waiting = value;
    if (!this.busy) this.sent();
  }

  clear(): void {
    this.waiting = null;
  }

  private readonly sent = (): void => {
    const value = this.waiting;
    this.waiting = null;
    this.busy = value !== null;
    if (value !== null) this.write(value, this.sent);
  };
}
