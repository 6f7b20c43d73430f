import type { CraftConfig } from '../../control/config.js';
import { wrapAngle } from '../../control/math/scalar.js';
import {
  add,
  angleOf,
  distance,
  length,
  scale,
  subtract,
  unit,
  type Vec2,
} from '../../control/math/vector.js';
import type { Truth } from '../world/truth.js';

export interface Keys {
  readonly left: boolean;
  readonly right: boolean;
}

// How a practised player flies, found by trial on the three presets.
const CORRECT_WITHIN_S = 1.5;
const LOOK_AHEAD_S = 0.4;
const AIMED_RAD = 0.25;
const GOOD_ENOUGH_SHARE = 0.25;

/** A player who sees the whole course from above, and has only the two thruster keys. */
export class KeyPilot {
  private readonly pointsM: Vec2[];

  constructor(
    pointsM: readonly Vec2[],
    private readonly speedMps: number,
    private readonly reachM: number,
    private readonly craft: CraftConfig,
  ) {
    this.pointsM = [...pointsM];
  }

  get pointsLeft(): number {
    return this.pointsM.length;
  }

  keys({ positionM, velocityMps, headingRad, yawRateRadps }: Truth): Keys {
    if (this.pointsM[0] && distance(this.pointsM[0], positionM) < this.reachM) this.pointsM.shift();
    const [goalM] = this.pointsM;
    if (!goalM) return { left: false, right: false };

    const { surgeDrag, massKg } = this.craft;
    const wantedMps = scale(unit(subtract(goalM, positionM)), this.speedMps);
    const errorMps = subtract(wantedMps, velocityMps);
    // The bow points where the push is needed: against the drag, and to correct the velocity.
    const dragPerS = (surgeDrag.linear + surgeDrag.quadratic * this.speedMps) / massKg;
    const pushMps2 = add(scale(errorMps, 1 / CORRECT_WITHIN_S), scale(wantedMps, dragPerS));
    const offRad = wrapAngle(angleOf(pushMps2) - headingRad);
    const willBeOffRad = offRad - yawRateRadps * LOOK_AHEAD_S;
    // The left thruster turns the craft to the right.
    if (Math.abs(willBeOffRad) > AIMED_RAD) return { left: willBeOffRad < 0, right: willBeOffRad > 0 };

    const lacksMps = length(errorMps) * Math.cos(angleOf(errorMps) - headingRad);
    const both = Math.abs(offRad) < 2 * AIMED_RAD && lacksMps > GOOD_ENOUGH_SHARE * this.speedMps;
    return { left: both, right: both };
  }
}
