import type { BehaviourSetpoints } from './guidance/behaviour-setpoints.js';
import type { Vec2 } from './math/vector.js';

// What a user's behaviour is told, and what it may answer. These types are public.

export type {
  BehaviourSetpoints,
  SteerSetpoints,
  VelocitySetpoints,
} from './guidance/behaviour-setpoints.js';

/** The default export of a behaviour's file. It is called twenty times a second. */
export type Behaviour = (estimate: BehaviourEstimate) => BehaviourSetpoints | Promise<BehaviourSetpoints>;

export interface MarkerEstimate {
  readonly rangeM: number;
  /** From the bow, left positive. */
  readonly bearingRad: number;
  readonly positionM: Vec2;
  readonly velocityMps: Vec2;
  /** Since the camera last saw it. Until a second has passed, it is predicted. */
  readonly unseenS: number;
}

/** What the controller believes. Vectors and the heading are in the map's axes, and velocities are over the ground. */
export interface BehaviourEstimate {
  /** Since the behaviour was chosen, and since the last call. Both are 0 on the first call. */
  readonly timeS: number;
  readonly dtS: number;
  /** The rig's `follow.marker_id`. Null while there is no lock on it. */
  readonly marker: MarkerEstimate | null;
  readonly positionM: Vec2;
  readonly velocityMps: Vec2;
  /** Anticlockwise from the map's x axis, from -pi to pi. */
  readonly headingRad: number;
  readonly yawRateRadps: number;
  /** Along the bow, through the water. */
  readonly speedMps: number;
  readonly currentMps: Vec2;
  /** True while a position source gives the place and the heading. Otherwise they are reckoned, and drift. */
  readonly located: boolean;
  readonly homeM: Vec2 | null;
  /** The distance to the nearest fence. Null with no fence, or no fix. */
  readonly toFenceM: number | null;
  /** What the controller has just had to change the setpoints for. */
  readonly heldBackBy: 'marker' | 'fence' | 'speed' | null;
  /** These three come from the rig file. */
  readonly standoffM: number;
  readonly maxSpeedMps: number;
  readonly maxYawRateRadps: number;
}
