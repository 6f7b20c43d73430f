import type { ControlConfig } from '../config.js';
import type { Estimated } from '../estimation/estimator.js';
import type { Marker } from '../estimation/navigation.js';
import type { Aim } from '../estimation/pose.js';
import type { Fault } from '../faults/fault.js';
import type { ModeInput } from '../guidance/mode-input.js';
import type { Setpoints } from '../guidance/setpoints.js';
import { derivedGainsOf } from '../model/derived-gains.js';
import type { Pair } from '../model/thrust-curve.js';
import { MODES } from '../modes/index.js';
import type { Sensed } from '../sensing/sense.js';
import { conclude } from './choose-mode.js';
import { pausingFault, type ActiveMode } from './failsafe.js';
import type { DecisionContext, ModeState } from './mode-change.js';

/** What the stages before have found and chosen. */
export interface TickFacts {
  readonly sensed: Sensed;
  readonly estimated: Estimated;
  readonly modeState: ModeState;
  /** As the last tick left them. */
  readonly sent: Pair;
  readonly turret: { readonly command: Aim; readonly aim: Aim };
  readonly previous: Marker | null;
}

export interface ModeRun {
  readonly input: ModeInput;
  readonly setpoints: Setpoints;
  readonly active: ActiveMode;
  /** It differs from the chosen one if the mode has just ended itself. */
  readonly modeState: ModeState;
  readonly pausedBy: Fault | null;
  readonly armed: boolean;
  readonly thrusts: boolean;
}

/** Starts the chosen mode if it is new, steps it, and moves on from it if it has ended. */
export function runMode(context: DecisionContext, facts: TickFacts): ModeRun {
  const { mode, entered } = facts.modeState;
  const armed = mode !== 'disarmed';
  const pausedBy = armed ? pausingFault(context, context.faults, mode) : null;
  const input = modeInput(context.config, facts, armed && pausedBy === null);
  const { state, setpoints } = MODES[mode].step(
    input,
    entered ? MODES[mode].start(input) : context.active.state,
  );

  let modeState = entered ? { ...facts.modeState, entered: false } : facts.modeState;
  // A mode cannot judge its own end while it is blind or held still.
  if (setpoints.outcome && input.mayThrust) modeState = conclude(context, modeState, setpoints.outcome);
  const thrusts = input.mayThrust && !modeState.entered;
  return {
    input,
    setpoints,
    active: { mode, state },
    modeState,
    pausedBy,
    armed: modeState.mode !== 'disarmed',
    thrusts,
  };
}

function modeInput(config: ControlConfig, facts: TickFacts, mayThrust: boolean): ModeInput {
  const { sensed, estimated, modeState, turret, previous } = facts;
  const { pose, own, thrustN, marker, map, hasFix, places } = estimated.estimate;
  // A turret that had strayed on to some other marker by itself does not show what the operator meant.
  const strayed =
    previous !== null && previous.status !== 'lost' && previous.id !== estimated.state.navigation.wanted?.id;
  // Spelt out, since spreading the estimate would be the slowest line of the tick.
  return {
    pose,
    own,
    thrustN,
    marker,
    map,
    hasFix,
    places,
    config,
    derived: derivedGainsOf(config),
    gains: modeState.gains,
    timeS: sensed.timeS,
    dtS: sensed.dtS,
    entered: modeState.entered,
    mayThrust,
    controls: sensed.controls,
    motion: estimated.inertial.motion,
    struck: estimated.inertial.struck,
    frames: sensed.frames,
    path: modeState.path ?? config.path.shape,
    sent: sensed.board.link === 'up' ? facts.sent : null,
    aimRad: pose.headingRad + (strayed ? turret.aim : turret.command).panRad,
    previous,
  };
}
