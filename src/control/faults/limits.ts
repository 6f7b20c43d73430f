import type { ControlConfig } from '../config.js';
import { GRAVITY_MPS2 } from '../math/scalar.js';
import { length3 } from '../math/space.js';
import type { Vec3 } from '../math/vector.js';

/** A condition that must last before it counts, and must be gone for a while before it is forgotten. */
export interface Debouncer {
  readonly on: boolean;
  /** How long the condition has disagreed with `on`. */
  readonly changingS: number;
}

export interface Limits {
  readonly batteryLow: Debouncer;
  readonly batteryCritical: Debouncer;
  readonly capsized: Debouncer;
  readonly outsideFence: Debouncer;
}

export interface Readings {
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
const CLEAR_FOR_S = 1;

const OFF: Debouncer = { on: false, changingS: 0 };
export const WITHIN_LIMITS: Limits = {
  batteryLow: OFF,
  batteryCritical: OFF,
  capsized: OFF,
  outsideFence: OFF,
};

function debounce(debouncer: Debouncer, present: boolean, raiseS: number, dtS: number): Debouncer {
  // The count drains rather than vanishes, so that one noisy reading cannot start the count again.
  if (present === debouncer.on)
    return debouncer.changingS === 0
      ? debouncer
      : { on: debouncer.on, changingS: Math.max(debouncer.changingS - dtS, 0) };
  const changingS = debouncer.changingS + dtS;
  return changingS >= (present ? raiseS : CLEAR_FOR_S)
    ? { on: present, changingS: 0 }
    : { on: debouncer.on, changingS };
}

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

export function stepLimits(config: ControlConfig, limits: Limits, readings: Readings, dtS: number): Limits {
  const { batteryV, gravityMps2, outsideFenceM } = readings;
  const { battery } = config;
  return {
    batteryLow: stepBattery(limits.batteryLow, batteryV, battery?.lowV, LOW_FOR_S, dtS),
    batteryCritical: stepBattery(limits.batteryCritical, batteryV, battery?.criticalV, CRITICAL_FOR_S, dtS),
    capsized: debounce(limits.capsized, isOver(gravityMps2, config.safety.capsizeRad), CAPSIZED_FOR_S, dtS),
    outsideFence: debounce(limits.outsideFence, (outsideFenceM ?? 0) > 0, OUTSIDE_FOR_S, dtS),
  };
}
