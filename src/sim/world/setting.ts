import type { Vec2 } from '../../control/math/vector.js';
import type { Rig } from '../../runtime/types.js';
import type { SupplyErrors } from './battery.js';
import type { ChopSetting } from './chop.js';
import type { AddedMass } from './hull.js';
import { still, type Route } from './routes.js';
import type { Obstacle, Wall } from './scenery.js';
import type { ServoErrors } from './servo.js';
import type { EscErrors } from './thruster.js';
import type { Windage, WindSetting } from './wind.js';

export type CraftAsBuilt = Pick<Rig, 'control' | 'hardware'>;

export interface MarkerSetting {
  readonly id: number;
  readonly sizeM: number;
  /** Above the craft's centre. */
  readonly heightM: number;
  readonly route: Route;
}

/** How the parts that move the craft and its turret differ from the rig file. */
export interface ActuatorErrors {
  readonly pan: ServoErrors;
  readonly tilt: ServoErrors;
  readonly left: EscErrors;
  readonly right: EscErrors;
  readonly supply: SupplyErrors;
}

/** What surrounds the craft. It starts at rest, at the origin and facing +x unless this says otherwise. */
export interface WorldSetting {
  readonly startM?: Vec2;
  readonly headingRad?: number;
  readonly currentMps?: Vec2;
  readonly markers?: readonly MarkerSetting[];
  readonly walls?: readonly Wall[];
  readonly obstacles?: readonly Obstacle[];
  /** The craft is held, and the markers wait, until `castOff`. */
  readonly moored?: boolean;
  /** It is switched on adrift, so only the markers wait. */
  readonly afloat?: boolean;
  readonly wind?: WindSetting;
  readonly windage?: Windage;
  readonly chop?: ChopSetting;
  readonly addedMass?: AddedMass;
  /** The part of gravity that lies along a table which is not level. */
  readonly downhillMps2?: Vec2;
  readonly actuatorErrors?: ActuatorErrors;
}

/** A hull in water resists sideways motion far more than forward motion. A craft on air has no such keel. */
export function floats({ control: { craft } }: CraftAsBuilt): boolean {
  const { surgeDrag, swayDrag } = craft;
  return swayDrag.linear + swayDrag.quadratic > 2 * (surgeDrag.linear + surgeDrag.quadratic);
}

// A marker on a float or a short pole stands a little above the camera.
const USUAL_HEIGHT_STANDOFFS = 0.1;

/** A still marker, of the size that the rig expects for its id. */
export function markerAt(
  rig: CraftAsBuilt,
  positionM: Vec2,
  id = rig.control.follow.markerId,
): MarkerSetting {
  const { standoffM } = rig.control.follow;
  const known = rig.hardware.tracker?.markers ?? [];
  const sizeM = (known.find((marker) => marker.id === id) ?? known[0])?.sizeM ?? standoffM / 6;
  return { id, sizeM, heightM: USUAL_HEIGHT_STANDOFFS * standoffM, route: still(positionM) };
}
