import type { LatLon } from '../control/math/geo.js';
import type { Vec2 } from '../control/math/vector.js';

// What only a simulation knows. The cockpit draws it, and a simulation's log keeps it for the replay.

/** What stands still for a whole scenario, in the world's metres. */
export interface Scenery {
  readonly walls: readonly { readonly fromM: Vec2; readonly toM: Vec2 }[];
  readonly obstacles: readonly { readonly centreM: Vec2; readonly radiusM: number }[];
  /** The size of the hull as it meets walls. */
  readonly hullRadiusM: number;
  /** Of the water; zero on a table or a floor. */
  readonly currentMps: Vec2;
  /** Where on Earth these metres count from. The controller's map may count from its first fix instead. Older logs have none. */
  readonly origin?: LatLon;
}

export interface LoggedTruth {
  readonly positionM: Vec2;
  readonly headingRad: number;
  readonly panRad: number;
  readonly leftN: number;
  readonly rightN: number;
  /** With its gusts. Left out when there is none. */
  readonly windMps?: Vec2;
  /** Decoys too, and always in the same order. */
  readonly markers: readonly { readonly id: number; readonly positionM: Vec2; readonly sizeM: number }[];
}

export interface TruthSource {
  readonly scenery: Scenery;
  truth(): LoggedTruth;
}
