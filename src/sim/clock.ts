import type { Cancel, Clock } from '../hardware/host.js';

interface Timer {
  readonly atS: number;
  callback: (() => void) | null;
}

/** Simulated time. Everything in a simulation runs from its timers, one after another: that is the lockstep. */
export class SimClock implements Clock {
  private timeS = 0;
  // Latest first. There are only a dozen or so and new ones are mostly due soon, so this beats a heap.
  private readonly timers: Timer[] = [];

  nowS(): number {
    return this.timeS;
  }

  after(delayS: number, callback: () => void): Cancel {
    const timer = this.insert(this.timeS + delayS, callback);
    return () => {
      timer.callback = null;
    };
  }

  /** Timers due at the same time run in the order that they were set. */
  at(timeS: number, callback: () => void): void {
    this.insert(timeS, callback);
  }

  advanceTo(timeS: number): void {
    const { timers } = this;
    for (let next = timers.at(-1); next && next.atS <= timeS; next = timers.at(-1)) {
      timers.pop();
      this.timeS = next.atS;
      next.callback?.();
    }
    this.timeS = Math.max(this.timeS, timeS);
  }

  advance(durationS: number): void {
    this.advanceTo(this.timeS + durationS);
  }

  /** Timers still to run, so that a test can find a leak. */
  get pending(): number {
    return this.timers.filter((timer) => timer.callback).length;
  }

  private insert(timeS: number, callback: () => void): Timer {
    const { timers } = this;
    const timer: Timer = { atS: timeS > this.timeS ? timeS : this.timeS, callback };
    let index = timers.length;
    for (; index > 0; index--) {
      const sooner = timers[index - 1];
      if (!sooner || sooner.atS > timer.atS) break;
      timers[index] = sooner;
    }
    timers[index] = timer;
    return timer;
  }
}
