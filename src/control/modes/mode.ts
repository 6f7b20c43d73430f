import type { ControlConfig } from '../config.js';
import type { Marker, Navigation, OwnMotion } from '../estimation/navigation.js';
import type { Pose } from '../estimation/pose.js';
import type { DerivedGains } from '../model/derived-gains.js';
import type { Orders, Outcome } from '../pilot/orders.js';

/** All that a behaviour may go by. Directions are in the gyro's axes, as `pose.headingRad` is. */
export interface ModeInput {
  readonly config: ControlConfig;
  readonly derived: DerivedGains;
  readonly orders: Orders;
  readonly pose: Pose;
  readonly navigation: Navigation;
  readonly own: OwnMotion;
  /** The marker that this mode looks for; null until it has been seen. */
  readonly marker: Marker | null;
  /** The direction that the turret is aimed in. And, on a mode's first tick only, the last mode's marker. */
  readonly aimRad: number;
  readonly previous: Marker | null;
}

/** A rate of turn, closed on the gyro. Without reverse a turn is also a push, which `maxTurnForceN` limits. */
export interface Turn {
  readonly kind: 'turn';
  readonly forceN: number;
  readonly yawRateRadps: number;
  readonly maxTurnForceN?: number;
}

/** What a behaviour asks of the thrusters. */
export type Drive =
  | { readonly kind: 'stop' }
  /** With the dead band included. They are still slewed, and still wait for an ESC that brakes first. */
  | { readonly kind: 'throttles'; readonly left: number; readonly right: number }
  | { readonly kind: 'force'; readonly forceN: number; readonly torqueNm: number }
  | Turn;

/** What a behaviour asks of the turret. */
export type Look =
  /** On the marker when there is one. Otherwise a scan, outward from `fromRad` or from where the marker was lost. */
  | { readonly kind: 'find'; readonly fromRad?: number }
  /** Where the operator aims it; on the marker while the aim stick is left alone. */
  | { readonly kind: 'operator' }
  | { readonly kind: 'angles'; readonly panRad: number; readonly tiltRad: number };

export interface Setpoints {
  readonly drive: Drive;
  readonly look: Look;
  /** One sentence for the operator: what it is doing, or why it is not thrusting. */
  readonly doing: string;
  readonly outcome?: Outcome;
}

export interface Stepped<State> {
  readonly state: State;
  readonly setpoints: Setpoints;
}

/** One way of moving. Its state is its own, and starts afresh each time that its mode is chosen. */
export interface Behaviour<State> {
  start(input: ModeInput): State;
  step(input: ModeInput, state: State): Stepped<State>;
}

export const STOP: Drive = { kind: 'stop' };
export const FIND: Look = { kind: 'find' };
export const OPERATOR_AIMS: Look = { kind: 'operator' };

/** Stops the thrusters and ends the behaviour. */
export const ended = (kind: Outcome['kind'], reason: string): Setpoints => ({
  drive: STOP,
  look: OPERATOR_AIMS,
  doing: reason,
  outcome: { kind, reason },
});
