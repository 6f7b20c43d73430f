import type { HomingParameters } from '../control/config.js';
import type { Vec2 } from '../control/math/vector.js';
import type { CameraView } from '../hardware/camera.js';
import type { TruthSource } from '../recording/truth.js';
import type { RaceState } from './race.js';

/** What the page offers to choose from. */
export interface SimulatorMenu {
  readonly rig: string;
  readonly rigs: readonly string[];
  readonly scenario: string;
  readonly scenarios: readonly { readonly name: string; readonly description: string }[];
  readonly weather: string;
  readonly weathers: readonly string[];
  /** Nothing else can be chosen, and there is no restart. */
  readonly fixed?: boolean;
  readonly faults: readonly { readonly name: string; readonly label: string }[];
}

export interface SimulatorState {
  readonly paused: boolean;
  /** Simulated seconds to a real one. */
  readonly speed: number;
  /** The names of the faults that are on. */
  readonly faults: readonly string[];
  /** Left out unless the scenario has a course. */
  readonly race?: RaceState;
}

/** All that the cockpit needs of a running simulation. It passes on only names that are in the menu. */
export interface Simulator extends TruthSource {
  readonly menu: SimulatorMenu;
  /** What the turret would see, for a craft that has no built-in camera. */
  readonly turretView?: Pick<CameraView, 'preview'>;
  state(): SimulatorState;
  setPaused(paused: boolean): void;
  setSpeed(speed: number): void;
  setFault(name: string, on: boolean): void;
  /** `index` counts through `truth().markers`. The marker leaves its own course and stays where it is put. */
  moveMarker(index: number, positionM: Vec2): void;
  /** They reach the controller with its next tick, as an input that the log keeps. */
  setHoming(parameters: HomingParameters): void;
  /** Lets the scenario's own pilot drive a craft that is waiting at the start of a course. Throws if none is. */
  demonstrate(): void;
  /** Starts afresh: closes the craft, and attaches the new one to the sidecar. If that fails, the old craft runs on. */
  choose(rig: string, scenario: string, weather: string): Promise<void> | void;
}
