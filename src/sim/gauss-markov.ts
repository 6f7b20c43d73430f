import type { Random } from './random.js';

/** How far something strays from its mean, as one standard deviation, and over how long it forgets where it was. */
export interface Spread {
  readonly deviation: number;
  readonly overS: number;
}

/** A value that wanders about zero: a first-order Gauss-Markov process. */
export class GaussMarkov {
  private value = 0;
  private atS = -Infinity;

  constructor(
    private readonly spread: Spread,
    private readonly random: Random,
  ) {}

  at(nowS: number): number {
    const { deviation, overS } = this.spread;
    if (deviation === 0) return 0;
    const kept = Math.exp((this.atS - nowS) / overS);
    this.atS = nowS;
    return (this.value = kept * this.value + this.random.normal(deviation * Math.sqrt(1 - kept * kept)));
  }
}
