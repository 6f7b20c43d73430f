import { crc32 } from 'node:zlib';
import type { ControlConfig } from '../control/config.js';
import type { Inputs, ModeName } from '../control/inputs.js';
import type { Command, ControlEvent, LockLight } from '../control/outputs.js';
import type { Scenery, LoggedTruth } from './truth.js';

// What a log holds. Every later release must open what is described here: add to it, and never change it.

/** Format 1 had no compression, and a checkpoint's state was not in a string. */
export const FORMAT_VERSION = 2;
/** Begins the MCAP header's `library`, and names the metadata record that holds the `LogHeader`. */
export const SIGNATURE = 'twinhelm';

/** A topic's place in this list is its channel's id. */
export const TOPICS = ['/tick', '/status', '/truth', '/checkpoint', '/gps'] as const;
export type Topic = (typeof TOPICS)[number];

export interface LogHeader {
  /** Of twinhelm. */
  readonly version: string;
  /** Of the controller's state in the checkpoints. */
  readonly stateVersion: number;
  readonly nodeVersion: string;
  /** As Node names it, such as `arm64`. Empty in an older log. */
  readonly processor: string;
  /** When the craft was started, in ISO 8601. */
  readonly startedAt: string;
  readonly rigName: string;
  readonly rigText: string;
  /** As it was used: a scenario or `--path` changes it from what the text says. */
  readonly control: ControlConfig;
  /** Null for a real craft. */
  readonly scenery: Scenery | null;
}

/** MCAP gives a metadata record no CRC, so the header carries its own, of the parts that a replay depends on. */
export const headerCrc = (rigText: string, control: string, scenery: string): string =>
  String(crc32(rigText + control + scenery));

/** The controller's beliefs, for plotting in other programs. Replay works them out afresh. */
export interface StatusSummary {
  readonly mode: ModeName;
  readonly reason: string;
  readonly lock: LockLight;
  readonly xM: number;
  readonly yM: number;
  readonly headingRad: number;
  readonly yawRateRadps: number;
  readonly wantedYawRateRadps: number;
  readonly rangeM?: number;
  readonly bearingRad?: number;
  readonly fuel?: number;
  readonly health?: number;
  readonly batteryV?: number;
}

export interface LoggedTick {
  readonly topic: '/tick';
  /** Counts from the craft's start, so a jump shows that ticks were lost. */
  readonly index: number;
  readonly inputs: Inputs;
  readonly command: Command;
  readonly events: readonly ControlEvent[];
}

/** The controller's state before tick `index`. Only a controller with the same `stateVersion` can use it. */
export interface Checkpoint {
  readonly topic: '/checkpoint';
  readonly index: number;
  readonly timeS: number;
  readonly state: unknown;
}

export type Entry =
  | LoggedTick
  | Checkpoint
  | {
      readonly topic: '/status';
      readonly index: number;
      readonly timeS: number;
      readonly status: StatusSummary;
    }
  | { readonly topic: '/truth'; readonly index: number; readonly timeS: number; readonly truth: LoggedTruth };

/** To save space, a tick leaves out each of these inputs that is the same as in the tick before. */
export const CARRIED_INPUTS = ['board', 'imu', 'camera', 'position', 'compass', 'operator'] as const;
