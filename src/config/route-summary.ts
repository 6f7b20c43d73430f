import type { ControlConfig } from '../control/config.js';
import { toRad } from '../control/math/scalar.js';
import { distance, ZERO, type Vec2 } from '../control/math/vector.js';
import { around } from '../control/paths/parametric.js';
import { isOnMap, placeOnMap, type Route } from '../control/paths/route.js';

/** The length of the leg that ends at each point. The first has none, unless the route repeats. */
export const legLengthsM = (pointsM: readonly Vec2[], repeats = false): number[] =>
  pointsM.map((pointM, index) => (index > 0 || repeats ? distance(around(pointsM, index - 1), pointM) : 0));

/** One round at each leg's speed, with the waits. It allows nothing for corners or weather. */
export function routeTimeS({ mission, craft }: ControlConfig, { waypoints, end }: Route): number {
  const [first] = waypoints;
  const origin =
    !first || isOnMap(first) ? null : { latRad: toRad(first.latDeg), lonRad: toRad(first.lonDeg) };
  const legsM = legLengthsM(
    waypoints.map((waypoint) => placeOnMap(waypoint, origin) ?? ZERO),
    end === 'repeat',
  );
  return waypoints.reduce(
    (sumS, { speedMps = mission.speedMps, waitS = 0 }, index) =>
      sumS + waitS + (legsM[index] ?? 0) / Math.min(speedMps, craft.maxSpeedMps),
    0,
  );
}

/** Null if the route ends before an untouched gamepad would count as lost. */
export function unattendedWarning(control: ControlConfig, route: Route): string | null {
  const timeS = routeTimeS(control, route);
  const { unattendedS, operatorLost } = control.safety;
  if (operatorLost === 'continue' || (timeS < unattendedS && route.end !== 'repeat')) return null;
  const lasts = route.end === 'repeat' ? 'repeats for ever' : `takes over ${timeS.toFixed(0)} s`;
  return (
    `The route ${lasts}, and this rig ends an automatic mode after ${unattendedS} s with no operator. ` +
    'Stay at the controls, or raise [safety] unattended_s.'
  );
}
