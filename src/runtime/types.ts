import type { Observable } from 'rxjs';
import type { ControlConfig } from '../control/config.js';
import type { Inputs } from '../control/inputs.js';
import type { Command, ControlEvent } from '../control/outputs.js';
import type { ControlState } from '../control/step.js';
import type { CameraView } from '../hardware/camera.js';
import type { HardwareConfig } from '../hardware/config.js';
import type { Operator } from '../hardware/operator.js';
import type { Board } from '../hardware/spare/components.js';
import type { Script } from './script/pilot.js';
import type { Telemetry } from './telemetry.js';

export type { Telemetry };

/** A rig file, loaded and checked. */
export interface Rig {
  readonly name: string;
  /** Null for a preset, or for text that came from no file. */
  readonly path: string | null;
  /** The file as it was read. Logs store this, since it is the form that later releases can open. */
  readonly text: string;
  readonly control: ControlConfig;
  readonly hardware: HardwareConfig;
}

/** One pass of the control loop. The inputs alone reproduce the rest. */
export interface Tick {
  readonly inputs: Inputs;
  readonly command: Command;
  readonly events: readonly ControlEvent[];
  /** After the step. */
  readonly state: ControlState;
}

export interface OperatorOptions {
  /** The operator counts as gone after this long with no `move` or `act`. */
  readonly timeoutS?: number;
  /** Lets any other operator take over by moving a control or choosing a mode, as a demonstration should. */
  readonly yields?: boolean;
  /** These controls are in somebody's hands. A person takes over from a program, and never the other way round. */
  readonly person?: boolean;
}

/** The options that only the project's own operators have. */
export interface SlotOptions extends OperatorOptions {
  /** A pad whose axes are numbered wrongly, or a radio whose throttle was left open, is held from the start. */
  readonly mayArriveHeld?: boolean;
  /** A page may come and go. It can stop the craft without taking the controls, and is forgotten once it has left. */
  readonly transient?: boolean;
}

/** A running craft, real or simulated. */
export interface Craft {
  /** Twenty times a second and at every change of state. Completes when the craft closes. */
  readonly telemetry$: Observable<Telemetry>;
  readonly events$: Observable<ControlEvent>;
  /** For a johnny-five `Led`, `Button` or `Sensor` on the rig file's spare pins. */
  readonly board: Board;
  telemetry(): Telemetry;
  /** Adds a way to drive. It is absent until its first `move` or `act`. */
  addOperator(name: string, options?: OperatorOptions): Operator;
  /**
   * Runs a script, and gives what it returns. It settles once the craft is disarmed, so that a program which then
   * closes the craft cuts short neither a person who has taken over nor a failsafe's way home.
   */
  runScript<Result>(script: Script<Result>): Promise<Result>;
  /** The cockpit's address, with its token, once it is being served. Null if there is none. */
  cockpitUrl(): Promise<string | null>;
  /** The log's file, once it has been opened. Null if there is none. */
  logPath(): Promise<string | null>;
  /** Stops both thrusters in one write, then lets go of every device, finishes the log and ends the cockpit. */
  close(): Promise<void>;
}

/** The cockpit and the log that belong to a craft. They are closed after it. */
export type Outputs = Pick<Craft, 'cockpitUrl' | 'logPath' | 'close'>;

export interface Lockstep {
  /** False while the simulation keeps pace with the wall clock by itself. */
  isStill(): boolean;
  /** True while somebody has paused a simulation that keeps pace. */
  isPaused(): boolean;
  advance(durationS: number): void;
}

/** A craft with its loaded rig, which is not part of the public interface. */
export interface CraftRuntime extends Craft {
  readonly rig: Rig;
  /** The built-in camera's picture; null if the rig has no such camera. */
  readonly cameraView?: CameraView | null;
  /** The reason of each stop that an operator gives while the craft is disarmed. */
  readonly disarmedStops$: Observable<string>;
  /** A simulation's way to let time pass while a script waits. */
  lockstep: Lockstep | null;
  addOperator(name: string, options?: SlotOptions): Operator;
}
