import type { Vec2 } from '../math/vector.js';

/** Something to come to rest near: a marker, or a place. */
export interface Goal {
  readonly offsetM: Vec2;
  readonly velocityMps: Vec2;
  readonly standoffM: number;
  /** How far from the standoff still counts as being there. */
  readonly toleranceM: number;
  /** A marker must be kept in sight and kept clear of. A place may be driven over. */
  readonly solid: boolean;
}
