import type { LatLon } from '../control/math/geo.js';
import type { Vec2 } from '../control/math/vector.js';

// What only a simulation knows. The cockpit draws it, and a simulation's log keeps it for the replay.

export interface Line {
  readonly fromM: Vec2;
  readonly toM: Vec2;
}

/** What stands still for a whole scenario, in the world's metres. */
export interface Scenery {
  readonly walls: readonly Line[];
  readonly obstacles: readonly { readonly centreM: Vec2; readonly radiusM: number }[];
  /** Left out unless the scenario is a race over a course. */
  readonly course?: { readonly start: Line; readonly finish: Line };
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
  /** The deck leans past the rig's limit. Left out while it does not. */
  readonly capsized?: boolean;
  /** Decoys too, and always in the same order. */
  readonly markers: readonly { readonly id: number; readonly positionM: Vec2; readonly sizeM: number }[];
}

export interface TruthSource {
  readonly scenery: Scenery;
  truth(): LoggedTruth;
}
