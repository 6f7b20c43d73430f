import { actuate, lastCommandOf } from './actuation/actuate.js';
import type { ControlConfig } from './config.js';
import { stepEstimator } from './estimation/estimator.js';
import { findFaults } from './faults/find-faults.js';
import { forNewGoal, type Activity } from './faults/monitors.js';
import type { Inputs } from './inputs.js';
import { MODES } from './modes/index.js';
import type { Command, ControlEvent } from './outputs.js';
import { sense } from './sensing/sense.js';
import { stagesOf, toOpaque, type ControlState, type StageStates } from './state.js';
import { chooseMode } from './supervisor/choose-mode.js';
import { decisionContext } from './supervisor/mode-change.js';
import { runMode } from './supervisor/run-mode.js';
import { updateMessage } from './supervisor/status-message.js';

export { initialState, STATE_VERSION, type ControlState } from './state.js';

export interface StepResult {
  readonly state: ControlState;
  readonly command: Command;
  readonly events: readonly ControlEvent[];
}

/** One tick: sense, estimate, find faults, choose the mode, run it, actuate. Then say what happened. */
export function step(config: ControlConfig, state: ControlState, inputs: Inputs): StepResult {
  const last = stagesOf(state);
  const sensed = sense(config, last.sensing, inputs);
  const estimated = stepEstimator(config, last.estimator, sensed, lastCommandOf(last.actuators));
  const monitored = findFaults(config, last.monitors, sensed, estimated, activityOf(last, inputs));
  const context = decisionContext(config, last.active, sensed, estimated.estimate, monitored.faults);
  const chosen = chooseMode(context, last.modeState, inputs.actions);
  const run = runMode(context, chosen, { sensed, estimated, actuators: last.actuators });
  const actuators = actuate(run.input, last.actuators, run.setpoints, run.armed);
  const message = updateMessage(context, run, sensed.board.link, last.message);

  const next = {
    sensing: sensed.state,
    estimator: run.estimated.state,
    monitors:
      chosen.entered || chosen.setsHome || run.modeState.entered
        ? forNewGoal(monitored.state)
        : monitored.state,
    modeState: run.modeState,
    active: run.active,
    actuators,
    message,
  };
  return { state: toOpaque(next), command: actuators.command, events: context.events };
}

function activityOf({ active, actuators }: StageStates, { actions }: Inputs): Activity {
  const { armed } = actuators.command;
  const { automatic, keepsStation } = MODES[active.mode];
  const isOnStation = active.objective?.kind === 'place' && active.objective.role === 'station';
  return {
    armed,
    automatic,
    objective: active.thrusts ? active.objective : null,
    driving: active.thrusts ? { automatic, keepsStation: keepsStation || isOnStation } : null,
    refills: !armed && actions.some(({ kind }) => kind === 'reset'),
  };
}
