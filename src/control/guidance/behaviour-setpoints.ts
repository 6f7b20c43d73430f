import type { Vec2 } from '../math/vector.js';

/** A speed along the bow, through the water, and a rate of turn. Ahead and left are positive. */
export interface SteerSetpoints {
  readonly speedMps: number;
  readonly yawRateRadps: number;
}

/** A velocity over the ground, in the map's axes. The controller turns the hull as it must to reach it. */
export interface VelocitySetpoints {
  readonly velocityMps: Vec2;
  /** Keeps the bow near enough to the marker for the camera to see it, and goes astern to get away from it. */
  readonly facesMarker?: boolean;
}

/** What a behaviour asks for. Null lets the craft coast. */
export type BehaviourSetpoints = SteerSetpoints | VelocitySetpoints | null;

export interface BehaviourOrder {
  readonly kind: 'behaviour';
  readonly setpoints: BehaviourSetpoints;
}

/** All that control knows of a user's behaviour. These are logged, so a replay does not need its file. */
export type BehaviourAction =
  | { readonly kind: 'start-behaviour' }
  | BehaviourOrder
  | { readonly kind: 'behaviour-failed'; readonly reason: string };
