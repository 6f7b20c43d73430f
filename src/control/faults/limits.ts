import type { ControlConfig } from '../config.js';
import { GRAVITY_MPS2 } from '../math/scalar.js';
import { length3 } from '../math/space.js';
import type { Vec3 } from '../math/vector.js';

/** A condition that must last before it counts, and must be gone for a while before it is forgotten. */
export interface Alarm {
  readonly on: boolean;
  /** How much evidence there is for a change. */
  readonly doubtS: number;
}

export interface Alarms {
  readonly batteryLow: Alarm;
  readonly batteryCritical: Alarm;
  readonly capsized: Alarm;
  readonly outsideFence: Alarm;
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

const OFF: Alarm = { on: false, doubtS: 0 };
export const NO_ALARMS: Alarms = { batteryLow: OFF, batteryCritical: OFF, capsized: OFF, outsideFence: OFF };

function stepAlarm(alarm: Alarm, present: boolean, raiseS: number, dtS: number): Alarm {
  // Doubt drains rather than vanishes, so that one noisy reading cannot start the count again.
  if (present === alarm.on)
    return alarm.doubtS === 0 ? alarm : { on: alarm.on, doubtS: Math.max(alarm.doubtS - dtS, 0) };
  const doubtS = alarm.doubtS + dtS;
  return doubtS >= (present ? raiseS : CLEAR_FOR_S) ? { on: present, doubtS: 0 } : { on: alarm.on, doubtS };
}

function stepBattery(
  alarm: Alarm,
  volts: number | null,
  minV: number | undefined,
  raiseS: number,
  dtS: number,
) {
  if (volts === null || minV === undefined) return alarm;
  return stepAlarm(alarm, volts < minV * (alarm.on ? RECOVERED_SHARE : 1), raiseS, dtS);
}

function isOver(gravityMps2: Vec3 | null, capsizeRad: number): boolean {
  if (!gravityMps2) return false;
  const sizeMps2 = length3(gravityMps2);
  return sizeMps2 > GRAVITY_MPS2 / 2 && gravityMps2.z < sizeMps2 * Math.cos(capsizeRad);
}

export function stepAlarms(config: ControlConfig, alarms: Alarms, readings: Readings, dtS: number): Alarms {
  const { batteryV, gravityMps2, outsideFenceM } = readings;
  const { battery } = config;
  return {
    batteryLow: stepBattery(alarms.batteryLow, batteryV, battery?.lowV, LOW_FOR_S, dtS),
    batteryCritical: stepBattery(alarms.batteryCritical, batteryV, battery?.criticalV, CRITICAL_FOR_S, dtS),
    capsized: stepAlarm(alarms.capsized, isOver(gravityMps2, config.safety.capsizeRad), CAPSIZED_FOR_S, dtS),
    outsideFence: stepAlarm(alarms.outsideFence, (outsideFenceM ?? 0) > 0, OUTSIDE_FOR_S, dtS),
  };
}
