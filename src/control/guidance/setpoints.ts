import type { Objective } from '../faults/progress.js';
import type { Vec2 } from '../math/vector.js';
import type { RouteProgress } from '../paths/route.js';

/** A rate of turn, closed on the gyro. Without reverse a turn is also a push, which `maxTurnForceN` limits. */
export interface Turn {
  readonly kind: 'turn';
  readonly forceN: number;
  readonly yawRateRadps: number;
  readonly maxTurnForceN?: number;
}

/** What a mode asks of the thrusters. */
export type Drive =
  | { readonly kind: 'stop' }
  | { readonly kind: 'force'; readonly forceN: number; readonly torqueNm: number }
  | Turn;

/** What a mode asks of the turret. */
export type Look =
  /** On the marker when there is one. Otherwise a scan, outward from `fromRad` or from where the marker was lost. */
  | { readonly kind: 'find'; readonly fromRad?: number }
  /** Where the operator aims it; on the marker while the aim stick is left alone. */
  | { readonly kind: 'operator' }
  | { readonly kind: 'angles'; readonly panRad: number; readonly tiltRad: number };

/** What a homing law is asking for, to be drawn. */
export interface LawVectors {
  readonly desiredMps: Vec2;
  /** The steering force, or the turn as a push on the bow. Its length is 1 when the law gives all that it has. */
  readonly steering: Vec2;
}

export interface Setpoints {
  readonly drive: Drive;
  readonly look: Look;
  /** One sentence for the operator: what the mode is doing, or why it is not thrusting. */
  readonly doing: string;
  /** What the progress monitor holds the mode to. A mode that gives none must bound itself in time or distance. */
  readonly objective?: Objective;
  /** Given whenever the craft has moved on along its route. */
  readonly progress?: RouteProgress;
  readonly outcome?: Outcome;
  /** Given while the craft homes on a marker that it sees. */
  readonly vectors?: LawVectors;
}

export interface Stepped<State> {
  readonly state: State;
  readonly setpoints: Setpoints;
}

/** A mode's own end. The supervisor chooses what follows. */
export interface Outcome {
  readonly kind: 'done' | 'go-home' | 'marker-lost' | 'failed';
  readonly reason: string;
}

export const STOP: Drive = { kind: 'stop' };
export const FIND: Look = { kind: 'find' };
export const OPERATOR_AIMS: Look = { kind: 'operator' };

/** Stops the thrusters and ends the mode. */
export const ended = (kind: Outcome['kind'], reason: string): Setpoints => ({
  drive: STOP,
  look: OPERATOR_AIMS,
  doing: reason,
  outcome: { kind, reason },
});
