import { toLatLon, toLocalM, type LatLon } from '../../../control/math/geo.js';
import { toDeg, toRad } from '../../../control/math/scalar.js';
import { add, subtract, ZERO, type Vec2 } from '../../../control/math/vector.js';
import { placeOnMap, type Place } from '../../../control/paths/route.js';
import type { Scene, TelemetryFrame } from '../../messages.js';

/**
 * Relates the controller's map, and places on Earth, to the metres that the view is drawn in. Those are the map's own
 * for a real craft. A simulation is drawn in its world's, and there the map may count from the GPS's first fix.
 */
export class Chart {
  private readonly shiftM: Vec2;
  private readonly located = new WeakMap<readonly Place[], readonly Vec2[]>();

  constructor(
    /** Of the controller's map. Null with no GPS, or no fix yet. */
    readonly origin: LatLon | null,
    readonly worldOrigin?: LatLon,
  ) {
    this.shiftM = origin && worldOrigin ? toLocalM(worldOrigin, origin) : ZERO;
  }

  readonly fromMap = (mapM: Vec2): Vec2 => add(mapM, this.shiftM);
  readonly toMap = (viewM: Vec2): Vec2 => subtract(viewM, this.shiftM);

  /** Empty while any of them cannot be placed. */
  locate(places: readonly Place[]): readonly Vec2[] {
    let pointsM = this.located.get(places);
    if (!pointsM) {
      const mapM = places.map((place) => placeOnMap(place, this.origin));
      pointsM = mapM.every((pointM) => pointM !== null) ? mapM.map(this.fromMap) : [];
      this.located.set(places, pointsM);
    }
    return pointsM;
  }

  /** On Earth wherever that is known, since the map's metres may count from elsewhere on another day. */
  placeAt(viewM: Vec2): Place {
    const mapM = this.toMap(viewM);
    if (!this.origin) return { xM: mapM.x, yM: mapM.y };
    const { latRad, lonRad } = toLatLon(this.origin, mapM);
    return { latDeg: toDeg(latRad), lonDeg: toDeg(lonRad) };
  }
}

/** `last` itself, with all that it has worked out, unless an origin has changed. */
export function chartOf({ telemetry }: TelemetryFrame, { config, scenery }: Scene, last: Chart): Chart {
  const origin = telemetry.origin
    ? { latRad: toRad(telemetry.origin.latDeg), lonRad: toRad(telemetry.origin.lonDeg) }
    : config.position?.kind === 'gps'
      ? config.position.origin
      : null;
  const isSame = origin?.latRad === last.origin?.latRad && origin?.lonRad === last.origin?.lonRad;
  return isSame && scenery?.origin === last.worldOrigin ? last : new Chart(origin, scenery?.origin);
}
