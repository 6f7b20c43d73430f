import type { SimClock } from '../../clock.js';

/** The clock, for as long as one run of a board's program lasts: cutting it silences every timer. */
export class Power {
  on = true;

  constructor(private readonly clock: SimClock) {}

  nowS(): number {
    return this.clock.nowS();
  }

  at(timeS: number, callback: () => void): void {
    this.clock.at(timeS, () => {
      if (this.on) callback();
    });
  }

  cut(): void {
    this.on = false;
  }
}
