import { clamp } from '../control/math/scalar.js';
import type { HullParameters } from './hull-parameters.js';
import { SERIES_STEP_S, type Series } from './series.js';

/**
 * What decides when a motor must start afresh. A start comes or goes whole as these change, so they are searched
 * for apart from the parameters that change the thrust smoothly.
 */
export interface Restarts {
  /** The least throttle that each ESC takes as a call to turn. */
  readonly leftAhead: number;
  readonly leftAstern: number;
  readonly rightAhead: number;
  readonly rightAstern: number;
  /** After a pause shorter than this a motor is still turning, and needs no start. */
  readonly freewheelS: number;
}

/** One thruster's thrust in each step, before its lag, as a share of full forward. */
function thrustsOfSide(
  hull: HullParameters,
  restarts: Restarts,
  series: Series,
  side: 'left' | 'right',
): Float64Array {
  const sign = side === 'left' ? 1 : -1;
  const throttles = series[side];
  const [neutral, startS] = [hull[`${side}Neutral`], hull[`${side}StartS`]];
  const [ahead, astern] = [restarts[`${side}Ahead`], restarts[`${side}Astern`]];
  const deadband = hull.deadband + sign * hull.deadbandSplit;
  const strength = 1 + sign * hull.balance;
  const thrusts = new Float64Array(throttles.length);
  let direction = 0;
  let idleS = Infinity;
  let waitS = 0;
  for (let i = 0; i < throttles.length; i++) {
    const throttle = throttles[i] ?? 0;
    const way = throttle > 0 ? 1 : -1;
    if (throttle > ahead || throttle < -astern) {
      const stopped = idleS > restarts.freewheelS;
      if (stopped || way !== direction) waitS = startS + (stopped ? 0 : hull.reversalS);
      direction = way;
      idleS = 0;
    } else idleS += SERIES_STEP_S;
    const running =
      way === direction && idleS <= restarts.freewheelS ? clamp(1 - waitS / SERIES_STEP_S, 0, 1) : 0;
    waitS -= SERIES_STEP_S;
    const edge = deadband + way * neutral;
    const u = (way * throttle - edge) / (1 - edge);
    if (u <= 0 || throttle === 0) continue;
    thrusts[i] = running * strength * u * (1 - hull.expo + hull.expo * u) * (way < 0 ? -hull.reverse : 1);
  }
  return thrusts;
}

/** What the recorded throttles ask of the propellers, once the ESCs and the supply have had their say. */
export function thrustsOf(
  hull: HullParameters,
  restarts: Restarts,
  series: Series,
): { left: Float64Array; right: Float64Array } {
  const left = thrustsOfSide(hull, restarts, series, 'left');
  const right = thrustsOfSide(hull, restarts, series, 'right');
  if (hull.sag === 0) return { left, right };
  for (let i = 0; i < left.length; i++) {
    const load = ((series.left[i] ?? 0) ** 2 + (series.right[i] ?? 0) ** 2) / 2;
    // Full thrust is that of one thruster alone, which is half load.
    const supply = 1 - hull.sag * (load - 0.5);
    left[i] = (left[i] ?? 0) * supply;
    right[i] = (right[i] ?? 0) * supply;
  }
  return { left, right };
}
