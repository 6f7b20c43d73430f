import type { Cancel, Clock } from '../../hardware/host.js';

export interface Pulse {
  /** When it ended. */
  readonly timeS: number;
  readonly pin: number;
  readonly widthUs: number;
}

/** A logic analyser on the board's outputs, which keeps nothing until it is asked to, and what drives its spare inputs. */
export class Pins {
  readonly heldLevels = new Map<number, boolean>();
  /** By analog channel. */
  readonly heldVolts = new Map<number, number>();
  private watchers: readonly ((pulse: Pulse) => void)[] = [];
  private readonly levels = new Map<number, boolean>();

  constructor(private readonly clock: Clock) {}

  watch(watcher: (pulse: Pulse) => void): Cancel {
    this.watchers = [...this.watchers, watcher];
    return () => {
      this.watchers = this.watchers.filter((other) => other !== watcher);
    };
  }

  /** A list that grows with every pulse from now on: on the pins given, or else on all. */
  record(...pins: number[]): Pulse[] {
    const pulses: Pulse[] = [];
    this.watch((pulse) => {
      if (pins.length === 0 || pins.includes(pulse.pin)) pulses.push(pulse);
    });
    return pulses;
  }

  /** Of an indicator or a spare output. */
  level(pin: number): boolean {
    return this.levels.get(pin) ?? false;
  }

  notePulse(pin: number, widthUs: number): void {
    for (const watcher of this.watchers) watcher({ timeS: this.clock.nowS(), pin, widthUs });
  }

  noteLevel(pin: number, high: boolean): void {
    this.levels.set(pin, high);
  }
}
