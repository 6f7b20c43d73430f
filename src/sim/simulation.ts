import type { Observable } from 'rxjs';
import type { Controls, DrivingMode } from '../control/inputs.js';
import type { Vec2 } from '../control/math/vector.js';
import type { Craft, Telemetry } from '../runtime/types.js';
import type { Faults } from './faults.js';
import type { Pacer } from './real-time.js';
import type { ScenarioVerdict } from './scenario/verdict.js';
import type { SimSparePins } from './spare-pins.js';
import type { Truth } from './world/truth.js';

/** How a run went, as measured in the simulated world. */
export interface Result extends ScenarioVerdict {
  readonly scenario: string | null;
  readonly rig: string;
  readonly seed: number;
  /** From power-on. */
  readonly simulatedS: number;
  /** To the first marker; null when there is none. */
  readonly closestRangeM: number | null;
  readonly finalRangeM: number | null;
  /** The craft's own last word on its state, which often explains a failure. */
  readonly reason: string;
}

/** A simulated craft with the real controller running on it. Time passes only when a method lets it. */
export interface Simulation {
  readonly craft: Craft;
  /** What the controller reports. */
  readonly telemetry$: Observable<Telemetry>;
  /** A person with a gamepad, or with the rig's radio. */
  readonly operator: {
    /** Waits until the craft is ready, presses Start, and waits until it is armed. */
    arm(): void;
    stop(): void;
    choose(mode: DrivingMode): void;
    /** Controls that are left out go to rest. */
    move(controls?: Partial<Controls>): void;
  };
  readonly faults: Faults;
  readonly sparePins: SimSparePins;
  /** True once the scenario has run its course. The world goes on for as long as time is let pass. */
  readonly ended: boolean;
  truth(): Truth;
  /** Takes a marker off its route and carries it to a place: at once, unless a speed is given. */
  moveMarker(index: number, toM: Vec2, speedMps?: number): void;
  /** Lets simulated time pass, as quickly as the computer can. */
  advance(durationS: number): void;
  /** Advances until `holds` has been true for `forS`. Throws, naming the seed, if it does not begin in time. */
  until(what: string, holds: (truth: Truth) => boolean, limits: { withinS: number; forS?: number }): void;
  /** Advances for `forS`, and throws as soon as `holds` is false. */
  always(what: string, holds: (truth: Truth) => boolean, limits: { forS: number }): void;
  /** Advances to the scenario's end. */
  finish(): Result;
  /** As it stood at the scenario's end, or else as it stands now. */
  result(): Result;
  /** Lets simulated time keep pace with the wall clock, until the simulation is closed. */
  realTime(): Pacer;
  close(): Promise<void>;
}
