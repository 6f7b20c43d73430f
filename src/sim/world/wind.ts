import { fromAngle, type Vec2 } from '../../control/math/vector.js';
import { GaussMarkov } from '../gauss-markov.js';
import type { Random } from '../random.js';

export interface WindSetting {
  readonly speedMps: number;
  readonly towardRad: number;
  /** One standard deviation of the speed, as a share of it, and of the direction. */
  readonly gustShare: number;
  readonly wanderRad: number;
}

/** What a craft shows to the wind. */
export interface Windage {
  /** Each is an area times its drag coefficient. */
  readonly aheadM2: number;
  readonly abeamM2: number;
  /** How far ahead of the centre of mass a side wind pushes. */
  readonly centreM: number;
}

// Estimates for the air just above a pond.
const GUST_S = 2;
const WANDER_S = 8;
// The standard atmosphere at sea level.
const AIR_KG_PER_M3 = 1.225;

/** The push of air that passes an area at a speed. */
export const windForceN = (areaM2: number, speedMps: number): number =>
  0.5 * AIR_KG_PER_M3 * areaM2 * speedMps * Math.abs(speedMps);

/** A wind that gusts and veers. It is the same everywhere. */
export class Wind {
  velocityMps: Vec2;
  private readonly gust: GaussMarkov;
  private readonly wander: GaussMarkov;

  constructor(
    private readonly setting: WindSetting,
    random: Random,
  ) {
    this.velocityMps = fromAngle(setting.towardRad, setting.speedMps);
    this.gust = new GaussMarkov({ deviation: setting.gustShare, overS: GUST_S }, random.fork('gust'));
    this.wander = new GaussMarkov({ deviation: setting.wanderRad, overS: WANDER_S }, random.fork('wander'));
  }

  step(timeS: number): void {
    const { speedMps, towardRad } = this.setting;
    this.velocityMps = fromAngle(
      towardRad + this.wander.at(timeS),
      speedMps * Math.max(0, 1 + this.gust.at(timeS)),
    );
  }
}
