import { actuate, lastCommandOf } from './actuation/actuate.js';
import type { ControlConfig } from './config.js';
import { estimate, estimateOf } from './estimation/estimator.js';
import { stepInertial } from './estimation/inertial.js';
import { trackedMarkerOf } from './estimation/navigation.js';
import { faultOf } from './faults/fault.js';
import { findFaults } from './faults/find-faults.js';
import { burnFuel } from './faults/gauges.js';
import { RESPONDING, stepThrustMonitor } from './faults/thrust-monitor.js';
import type { Inputs } from './inputs.js';
import { MODES } from './modes/index.js';
import type { Command, ControlEvent } from './outputs.js';
import { sense } from './sensing/sense.js';
import { stagesOf, toOpaque, type ControlState } from './state.js';
import { chooseMode } from './supervisor/choose-mode.js';
import { changeMode } from './supervisor/mode-change.js';
import { runMode } from './supervisor/run-mode.js';
import { updateMessage } from './supervisor/status-message.js';

export { initialState, STATE_VERSION, type ControlState } from './state.js';

export interface StepResult {
  readonly state: ControlState;
  readonly command: Command;
  readonly events: readonly ControlEvent[];
}

/** One tick. Only the IMU's part of the estimate is made before the mode is chosen. */
export function step(config: ControlConfig, state: ControlState, inputs: Inputs): StepResult {
  const last = stagesOf(state);
  const sent = lastCommandOf(last.actuators);
  const sensed = sense(config, last.sensing, inputs);
  const { timeS, controls } = sensed;
  const inertial = stepInertial(config, last.estimator.inertial, sensed, sent);
  const before = {
    state: last.estimator,
    estimate: estimateOf(config, last.estimator),
    inertial,
    restarted: false,
  };
  const refills = !sent.armed && inputs.actions.some(({ kind }) => kind === 'reset');
  const found = findFaults(config, last.monitors, sensed, before, { armed: sent.armed, refills });

  const events: ControlEvent[] = [];
  if (refills) events.push({ timeS, level: 'info', kind: 'reset', text: 'Fuel and health are full.' });
  const context = {
    config,
    estimate: before.estimate,
    active: last.active,
    timeS,
    controls,
    faults: found.faults,
    events,
  };
  let chosen = chooseMode(context, last.modeState, inputs.actions);

  const armed = chosen.mode !== 'disarmed';
  const previous = chosen.entered ? trackedMarkerOf(last.estimator.navigation, timeS) : null;
  const entry = chosen.entered
    ? { wanted: MODES[chosen.mode].wantedMarker(config, previous), justArmed: armed && !sent.armed }
    : null;
  const estimated = estimate(config, last.estimator, sensed, sent, inertial, entry, armed);
  if (estimated.restarted && armed)
    chosen = changeMode(context, chosen, 'disarmed', faultOf('not-finite'), 'fault');
  const { command, turret } = last.actuators;
  const run = runMode(context, { sensed, estimated, modeState: chosen, sent: command, turret, previous });
  const actuators = actuate(run.input, last.actuators, run.setpoints, run);

  let { thrust, gauges } = found.state;
  if (chosen.entered || run.modeState.entered) thrust = RESPONDING;
  if (run.thrusts) thrust = stepThrustMonitor(config, thrust, sensed, estimated, MODES[chosen.mode]);
  if (run.armed) gauges = burnFuel(config, gauges, estimated.estimate.thrustN, sensed.dtS);
  const locked = estimated.estimate.marker?.status === 'locked';
  const progress = { link: sensed.board.link, pausedBy: run.pausedBy, doing: run.setpoints.doing, locked };
  const message = updateMessage(
    estimated.restarted ? { ...context, faults: [faultOf('not-finite')] } : context,
    run.modeState,
    progress,
    last.message,
  );
  const { modeState, active } = run;
  const monitors = { ...found.state, thrust, gauges };
  return {
    state: toOpaque({
      sensing: sensed.state,
      estimator: estimated.state,
      monitors,
      modeState,
      active,
      actuators,
      message,
    }),
    command: actuators.command,
    events,
  };
}
