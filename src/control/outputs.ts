import type { Fence } from './paths/fence.js';
import type { RangeAndBearing } from './estimation/estimator.js';
import type { FaultCode } from './faults/fault.js';
import type { Outcome } from './guidance/setpoints.js';
import type { Vec2 } from './math/vector.js';
import type { ModeName } from './modes/index.js';

/** Red while looking for a marker, green once locked. */
export type LockLight = 'off' | 'red' | 'green';

export interface Command {
  readonly armed: boolean;
  /** Throttles, -1..1, with the dead band already added. Exactly zero is the stop pulse. */
  readonly left: number;
  readonly right: number;
  readonly panRad: number;
  readonly tiltRad: number;
  readonly lock: LockLight;
}

/** Why the mode changed: a fault, the end of the last mode, or the operator. */
export type ModeChangeCode =
  FaultCode | Outcome['kind'] | 'cannot-return' | 'home-alone' | 'chosen' | 'stopped' | 'takeover';

export interface ControlEvent {
  readonly timeS: number;
  readonly level: 'info' | 'warning' | 'fault';
  /** A short, stable name for programs, such as `mode`, `ready` or `impact`. */
  readonly kind: string;
  readonly text: string;
  /** In a `mode` event: the new mode, and why, as a code and as a sentence. A mode that was chosen has no sentence. */
  readonly mode?: ModeName;
  readonly code?: ModeChangeCode;
  readonly reason?: string;
}

export interface SensorStatus {
  readonly state: 'ok' | 'fault' | 'none';
  readonly problem: string | null;
}

/** What the controller believes, in its own frame: the position source's if there is one, else where it started. */
export interface Estimate {
  readonly positionM: Vec2;
  readonly velocityMps: Vec2;
  readonly headingRad: number;
  readonly yawRateRadps: number;
  readonly wantedYawRateRadps: number;
  readonly panRad: number;
  readonly tiltRad: number;
  readonly markers: readonly { readonly id: number; readonly positionM: Vec2; readonly locked: boolean }[];
  readonly homeM: Vec2 | null;
  /** The circular fence. */
  readonly fence: Fence | null;
  /** The end of the leg that the craft is driving, if it is on one. */
  readonly goalM: Vec2 | null;
}

/** On the map, and on Earth where there is a GPS. */
export interface MapPlace {
  readonly xM: number;
  readonly yM: number;
  readonly latDeg: number | null;
  readonly lonDeg: number | null;
}

export interface Status {
  readonly timeS: number;
  readonly link: 'up' | 'down';
  /** True when the craft would arm if it were asked to. */
  readonly ready: boolean;
  readonly armed: boolean;
  readonly mode: ModeName;
  /** Why it is in this state, or why it will not arm. A fault that is over comes last, in the past tense. */
  readonly reason: string;
  readonly warnings: readonly string[];
  /** The codes of the faults that are active. */
  readonly faults: readonly FaultCode[];
  /** Null while unknown, and on a rig with no position source. */
  readonly home: MapPlace | null;
  readonly place: MapPlace | null;
  /** Where the map's metres are counted from. Null until a GPS has a fix. */
  readonly origin: { readonly latDeg: number; readonly lonDeg: number } | null;
  /** The waypoint that `mission` is bound for, from 0. A finished route stays at its last. Null with no route. */
  readonly mission: { readonly index: number; readonly count: number } | null;
  /** Null when not locked. */
  readonly marker: RangeAndBearing | null;
  readonly lock: LockLight;
  /** Of 100; null where the rig file has none. */
  readonly fuel: number | null;
  readonly health: number | null;
  readonly batteryV: number | null;
  readonly sensors: {
    readonly imu: SensorStatus;
    readonly camera: SensorStatus;
    readonly position: SensorStatus;
    readonly compass: SensorStatus;
  };
  readonly command: Command;
  readonly rollRad: number;
  readonly pitchRad: number;
  readonly estimate: Estimate;
}
