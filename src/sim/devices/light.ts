import { clamp } from '../../control/math/scalar.js';
import { GaussMarkov } from '../gauss-markov.js';
import type { SimSensorParts } from './parts.js';
import { Spells } from './spells.js';

/** How the light makes a blob look in one picture. */
export interface Look {
  readonly sizeFactor: number;
  /** Its reflection extends it downward by this share of its height. */
  readonly reflectionShare: number;
}

// Estimates: clouds and the angle to the sun; glints and the camera's own exposure control; ripples.
const SLOW_S = 5;
const FAST_S = 0.2;
const RIPPLE = { deviation: 0.3, overS: 0.5 };
// The reflection's length keeps within this share of its mean.
const MAX_RIPPLE = 0.5;
// Spray, glare or a wave in the way.
const BLIND_S = [0.3, 2] as const;

/** Daylight on water, as a camera that looks for a colour meets it. */
export class Light {
  private readonly slow: GaussMarkov;
  private readonly fast: GaussMarkov;
  private readonly ripple: GaussMarkov;
  private readonly blind: Spells<true> | null;

  constructor(private readonly parts: SimSensorParts) {
    const { lightSlowShare, lightFastShare, reflectionShare, blindEveryS } = parts.flaws;
    const random = parts.random.fork('light');
    this.slow = new GaussMarkov({ deviation: lightSlowShare, overS: SLOW_S }, random.fork('slow'));
    this.fast = new GaussMarkov({ deviation: lightFastShare, overS: FAST_S }, random.fork('fast'));
    this.ripple = new GaussMarkov(
      reflectionShare > 0 ? RIPPLE : { ...RIPPLE, deviation: 0 },
      random.fork('ripple'),
    );
    const gapS = Math.max(0, blindEveryS - (BLIND_S[0] + BLIND_S[1]) / 2);
    const timing = { lastsS: BLIND_S, gapS: [0.5 * gapS, 1.5 * gapS] } as const;
    this.blind = blindEveryS > 0 ? new Spells<true>(random.fork('blind'), timing, () => true) : null;
  }

  /** Null while the camera is blinded. */
  look(): Look | null {
    const { clock, flaws } = this.parts;
    const nowS = clock.nowS();
    if (this.blind?.at(nowS)) return null;
    return {
      sizeFactor: Math.max(0, 1 + this.slow.at(nowS) + this.fast.at(nowS)),
      reflectionShare: flaws.reflectionShare * (1 + clamp(this.ripple.at(nowS), -MAX_RIPPLE, MAX_RIPPLE)),
    };
  }
}
