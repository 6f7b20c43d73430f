import type { Cancel, Clock } from '../hardware/host.js';
import { LOOP_HZ, type LoopRate } from '../hardware/loop-rate.js';

// A timer takes over when the IMU's samples stop, so driving never depends on them.
const FALLBACK_PERIOD_S = 0.02;
const FALLBACK_AFTER_S = 0.015;
const SAMPLE_OVERDUE_PERIODS = 1.5;
// The board's clock may run half a percent fast.
const PERIOD_SHARE = 0.99;

/** Decides when the loop ticks: for each of the IMU's samples, or else on a timer. */
export class LoopPacer {
  tickedAtS: number;
  private sampledAtS = -Infinity;
  private dueS = -Infinity;
  private cancelTimer: Cancel | null = null;

  constructor(
    private readonly clock: Clock,
    private readonly rate: LoopRate,
    private readonly tick: () => void,
  ) {
    this.tickedAtS = clock.nowS();
  }

  start(): void {
    this.cancelTimer = this.clock.after(0, this.onTimer);
  }

  close(): void {
    this.cancelTimer?.();
  }

  readonly onImuSample = (): void => {
    const nowS = this.clock.nowS();
    const hz = this.rate.value;
    // A user's driver may keep to the usual rate whatever the loop's. Its spare samples wait for the next tick.
    if (hz < LOOP_HZ.usual) {
      if (nowS < this.dueS) return;
      this.dueS = Math.max(this.dueS + PERIOD_SHARE / hz, nowS);
    }
    this.sampledAtS = nowS;
    this.tick();
  };

  private readonly onTimer = (): void => {
    this.cancelTimer = this.clock.after(FALLBACK_PERIOD_S, this.onTimer);
    const nowS = this.clock.nowS();
    const isOverdue = nowS - this.sampledAtS >= SAMPLE_OVERDUE_PERIODS / this.rate.value;
    if (isOverdue && nowS - this.tickedAtS >= FALLBACK_AFTER_S) this.tick();
  };
}
