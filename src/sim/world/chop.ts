import { GRAVITY_MPS2, TURN_RAD } from '../../control/math/scalar.js';
import type { Vec2 } from '../../control/math/vector.js';
import type { Random } from '../random.js';
import { STEP_S } from './step.js';

export interface ChopSetting {
  /** The significant height, trough to crest: four standard deviations of the surface. */
  readonly heightM: number;
  readonly periodS: number;
  readonly towardRad: number;
  /** The trains' directions lie up to this far either side. */
  readonly spreadRad: number;
}

/** What the waves do to a hull that rides them. */
export interface Ride {
  readonly heaveM: number;
  readonly rollRad: number;
  readonly pitchRad: number;
  /** The water's own motion, which carries the hull and turns it. */
  readonly flowMps: Vec2;
  readonly turnRadps: number;
}

export const FLAT: Ride = { heaveM: 0, rollRad: 0, pitchRad: 0, flowMps: { x: 0, y: 0 }, turnRadps: 0 };

interface Train {
  readonly amplitudeM: number;
  /** The same, averaged over the hull's footprint. */
  readonly feltM: number;
  readonly radps: number;
  readonly radPerM: number;
  readonly towardX: number;
  readonly towardY: number;
  readonly phaseRad: number;
}

// Enough that the pattern does not repeat. Their periods lie within this share of the one given.
const TRAINS = 5;
const PERIOD_SPREAD = 0.25;
// (L^2 - B^2) / (L^2 + B^2) for a hull about half as wide as it is long: 1 is a stick, and 0 a disc, which waves cannot turn.
const SLENDERNESS = 0.55;
// The waves build up over this time, so that the hull does not start with a jolt.
const BUILD_UP_S = 1;

/** Small deep-water waves, by linear theory: a sum of sine trains. */
export class Chop {
  ride = FLAT;
  /** The ride's rates of change over the last step. */
  heaveMps2 = 0;
  rollRadps = 0;
  pitchRadps = 0;
  private heaveMps = 0;
  private timeS = 0;
  private readonly trains: readonly Train[];

  constructor({ heightM, periodS, towardRad, spreadRad }: ChopSetting, hullRadiusM: number, random: Random) {
    const amplitudeM = (heightM / 4) * Math.sqrt(2 / TRAINS);
    this.trains = Array.from({ length: TRAINS }, (_, index) => {
      // Each has a band of periods to itself, so that no two beat slowly against each other.
      const band = (2 * (index + random.between(0.25, 0.75))) / TRAINS - 1;
      const radps = TURN_RAD / (periodS * (1 + PERIOD_SPREAD * band));
      const radPerM = (radps * radps) / GRAVITY_MPS2;
      const angleRad = towardRad + random.between(-spreadRad, spreadRad);
      return {
        amplitudeM,
        // A hull bridges waves that are shorter than itself. This is close to the mean of a wave over a disc.
        feltM: amplitudeM * Math.exp(-((radPerM * hullRadiusM) ** 2) / 8),
        radps,
        radPerM,
        towardX: Math.cos(angleRad),
        towardY: Math.sin(angleRad),
        phaseRad: random.between(0, TURN_RAD),
      };
    });
  }

  /** The height of the surface, as it lifts a small float. */
  surfaceM({ x, y }: Vec2): number {
    let heightM = 0;
    for (const train of this.trains) heightM += train.amplitudeM * Math.cos(this.phaseOf(train, x, y));
    return this.built * heightM;
  }

  step(timeS: number, hull: { readonly xM: number; readonly yM: number; readonly headingRad: number }): void {
    this.timeS = timeS;
    const { built, ride: last } = this;
    const bowX = Math.cos(hull.headingRad);
    const bowY = Math.sin(hull.headingRad);
    const ride = { heaveM: 0, rollRad: 0, pitchRad: 0, flowMps: { x: 0, y: 0 }, turnRadps: 0 };
    for (const train of this.trains) {
      const { radps, radPerM, towardX, towardY } = train;
      const phaseRad = this.phaseOf(train, hull.xM, hull.yM);
      const heightM = built * train.feltM * Math.cos(phaseRad);
      const slope = -built * train.feltM * radPerM * Math.sin(phaseRad);
      const ahead = towardX * bowX + towardY * bowY;
      const left = towardY * bowX - towardX * bowY;
      ride.heaveM += heightM;
      ride.rollRad += slope * left;
      ride.pitchRad -= slope * ahead;
      // The water goes round in circles, forward at the crest.
      ride.flowMps.x += radps * heightM * towardX;
      ride.flowMps.y += radps * heightM * towardY;
      // In an oblique wave the bow and the stern are carried sideways at different speeds.
      ride.turnRadps += SLENDERNESS * radps * slope * ahead * left;
    }
    const heaveMps = (ride.heaveM - last.heaveM) / STEP_S;
    this.heaveMps2 = (heaveMps - this.heaveMps) / STEP_S;
    this.heaveMps = heaveMps;
    this.rollRadps = (ride.rollRad - last.rollRad) / STEP_S;
    this.pitchRadps = (ride.pitchRad - last.pitchRad) / STEP_S;
    this.ride = ride;
  }

  private get built(): number {
    const share = Math.min(this.timeS / BUILD_UP_S, 1);
    return share * share * (3 - 2 * share);
  }

  private phaseOf({ radPerM, towardX, towardY, radps, phaseRad }: Train, xM: number, yM: number): number {
    return radPerM * (xM * towardX + yM * towardY) - radps * this.timeS + phaseRad;
  }
}
