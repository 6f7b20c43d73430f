import type { ControlConfig } from '../../control/config.js';
import type { RigAction } from '../../control/inputs.js';
import type { Vec2 } from '../../control/math/vector.js';
import { polygonOnMap } from '../../control/paths/polygon.js';
import { placeOnMap } from '../../control/paths/route.js';
import type { Context } from './measures.js';

/** Where the route and the fences lie in the world, by the rig and its files and not by the controller. */
export function layoutOf(
  { position, mission }: ControlConfig,
  actions: readonly RigAction[],
  startM: Vec2,
): Pick<Context, 'routeM' | 'fences'> {
  const origin = position?.origin ?? null;
  const route = actions.findLast((action) => action.kind === 'mission') ?? mission.route;
  const corners = actions.findLast((action) => action.kind === 'fence')?.corners ?? position?.polygon;
  const circle = position?.fence;
  return {
    routeM: route?.waypoints.flatMap((waypoint) => placeOnMap(waypoint, origin) ?? []) ?? [],
    fences: {
      fence: circle ? { centreM: circle.centreM ?? startM, radiusM: circle.radiusM } : null,
      polygon: corners ? polygonOnMap(corners, origin) : null,
    },
  };
}
