import type { ControlConfig, HomingParameters, PathShape } from '../control/config.js';
import type { Action, Controls } from '../control/inputs.js';
import type { Vec2 } from '../control/math/vector.js';
import type { ControlEvent } from '../control/outputs.js';
import type { MissionEnd, Place, Route } from '../control/paths/route.js';
import type { ArmingStatus, HomingStatus } from '../control/status.js';
import type { Scenery, LoggedTruth } from '../recording/truth.js';
import type { Telemetry } from '../runtime/types.js';
import type { PackedRoute, WaypointRow } from './packed-route.js';
import type { SimulatorMenu, SimulatorState } from './simulator.js';
import type { Taught, VideoSource } from './video/messages.js';

// What passes between the page and its server. Both ship together, so this is free to change.

export const MAX_DRAWN_WAYPOINTS = 40;
/** Of a running craft. A replay has all of its events, which the page fetches from the path below. */
export const MAX_EVENTS = 500;
export const REPLAY_EVENTS_PATH = '/events.json';
export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8] as const;
export const FRAME_EVERY_MS = 50;
/** An order from a page whose picture is older than this is not obeyed. */
export const STALE_MS = 1000;
/** How much of the past the plots and the trail show. */
export const HISTORY_S = 20;

/** A replay with another rig than the one that was recorded. */
export interface WhatIf {
  /** Its file, or else its name. */
  readonly rig: string;
  /** One line for each key or section of the rig file that differs. */
  readonly differences: readonly string[];
}

/** What stays the same from frame to frame. */
export interface Scene {
  readonly name: string;
  readonly config: ControlConfig;
  /** Null for a real craft. */
  readonly scenery: Scenery | null;
  readonly menu: SimulatorMenu | null;
  /** Its user has no rig file to edit, and no craft to run a command on. */
  readonly isSimulatedPreset: boolean;
  /** A log of this run is being written. */
  readonly isLogged: boolean;
  /** Null if there is none. */
  readonly video: VideoSource | null;
  readonly replay: {
    readonly file: string;
    readonly fromS: number;
    readonly toS: number;
    readonly verdict: string;
    /** Null when the rig is the recorded one. */
    readonly whatIf: WhatIf | null;
  } | null;
}

export interface TelemetryFrame {
  readonly telemetry: Telemetry;
  readonly truth: LoggedTruth | null;
  /** How time runs in a simulation or a replay. Null for a real craft. */
  readonly pace: SimulatorState | null;
  /** Null for a real craft. */
  readonly homing: HomingStatus | null;
  /** Null while armed, and in a replay. */
  readonly arming: ArmingStatus | null;
  /** The controller is not running, so nothing is known of the board or the sensors. */
  readonly frozen?: true;
}

export type Update =
  | { readonly kind: 'scene'; readonly scene: Scene }
  | { readonly kind: 'path'; readonly shape: PathShape | null }
  | { readonly kind: 'route'; readonly route: Route | null }
  | { readonly kind: 'polygon'; readonly corners: readonly Place[] | null }
  | { readonly kind: 'events'; readonly events: readonly ControlEvent[] }
  | { readonly kind: 'frame'; readonly frame: TelemetryFrame }
  | { readonly kind: 'taught'; readonly taught: Taught }
  /** Replaces the plots and the trail, after a jump in time. */
  | { readonly kind: 'history'; readonly frames: readonly TelemetryFrame[] };

export type PackedUpdate =
  Exclude<Update, { kind: 'route' }> | { readonly kind: 'route'; readonly route: PackedRoute | null };

export type ToPage =
  | (PackedUpdate & { readonly stampMs?: number })
  /** `you` is this page's name as an operator. */
  | { readonly kind: 'welcome'; readonly you: string }
  | { readonly kind: 'pong'; readonly sentMs: number }
  /** An order was held up on the way, and has not been obeyed. */
  | { readonly kind: 'late' };

/** Messages keep their order, so the answer also shows that all that was sent before has arrived. */
export interface Ping {
  readonly kind: 'ping';
  /** On the page's clock. */
  readonly sentMs: number;
}

/** How a page came to leave the controls. */
export type Departure = 'hidden' | 'closed' | 'reset' | 'silent' | 'slow' | 'hung' | 'shutdown';

/** A route comes in parts, so that a heartbeat or a stop never waits behind a long one. */
export interface RoutePart {
  readonly kind: 'route-part';
  /** Where these rows begin, and how many the whole route has. */
  readonly from: number;
  readonly count: number;
  readonly rows: readonly WaypointRow[];
  readonly end: MissionEnd;
  readonly seenMs: number;
}

/** `seenMs` echoes the newest frame's stamp, which is how a request that was held up on the way is known. */
export type DriveRequest =
  | { readonly kind: 'move'; readonly controls: Controls; readonly seenMs: number }
  | { readonly kind: 'act'; readonly action: Action; readonly seenMs: number }
  | RoutePart
  | { readonly kind: 'stop' }
  | { readonly kind: 'leave'; readonly why: Departure };

export type PaceRequest =
  | { readonly kind: 'pause'; readonly paused: boolean }
  | { readonly kind: 'speed'; readonly speed: number }
  | { readonly kind: 'seek'; readonly timeS: number };

export type WorldRequest =
  | { readonly kind: 'fault'; readonly name: string; readonly on: boolean }
  | { readonly kind: 'marker'; readonly index: number; readonly positionM: Vec2 }
  | { readonly kind: 'homing'; readonly parameters: HomingParameters }
  | { readonly kind: 'demonstrate' }
  | { readonly kind: 'choose'; readonly rig: string; readonly scenario: string; readonly weather: string };

/** A tap on the video, at these shares of its width and height. */
export interface TeachRequest {
  readonly kind: 'teach';
  readonly xShare: number;
  readonly yShare: number;
  readonly seenMs: number;
}

export type Request = DriveRequest | PaceRequest | WorldRequest | TeachRequest;

export const operatorName = (pageId: number): string => `browser ${pageId}`;
