import { initialActuators, type ActuatorState } from './actuation/actuate.js';
import type { ControlConfig } from './config.js';
import { initialEstimator, type EstimatorState } from './estimation/estimator.js';
import { INITIAL_MONITORS, type MonitorState } from './faults/monitors.js';
import { INITIAL_SENSING, type SensingState } from './sensing/sense.js';
import type { ActiveMode } from './supervisor/failsafe.js';
import { initialModeState, type ModeState } from './supervisor/mode-change.js';
import { STARTING_UP, type StatusMessage } from './supervisor/status-message.js';

/** Goes up with any change to what the stages remember, so that a log's checkpoints are never misread. */
export const STATE_VERSION = 5;

/** All that the controller remembers. Plain data, never changed in place, and the same after a trip through JSON. */
export interface StageStates {
  readonly sensing: SensingState;
  readonly estimator: EstimatorState;
  readonly monitors: MonitorState;
  readonly modeState: ModeState;
  readonly active: ActiveMode;
  readonly actuators: ActuatorState;
  readonly message: StatusMessage;
}

declare const opaque: unique symbol;

/** The same, as the rest of the program holds it: to keep, to store and to pass back, but not to read. */
export interface ControlState {
  readonly [opaque]: true;
}

export const toOpaque = (stages: StageStates): ControlState => stages as unknown as ControlState;
export const stagesOf = (state: ControlState): StageStates => state as unknown as StageStates;

export const initialState = (config: ControlConfig): ControlState =>
  toOpaque({
    sensing: INITIAL_SENSING,
    estimator: initialEstimator(config),
    monitors: INITIAL_MONITORS,
    modeState: initialModeState(config),
    active: { mode: 'disarmed', state: null, thrusts: false, objective: null, vectors: null },
    actuators: initialActuators(config),
    message: STARTING_UP,
  });
