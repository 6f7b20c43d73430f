import { wrapAngle } from './scalar.js';
import type { Vec2 } from './vector.js';

export interface LatLon {
  readonly latRad: number;
  readonly lonRad: number;
}

// WGS 84.
const EQUATOR_RADIUS_M = 6_378_137;
const ECCENTRICITY_SQUARED = 6.69437999014e-3;

function metresPerRad({ latRad }: LatLon): Vec2 {
  const w = 1 - ECCENTRICITY_SQUARED * Math.sin(latRad) ** 2;
  const normalM = EQUATOR_RADIUS_M / Math.sqrt(w);
  return { x: normalM * Math.cos(latRad), y: (normalM * (1 - ECCENTRICITY_SQUARED)) / w };
}

/** Metres east (x) and north (y) of an origin. Flat, which is good to centimetres across a pond. */
export function toLocalM(origin: LatLon, point: LatLon): Vec2 {
  const size = metresPerRad(origin);
  return { x: wrapAngle(point.lonRad - origin.lonRad) * size.x, y: (point.latRad - origin.latRad) * size.y };
}

export function toLatLon(origin: LatLon, pointM: Vec2): LatLon {
  const size = metresPerRad(origin);
  return { latRad: origin.latRad + pointM.y / size.y, lonRad: wrapAngle(origin.lonRad + pointM.x / size.x) };
}
