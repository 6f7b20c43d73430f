import { withFeedback, type Estimated } from '../estimation/estimator.js';
import type { Marker } from '../estimation/marker.js';
import type { Aim } from '../estimation/pose.js';
import type { Fault } from '../faults/fault.js';
import type { ModeInput } from '../guidance/mode-input.js';
import { STOP, type Setpoints } from '../guidance/setpoints.js';
import { limitSpeed } from '../guidance/speed-limit.js';
import { derivedGainsOf } from '../model/derived-gains.js';
import { MODES } from '../modes/index.js';
import type { Command } from '../outputs.js';
import type { Sensed } from '../sensing/sense.js';
import { conclude } from './choose-mode.js';
import { pausingFault, type ActiveMode } from './failsafe.js';
import { plansOf, type DecisionContext, type ModeState } from './mode-change.js';

/** What the stages before have found, and what the last tick left the actuators doing. */
export interface TickFacts {
  readonly sensed: Sensed;
  readonly estimated: Estimated;
  readonly actuators: {
    readonly command: Command;
    readonly turret: { readonly command: Aim; readonly aim: Aim };
  };
}

export interface ModeRun {
  readonly input: ModeInput;
  readonly setpoints: Setpoints;
  readonly active: ActiveMode;
  /** The estimate, turned to this mode's marker. */
  readonly estimated: Estimated;
  /** It differs from the chosen one if the mode has just ended itself. */
  readonly modeState: ModeState;
  readonly pausedBy: Fault | null;
  readonly armed: boolean;
  readonly movedHome: boolean;
}

/** Starts the chosen mode if it is new, steps it, and moves on from it if it has ended. */
export function runMode(context: DecisionContext, chosen: ModeState, facts: TickFacts): ModeRun {
  const { config } = context;
  const { mode, entered, setsHome, corners, order } = chosen;
  const armed = mode !== 'disarmed';
  const pausedBy = armed ? pausingFault(context, context.faults, mode) : null;
  const mayThrust = armed && pausedBy === null;

  let { estimated } = facts;
  const previous = entered ? estimated.estimate.marker : null;
  if (entered || setsHome || corners) {
    const entry = entered
      ? {
          wanted: MODES[mode].wantedMarker(config, previous, order),
          automatic: MODES[mode].automatic,
          justArmed: armed && !context.armed,
        }
      : null;
    estimated = withFeedback(config, facts.sensed, estimated, { entry, setsHome, corners });
  }
  const input = modeInput(context, chosen, { ...facts, estimated }, previous, mayThrust);
  const { state, setpoints } = MODES[mode].step(
    input,
    entered ? MODES[mode].start(input) : context.active.state,
  );

  let modeState =
    entered || setsHome || corners || order
      ? { ...chosen, entered: false, setsHome: false, corners: null, order: null }
      : chosen;
  if (setpoints.progress) modeState = { ...modeState, progress: setpoints.progress };
  // A mode cannot judge its own end while it is blind or held still.
  if (setpoints.outcome && mayThrust) modeState = conclude(context, modeState, setpoints.outcome);
  // Whatever the mode asked for, this has the last word.
  const thrusts = mayThrust && !modeState.entered;
  const drive = !thrusts
    ? STOP
    : MODES[mode].automatic
      ? limitSpeed(input, setpoints.drive)
      : setpoints.drive;
  return {
    input,
    setpoints: drive === setpoints.drive ? setpoints : { ...setpoints, drive },
    active: {
      mode,
      state,
      thrusts,
      objective: setpoints.objective ?? null,
      vectors: setpoints.vectors ?? null,
    },
    estimated,
    modeState,
    pausedBy,
    armed: modeState.mode !== 'disarmed',
    movedHome: setsHome,
  };
}

function modeInput(
  { config, controls }: DecisionContext,
  modeState: ModeState,
  facts: TickFacts,
  previous: Marker | null,
  mayThrust: boolean,
): ModeInput {
  const { sensed, estimated } = facts;
  const { command, turret } = facts.actuators;
  const { pose, own, thrustN, marker, map, hasFix, places, reckoning, measured } = estimated.estimate;
  const { path, route, progress } = plansOf(config, modeState);
  // A turret that had strayed on to some other marker by itself does not show what the operator meant.
  const strayed =
    previous !== null && previous.status !== 'lost' && previous.id !== estimated.state.navigation.wanted?.id;
  // Spelt out, since V8 is slow to add fields to a spread object.
  return {
    pose,
    own,
    thrustN,
    marker,
    map,
    hasFix,
    places,
    reckoning,
    measured,
    config,
    derived: derivedGainsOf(config),
    gains: modeState.gains,
    homing: modeState.homing,
    timeS: sensed.timeS,
    dtS: sensed.dtS,
    entered: modeState.entered,
    mayThrust,
    finishing: modeState.absence !== null,
    controls,
    motion: estimated.inertial.motion,
    struck: estimated.inertial.struck,
    frames: sensed.frames,
    path,
    route,
    progress,
    order: modeState.order,
    sent: sensed.board.link === 'up' ? command : null,
    aimRad: pose.headingRad + (strayed ? turret.aim : turret.command).panRad,
    previous,
  };
}
