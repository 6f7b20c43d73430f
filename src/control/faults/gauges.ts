import type { ControlConfig } from '../config.js';
import { impactDamage } from '../laws/damage.js';
import type { Impact } from '../estimation/impact.js';

/** Each of 100. They stay full on a rig that does not count them. */
export interface Reserves {
  readonly fuel: number;
  readonly health: number;
}

export const FULL: Reserves = { fuel: 100, health: 100 };

/** One thruster at full thrust burns one thruster-second a second, and so does one key's turn on the spot. */
export function burn(
  config: ControlConfig,
  reserves: Reserves,
  thrust: { readonly leftN: number; readonly rightN: number },
  dtS: number,
): Reserves {
  if (!config.fuel) return reserves;
  const burntS = ((Math.abs(thrust.leftN) + Math.abs(thrust.rightN)) / config.thrusters.maxForwardN) * dtS;
  return {
    fuel: Math.max(reserves.fuel - (100 * burntS) / config.fuel.capacityS, 0),
    health: reserves.health,
  };
}

export function suffer(config: ControlConfig, reserves: Reserves, impact: Impact): Reserves {
  if (!config.health) return reserves;
  const damage = impactDamage(impact.speedMps, impact.yawRateRadps, config.health);
  return { fuel: reserves.fuel, health: Math.max(reserves.health - damage, 0) };
}
