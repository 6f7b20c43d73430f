import type { ControlConfig } from '../config.js';
import type { Estimated } from '../estimation/estimator.js';
import { GRAVITY_MPS2 } from '../math/scalar.js';
import { length3 } from '../math/space.js';
import type { Vec3 } from '../math/vector.js';
import { outsideFencesM } from '../paths/fence.js';
import { debounce, OFF, type Debouncer } from './debouncer.js';

export interface Limits {
  readonly capsized: Debouncer;
  readonly outsideFence: Debouncer;
}

// Longer than a wave's slap or a collision.
const CAPSIZED_FOR_S = 0.3;
const OUTSIDE_FOR_S = 0.2;

export const WITHIN_LIMITS: Limits = { capsized: OFF, outsideFence: OFF };

function isOver(gravityMps2: Vec3 | null, capsizeRad: number): boolean {
  if (!gravityMps2) return false;
  const sizeMps2 = length3(gravityMps2);
  return sizeMps2 > GRAVITY_MPS2 / 2 && gravityMps2.z < sizeMps2 * Math.cos(capsizeRad);
}

export function stepLimits(
  config: ControlConfig,
  last: Limits,
  { estimate, inertial }: Estimated,
  dtS: number,
): Limits {
  const isOutside = estimate.hasFix && outsideFencesM(estimate.places, estimate.own.positionM) > 0;
  return {
    capsized: debounce(
      last.capsized,
      isOver(inertial.gravityMps2, config.safety.capsizeRad),
      CAPSIZED_FOR_S,
      dtS,
    ),
    outsideFence: debounce(last.outsideFence, isOutside, OUTSIDE_FOR_S, dtS),
  };
}
