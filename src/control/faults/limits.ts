import type { ControlConfig } from '../config.js';
import { GRAVITY_MPS2 } from '../math/scalar.js';
import { length3 } from '../math/space.js';
import type { Vec3 } from '../math/vector.js';
import { debounce, OFF, type Debouncer } from './debouncer.js';

export interface Limits {
  readonly batteryLow: Debouncer;
  readonly batteryCritical: Debouncer;
  readonly capsized: Debouncer;
  readonly outsideFence: Debouncer;
}

export interface LimitValues {
  readonly batteryV: number | null;
  readonly gravityMps2: Vec3 | null;
  /** Negative inside. */
  readonly outsideFenceM: number | null;
}

// A pack sags for a second or two as the motors spin up, and rises a little as soon as they stop.
const LOW_FOR_S = 4;
const CRITICAL_FOR_S = 2;
const RECOVERED_SHARE = 1.03;
// Longer than a wave's slap or a collision.
const CAPSIZED_FOR_S = 0.3;
const OUTSIDE_FOR_S = 0.2;

export const WITHIN_LIMITS: Limits = {
  batteryLow: OFF,
  batteryCritical: OFF,
  capsized: OFF,
  outsideFence: OFF,
};

function stepBattery(
  debouncer: Debouncer,
  volts: number | null,
  minV: number | undefined,
  raiseS: number,
  dtS: number,
) {
  if (volts === null || minV === undefined) return debouncer;
  return debounce(debouncer, volts < minV * (debouncer.on ? RECOVERED_SHARE : 1), raiseS, dtS);
}

function isOver(gravityMps2: Vec3 | null, capsizeRad: number): boolean {
  if (!gravityMps2) return false;
  const sizeMps2 = length3(gravityMps2);
  return sizeMps2 > GRAVITY_MPS2 / 2 && gravityMps2.z < sizeMps2 * Math.cos(capsizeRad);
}

export function stepLimits(config: ControlConfig, limits: Limits, values: LimitValues, dtS: number): Limits {
  const { batteryV, gravityMps2, outsideFenceM } = values;
  const { battery } = config;
  return {
    batteryLow: stepBattery(limits.batteryLow, batteryV, battery?.lowV, LOW_FOR_S, dtS),
    batteryCritical: stepBattery(limits.batteryCritical, batteryV, battery?.criticalV, CRITICAL_FOR_S, dtS),
    capsized: debounce(limits.capsized, isOver(gravityMps2, config.safety.capsizeRad), CAPSIZED_FOR_S, dtS),
    outsideFence: debounce(limits.outsideFence, (outsideFenceM ?? 0) > 0, OUTSIDE_FOR_S, dtS),
  };
}
