import type { ControlConfig } from '../config.js';
import type { Impact } from '../estimation/impact.js';
import { impactDamage } from '../laws/damage.js';
import type { Pair } from '../model/thrust-curve.js';
import { faultOf, type Fault } from './fault.js';

/** Each of 100. They stay full on a rig that does not count them. */
export interface Gauges {
  readonly fuel: number;
  readonly health: number;
}

export const FULL_GAUGES: Gauges = { fuel: 100, health: 100 };

/** One thruster at full thrust burns one thruster-second a second, and so does one key's turn on the spot. */
export function burnFuel(config: ControlConfig, gauges: Gauges, thrustN: Pair, dtS: number): Gauges {
  if (!config.fuel) return gauges;
  const burntS = ((Math.abs(thrustN.left) + Math.abs(thrustN.right)) / config.thrusters.maxForwardN) * dtS;
  return {
    fuel: Math.max(gauges.fuel - (100 * burntS) / config.fuel.capacityS, 0),
    health: gauges.health,
  };
}

export function applyDamage(config: ControlConfig, gauges: Gauges, impact: Impact): Gauges {
  if (!config.health) return gauges;
  const damage = impactDamage(impact.speedMps, impact.yawRateRadps, config.health);
  return { fuel: gauges.fuel, health: Math.max(gauges.health - damage, 0) };
}

/** Health is shown rounded up, so the cost is worked out from the figures that the user sees. */
export function impactFault(before: Gauges, after: Gauges): Fault {
  const left = Math.ceil(after.health);
  const lost = Math.ceil(before.health) - left;
  return lost > 0
    ? { code: 'impact', text: `The craft was struck, which cost ${lost} health and leaves ${left}.` }
    : faultOf('impact');
}
