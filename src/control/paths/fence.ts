import type { ControlConfig } from '../config.js';
import { distance, type Vec2 } from '../math/vector.js';
import { insideM, movedInside, type Polygon } from './polygon.js';

export interface Fence {
  readonly centreM: Vec2;
  readonly radiusM: number;
}

/** A rig may have a circle, a polygon or both. Each is null while its place on the map is unknown. */
export interface Fences {
  readonly fence: Fence | null;
  readonly polygon: Polygon | null;
}

// Room for a hull that swings wide in a turn, and for a cheap GPS, which wanders three times as far as its rig file
// says. Chosen in simulation.
const MARGIN_DEVIATIONS = 8;
const MARGIN_STANDOFFS = 0.5;
// Of the margin. Lying still only needs the fixes themselves to stay inside.
const BERTH_SHARE = 0.3;

export const hasFence = ({ position }: ControlConfig): boolean =>
  position !== null && (position.fence !== null || position.polygon !== null);

/** Negative inside them all, and endlessly so with no fence. */
export const outsideFencesM = ({ fence, polygon }: Fences, pointM: Vec2): number =>
  Math.max(
    fence ? distance(pointM, fence.centreM) - fence.radiusM : -Infinity,
    polygon ? -insideM(polygon, pointM) : -Infinity,
  );

/** How far the craft keeps from a polygon's sides when it chooses its own way. */
export const fenceMarginM = ({ position, follow }: ControlConfig): number =>
  MARGIN_DEVIATIONS * (position?.noiseM ?? 0) + MARGIN_STANDOFFS * follow.standoffM;

/** Home is often on the bank. This is as near to it as the craft can lie without crossing the polygon. */
export function berthNear(config: ControlConfig, { polygon }: Fences, homeM: Vec2): Vec2 {
  if (!polygon) return homeM;
  const depthM = Math.min(BERTH_SHARE * fenceMarginM(config), polygon.sizeM / 4);
  return movedInside(polygon, homeM, depthM) ?? movedInside(polygon, homeM, depthM / 10) ?? homeM;
}
