// What the host and our firmware say to each other. docs/protocol.md explains it; boards/src/protocol.h mirrors it.
import type { SpareSetup } from '../config.js';
import type { Chip } from '../profiles.js';

export const PROTOCOL_VERSION = 1;
/** Rises when the firmware learns something that an older host need not know of. Release 0.1.0's is 0. */
export const FIRMWARE_REVISION = 1;
export const FIRMWARE_NAME = 'twinhelm';
export const LINK_BAUD = 500000;

export const STATUS_PERIOD_US = 20_000;
/** A command that echoes a board time older than this is refused. */
export const LATE_US = 100_000;
/** Thrust ends this long after the board time that the last good command echoed. */
export const DEADLINE_US = 160_000;

/** A status has four bits for its count of overruns. */
export const OVERRUN_COUNTS = 16;

export const LIMITS = {
  pulseHz: { min: 50, max: 400 },
  escUs: { min: 500, max: 2500 },
  /** The longest ESC pulse must leave this much of its period low. */
  escGapUs: 150,
  servoUs: { min: 400, max: 2700 },
  i2cKhz: { min: 50, max: 400 },
  indicators: 4,
  analogChannels: 4,
  sparePins: 16,
  /** Of the spare pins. */
  spareAnalogPins: 6,
  pollSlots: 6,
  /** Transfers that may be unanswered at once. */
  transfers: 2,
  writeBytes: 24,
  readBytes: 64,
  pauseUs: 255,
  pollPeriodUs: { min: 1000, max: 60_000_000 },
} as const;

/** Board time is microseconds since its reset, and wraps at 2^32. Negative when `toUs` is the earlier. */
export const elapsedUs = (fromUs: number, toUs: number): number => (toUs - fromUs) | 0;

// On the wire each of these names is its place in the list.
export const CHIPS = ['atmega328p', 'atmega2560'] as const satisfies readonly Chip[];
export const TRIPS = ['none', 'deadline', 'kill-switch', 'watchdog', 'new-session'] as const;
export const RESET_CAUSES = ['unknown', 'power-on', 'external', 'brown-out', 'watchdog'] as const;
export const VERDICTS = ['ok', 'stale', 'bad-pin', 'bad-pulse', 'bad-i2c-rate'] as const;
export const I2C_RESULTS = ['ok', 'no-answer', 'bus-stuck', 'refused'] as const;
export const SPARE_MODES = ['output', 'input', 'pull-up', 'analog'] as const;

export type Trip = (typeof TRIPS)[number];
/** `unknown` is usual on an Uno, whose bootloader wipes the cause. */
export type ResetCause = (typeof RESET_CAUSES)[number];
export type ConfigureVerdict = (typeof VERDICTS)[number];
export type I2cResult = (typeof I2C_RESULTS)[number];
export type { SpareSetup };

/** Changes nothing, so it also serves as a ping. Its layout and `Welcome`'s are the same in every version. */
export interface Hello {
  readonly kind: 'hello';
  /** One byte, which the answer repeats. */
  readonly tag: number;
}

export interface Welcome {
  readonly kind: 'welcome';
  readonly protocol: number;
  readonly tag: number;
  readonly chip: Chip;
  /** The number for the next session: never 0, and good for one configuration. */
  readonly offer: number;
  readonly timeUs: number;
}

export interface ServoSetup {
  readonly pin: number;
  readonly minUs: number;
  readonly parkUs: number;
  readonly maxUs: number;
}

/** A pin of 0xFF is none: for either servo, or for both ESCs. Their widths must still be valid. */
export interface BoardSetup {
  readonly escs: {
    readonly leftPin: number;
    readonly rightPin: number;
    readonly minUs: number;
    readonly stopUs: number;
    readonly maxUs: number;
    readonly pulseHz: number;
  };
  readonly pan: ServoSetup;
  readonly tilt: ServoSetup;
  /** Pulled up. High, which is an open switch or a broken wire, stops the thrusters. */
  readonly killPin: number | null;
  /** Bit n of a command's `indicators` drives the nth of these; a null keeps a place empty. */
  readonly indicatorPins: readonly (number | null)[];
  readonly analogChannels: readonly number[];
  readonly i2cKhz: number;
  /** The profile's `survivesWatchdogReset`. When false the watchdog restarts the program without a reset. */
  readonly watchdogMayReset: boolean;
}

/** Starts a session: disarmed, with stop and park pulses, and no polls. A repeat is only answered again. */
export interface Configure {
  readonly kind: 'configure';
  /** The welcome's `offer`. */
  readonly session: number;
  readonly setup: BoardSetup;
}

export interface Configured {
  readonly kind: 'configured';
  readonly session: number;
  /** Anything but `ok` changed nothing. `stale` calls for a new hello. */
  readonly verdict: ConfigureVerdict;
}

export interface CommandFrame {
  readonly kind: 'command';
  readonly session: number;
  /** From 1 in each session, and always rising. */
  readonly counter: number;
  /** The newest `timeUs` that the host has had from the board. */
  readonly echoUs: number;
  /** 0 to be disarmed. To be armed, the `armKey` of the newest status at the moment that the operator armed. */
  readonly armKey: number;
  /** A width outside the configured limits gives the stop pulse. */
  readonly leftUs: number;
  readonly rightUs: number;
  /** Clamped to the configured limits; 0 leaves the servo where it is. Servos and indicators need no arming. */
  readonly panUs: number;
  readonly tiltUs: number;
  readonly indicators: number;
  /** Bit n is the level of the nth declared pin, if that is an output. Only for a board that took a declaration. */
  readonly spareLevels?: number;
}

/** Sets a session's spare pins up, once. Send it until `Readings` come, or a `Configured` that says `bad-pin`. */
export interface Declare {
  readonly kind: 'declare';
  readonly session: number;
  /** At least one, with the analog inputs last. */
  readonly pins: readonly SpareSetup[];
}

/** Follows each regular status, once spare pins are declared. */
export interface Readings {
  readonly kind: 'readings';
  readonly session: number;
  /** Bit n is the level of the nth declared pin, if that is a digital input. */
  readonly levels: number;
  /** 0 to 1023 for 0 to 5 V, one for each declared analog input. */
  readonly analog: readonly number[];
}

export interface BoardStatus {
  readonly kind: 'status';
  readonly timeUs: number;
  /** 0 when the board has not been configured since its reset. */
  readonly session: number;
  /** Of the last command that it accepted in this session. */
  readonly counter: number;
  /** 1 to 255. Every trip changes it, so only a host that has heard of the trip can arm again. */
  readonly armKey: number;
  readonly armed: boolean;
  readonly killOpen: boolean;
  readonly i2cStuck: boolean;
  /** What ended the last armed spell, if not the host. Only arming clears it. */
  readonly trip: Trip;
  readonly resetCause: ResetCause;
  /** The three counts run from reset, and wrap at 65536. */
  readonly badFrames: number;
  /** Intact, but late, repeated or from another session. */
  readonly refusedFrames: number;
  readonly i2cTimeouts: number;
  /**
   * Frames that lost a byte because the board was too slow for it. It wraps at `OVERRUN_COUNTS`. Null from
   * firmware that counts them as bad frames.
   */
  readonly overrunFrames: number | null;
  /** 0 to 1023 for 0 to 5 V, one for each configured channel. */
  readonly analog: readonly number[];
}

/** With nothing to write or read, it only asks whether the address answers. */
export interface I2cJob {
  readonly session: number;
  /** One byte, which each reply repeats. */
  readonly tag: number;
  readonly address: number;
  readonly write: readonly number[];
  readonly readLength: number;
  /** 0 joins the write and the read with a repeated start; more puts a stop and this wait between them. */
  readonly pauseUs: number;
}

export interface Transfer extends I2cJob {
  readonly kind: 'transfer';
}

/** Fills a slot, unless it already runs this tag: so send it again until a reply with the tag comes. */
export interface Poll extends I2cJob {
  readonly kind: 'poll';
  readonly slot: number;
  readonly periodUs: number;
}

/** Not answered: send it again if replies still come. */
export interface StopPoll {
  readonly kind: 'stop-poll';
  readonly session: number;
  readonly slot: number;
}

export interface I2cReplyFrame {
  readonly kind: 'i2c';
  /** Null for a transfer. */
  readonly slot: number | null;
  readonly tag: number;
  /** `refused`: outside the limits, or too many transfers at once. */
  readonly result: I2cResult;
  /** When the read began, which is when a sensor latches its sample. */
  readonly timeUs: number;
  readonly bytes: Uint8Array;
}

export type HostMessage = Hello | Configure | CommandFrame | Transfer | Poll | StopPoll | Declare;
export type BoardMessage = Welcome | Configured | BoardStatus | I2cReplyFrame | Readings;
