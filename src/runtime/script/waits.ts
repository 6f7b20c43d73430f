import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CraftRuntime, Telemetry } from '../types.js';

// Telemetry's own period, so that a simulated script is no slower to react than a real one.
const STEP_S = 0.05;

interface Wait {
  /** It may throw, to end the wait with that error. */
  readonly isOver: (telemetry: Telemetry) => unknown;
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
}

/** Promises that settle by a craft's telemetry. While one is open, a simulation's time passes. */
export class Waits {
  private readonly open = new Set<Wait>();
  private advancing = false;

  constructor(private readonly craft: CraftRuntime) {}

  get any(): boolean {
    return this.open.size > 0;
  }

  add(isOver: Wait['isOver']): Promise<void> {
    const over = new Promise<void>((resolve, reject) => this.open.add({ isOver, resolve, reject }));
    this.passTime().catch((error: unknown) => this.rejectAll(error));
    return over;
  }

  /** It runs inside a tick, where an error from the user's own condition must not get out. */
  check(telemetry: Telemetry): void {
    for (const wait of this.open) {
      try {
        if (!wait.isOver(telemetry)) continue;
        wait.resolve();
      } catch (error) {
        wait.reject(error);
      }
      this.open.delete(wait);
    }
  }

  rejectAll(error: unknown): void {
    for (const { reject } of this.open) reject(error);
    this.open.clear();
  }

  private async passTime(): Promise<void> {
    const { lockstep } = this.craft;
    if (this.advancing || !lockstep) return;
    this.advancing = true;
    try {
      // The script gets as far as it can before time moves on, so that every run is the same.
      for (;;) {
        await nextTurn();
        if (!this.any || !lockstep.isStill()) return;
        lockstep.advance(STEP_S);
      }
    } finally {
      this.advancing = false;
    }
  }
}
