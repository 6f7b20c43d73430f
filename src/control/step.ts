import type { ControlConfig } from './config.js';
import { findFaults } from './faults/find-faults.js';
import { burnFuel } from './faults/gauges.js';
import { RESPONDING, stepThrustMonitor } from './faults/thrust-monitor.js';
import type { Inputs } from './inputs.js';
import { clamp } from './math/scalar.js';
import type { Command, ControlEvent } from './outputs.js';
import { initialPilot, stepPilot, type PilotState } from './pilot/pilot.js';
import { pilotReport } from './pilot/report.js';
import type { ControlState } from './state.js';
import {
  change,
  conclude,
  obeyAll,
  respond,
  type DecisionContext,
  type ModeState,
} from './supervisor/choose-mode.js';
import { pausingFault } from './supervisor/failsafe.js';
import type { Guide } from './supervisor/modes.js';
import { updateMessage } from './supervisor/status-message.js';
import { gatherFacts, type TickFacts } from './supervisor/survey.js';

export { initialState, type ControlState } from './state.js';

export interface StepResult {
  readonly state: ControlState;
  readonly command: Command;
  readonly events: readonly ControlEvent[];
}

const NOT_FINITE =
  'The controller worked out a value that is not a number: please report this, with the log.';

/** One tick: survey the inputs, settle the mode, let the pilot fly it, and say what happened. */
export function step(config: ControlConfig, state: ControlState, inputs: Inputs): StepResult {
  const now = gatherFacts(config, state, inputs);
  const { timeS, dtS } = now;
  const events: ControlEvent[] = [];
  const faults = findFaults(config, now);
  const context: DecisionContext = {
    config,
    holdsBy: state.holdsBy,
    timeS,
    controls: now.controls,
    faults,
    events,
  };
  if (now.refilled) events.push({ timeS, level: 'info', kind: 'reset', text: 'Fuel and health are full.' });

  const ordered = respond(context, obeyAll(context, state.modeState, inputs.actions));
  const pausedBy = ordered.mode === 'disarmed' ? null : pausingFault(context, faults, ordered.mode);
  const mayThrust = ordered.mode !== 'disarmed' && pausedBy === null;
  const flight = fly(config, state, now, ordered, mayThrust);
  const { report } = flight;

  let modeState = ordered.entered ? { ...ordered, entered: false } : ordered;
  if (!flight.isValid && modeState.mode !== 'disarmed')
    modeState = change(context, modeState, 'disarmed', NOT_FINITE, 'fault');
  // A behaviour cannot judge its own end while it is blind or held still.
  else if (flight.outcome && mayThrust) modeState = conclude(context, modeState, flight.outcome);

  // Whatever the pilot asked for, this has the last word.
  const thrusts = mayThrust && !modeState.entered;
  const min = config.thrusters.kind === 'forward-only' ? 0 : -1;
  const command: Command = {
    armed: modeState.mode !== 'disarmed',
    left: thrusts ? clamp(flight.left, min, 1) : 0,
    right: thrusts ? clamp(flight.right, min, 1) : 0,
    panRad: flight.panRad,
    tiltRad: flight.tiltRad,
    lock: flight.lock,
  };

  const { link } = inputs.board;
  const activity = { link, pausedBy, doing: report.doing, locked: report.marker !== null };
  // Each mode starts with a clean record. A pause keeps it, or a flickering sensor would hide a snag.
  let monitor = ordered.entered || modeState.entered ? RESPONDING : state.monitor;
  if (thrusts) monitor = stepThrustMonitor(config, monitor, modeState.mode, report, now.sensed, dtS);
  return {
    command,
    events,
    state: {
      timeS,
      wokeAtS: now.wokeAtS,
      modeState,
      senses: now.senses,
      limits: now.limits,
      monitor,
      gauges: command.armed ? burnFuel(config, now.gauges, report, dtS) : now.gauges,
      heardAtS: now.heardAtS,
      heldSilent: now.heldSilent,
      thrustAtS: command.left !== 0 || command.right !== 0 ? timeS : state.thrustAtS,
      batteryV: now.batteryV,
      outsideFenceM: report.outsideFenceM,
      holdsBy: holdsBy(config, flight.pilot, activity.locked),
      pilot: flight.pilot,
      command,
      message: updateMessage(context, modeState, activity, state.message),
    },
  };
}

function holdsBy(config: ControlConfig, { active }: PilotState, locked: boolean): Guide {
  const onMarker = active.mode === 'hold' ? active.memory.on === 'marker' : locked || !config.position;
  return onMarker ? 'camera' : 'position';
}

/** Runs the pilot. If its figures are no longer finite it starts afresh, and the turret stays where it was. */
function fly(
  config: ControlConfig,
  state: ControlState,
  now: TickFacts,
  modeState: ModeState,
  mayThrust: boolean,
) {
  const {
    left,
    right,
    panRad,
    tiltRad,
    lock,
    outcome,
    state: pilot,
  } = stepPilot(config, state.pilot, {
    timeS: now.timeS,
    dtS: now.dtS,
    mode: modeState.mode,
    entered: modeState.entered,
    mayThrust,
    controls: now.controls,
    motion: now.sensed.motion,
    frames: now.sensed.frames,
    fixes: now.sensed.fixes,
    path: modeState.path ?? config.path.shape,
    gains: modeState.gains,
    struck: now.struck,
    lastCommand: now.board.link === 'up' ? state.command : null,
  });
  const report = pilotReport(config, pilot);
  const { positionM, velocityMps, headingRad } = report.estimate;
  // A sum is finite only if all its parts are.
  const commanded = left + right + panRad + tiltRad + report.leftN + report.rightN + report.torqueNm;
  const believed = positionM.x + positionM.y + velocityMps.x + velocityMps.y + headingRad;
  if (Number.isFinite(commanded + believed + (report.marker?.rangeM ?? 0))) {
    return { isValid: true, left, right, panRad, tiltRad, lock, outcome, pilot, report };
  }
  const fresh = initialPilot(config);
  return {
    ...state.command,
    isValid: false,
    outcome: null,
    pilot: fresh,
    report: pilotReport(config, fresh),
  };
}
