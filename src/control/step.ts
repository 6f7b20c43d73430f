import type { ControlConfig } from './config.js';
import type { Inputs } from './inputs.js';
import { clamp } from './math/scalar.js';
import type { Command, ControlEvent } from './outputs.js';
import { initialPilot, pilotReport, stepPilot, type PilotState } from './pilot/pilot.js';
import { findFaults } from './faults/find-faults.js';
import { burn } from './faults/gauges.js';
import { ANSWERING, stepResponseWatch } from './faults/thrust-monitor.js';
import { pausingFault } from './supervisor/failsafe.js';
import type { ControlState } from './state.js';
import { giveAccount } from './supervisor/status-message.js';
import { change, conclude, obeyAll, respond, type Course, type Moment } from './supervisor/choose-mode.js';
import type { Guide } from './supervisor/modes.js';
import { survey, type Survey } from './supervisor/survey.js';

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
  const now = survey(config, state, inputs);
  const { timeS, dtS } = now;
  const events: ControlEvent[] = [];
  const faults = findFaults(config, now);
  const moment: Moment = { config, holdsBy: state.holdsBy, timeS, controls: now.controls, faults, events };
  if (now.refilled) events.push({ timeS, level: 'info', kind: 'reset', text: 'Fuel and health are full.' });

  const ordered = respond(moment, obeyAll(moment, state.course, inputs.actions));
  const pausedBy = ordered.mode === 'disarmed' ? null : pausingFault(moment, faults, ordered.mode);
  const mayThrust = ordered.mode !== 'disarmed' && pausedBy === null;
  const flight = fly(config, state, now, ordered, mayThrust);
  const { report } = flight;

  let course = ordered.entered ? { ...ordered, entered: false } : ordered;
  if (!flight.sound && course.mode !== 'disarmed')
    course = change(moment, course, 'disarmed', NOT_FINITE, 'fault');
  // A behaviour cannot judge its own end while it is blind or held still.
  else if (flight.outcome && mayThrust) course = conclude(moment, course, flight.outcome);

  // Whatever the pilot asked for, this has the last word.
  const thrusts = mayThrust && !course.entered;
  const least = config.thrusters.kind === 'forward-only' ? 0 : -1;
  const command: Command = {
    armed: course.mode !== 'disarmed',
    left: thrusts ? clamp(flight.left, least, 1) : 0,
    right: thrusts ? clamp(flight.right, least, 1) : 0,
    panRad: flight.panRad,
    tiltRad: flight.tiltRad,
    lock: flight.lock,
  };

  const { link } = inputs.board;
  const activity = { link, pausedBy, doing: report.doing, locked: report.marker !== null };
  // Each mode starts with a clean record. A pause keeps it, or a flickering sensor would hide a snag.
  let watch = ordered.entered || course.entered ? ANSWERING : state.watch;
  if (thrusts) watch = stepResponseWatch(config, watch, course.mode, report, now.sensed, dtS);
  return {
    command,
    events,
    state: {
      timeS,
      wokeAtS: now.wokeAtS,
      course,
      senses: now.senses,
      alarms: now.alarms,
      watch,
      reserves: command.armed ? burn(config, now.reserves, report, dtS) : now.reserves,
      heardAtS: now.heardAtS,
      heldSilent: now.heldSilent,
      thrustAtS: command.left !== 0 || command.right !== 0 ? timeS : state.thrustAtS,
      batteryV: now.batteryV,
      outsideFenceM: report.outsideFenceM,
      holdsBy: holdsBy(config, flight.pilot, activity.locked),
      pilot: flight.pilot,
      command,
      account: giveAccount(moment, course, activity, state.account),
    },
  };
}

function holdsBy(config: ControlConfig, { task }: PilotState, locked: boolean): Guide {
  const onMarker = task.mode === 'hold' ? task.memory.on === 'marker' : locked || !config.position;
  return onMarker ? 'camera' : 'position';
}

/** Runs the pilot. If its figures are no longer finite it starts afresh, and the turret stays where it was. */
function fly(config: ControlConfig, state: ControlState, now: Survey, course: Course, mayThrust: boolean) {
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
    mode: course.mode,
    entered: course.entered,
    mayThrust,
    controls: now.controls,
    motion: now.sensed.motion,
    frames: now.sensed.frames,
    fixes: now.sensed.fixes,
    path: course.path ?? config.path.shape,
    gains: course.gains,
    struck: now.struck,
    lastCommand: now.board.link === 'up' ? state.command : null,
  });
  const report = pilotReport(config, pilot);
  const { positionM, velocityMps, headingRad } = report.estimate;
  // A sum is finite only if all its parts are.
  const commanded = left + right + panRad + tiltRad + report.leftN + report.rightN + report.torqueNm;
  const believed = positionM.x + positionM.y + velocityMps.x + velocityMps.y + headingRad;
  if (Number.isFinite(commanded + believed + (report.marker?.rangeM ?? 0))) {
    return { sound: true, left, right, panRad, tiltRad, lock, outcome, pilot, report };
  }
  const fresh = initialPilot(config);
  return { ...state.command, sound: false, outcome: null, pilot: fresh, report: pilotReport(config, fresh) };
}
