import type { Fault } from '../faults/fault.js';
import type { Outcome } from '../guidance/setpoints.js';
import type { RigAction } from '../inputs.js';
import { isDrivingMode, MODES } from '../modes/index.js';
import type { ControlEvent } from '../outputs.js';
import { heldThrustControl } from '../sensing/controls.js';
import { applyActions } from './actions.js';
import { compoundCause } from './cause.js';
import { lastingFaults, responseTo, worstFault } from './failsafe.js';
import { changeMode, type Cause, type DecisionContext, type ModeState } from './mode-change.js';
import { coverAbsence } from './operator-lost.js';
import { modeRefusal } from './refusals.js';

/** The operator's actions come first, then the faults, then the operator's absence, and last a stick that takes over. */
export function chooseMode(
  context: DecisionContext,
  last: ModeState,
  actions: readonly RigAction[],
): ModeState {
  let modeState = applyActions(context, last, actions);
  const { mode, entered, cause } = modeState;
  if (mode === 'disarmed') return modeState.absence ? { ...modeState, absence: null } : modeState;
  const fault = worstFault(context, entered ? lastingFaults(context.faults) : context.faults, mode, 'home');
  if (fault) return respondTo(context, modeState, fault);
  const covered = coverAbsence(context, modeState);
  if (covered) return covered;
  if (modeState.absence) modeState = { ...modeState, absence: null };
  if (heldThrustControl(context.controls) === null) return modeState;
  if (MODES[mode].automatic) {
    const takeover: Cause = { code: 'takeover', text: 'The operator took over.' };
    return { ...changeMode(context, modeState, 'manual', takeover), cause: null };
  }
  // Once the operator is driving again, why the last mode ended matters only while that fault lasts.
  const isPast = cause !== null && !context.faults.some(({ code }) => code === cause.code);
  return isPast ? { ...modeState, cause: null } : modeState;
}

/** Chooses what follows a mode's own end. */
export function conclude(
  context: DecisionContext,
  modeState: ModeState,
  { kind, reason }: Outcome,
): ModeState {
  const { automatic, next } = MODES[modeState.mode];
  if (!automatic) return modeState;
  if (kind === 'marker-lost') return respondTo(context, modeState, { code: kind, text: reason });
  const cause = { code: kind, text: reason };
  if (kind === 'go-home' && modeState.mode !== 'return') return goHome(context, modeState, cause, 'info');
  if (
    kind === 'done' &&
    next &&
    isDrivingMode(next.name) &&
    modeRefusal(context, modeState, next.name) === null
  ) {
    return changeMode(context, modeState, next.name, cause);
  }
  return changeMode(context, modeState, 'manual', cause, kind === 'failed' ? 'fault' : 'info');
}

function respondTo(context: DecisionContext, modeState: ModeState, fault: Fault): ModeState {
  const response = responseTo(context, fault.code, modeState.mode);
  if (response === 'home') return goHome(context, modeState, fault, 'warning');
  return changeMode(context, modeState, response === 'disarm' ? 'disarmed' : 'manual', fault, 'fault');
}

function goHome(
  context: DecisionContext,
  modeState: ModeState,
  cause: Cause,
  level: ControlEvent['level'],
): ModeState {
  const why = modeRefusal(context, modeState, 'return');
  if (!why) return changeMode(context, modeState, 'return', cause, level);
  const stopped = compoundCause(
    context,
    'cannot-return',
    cause,
    'The craft has stopped and cannot return',
    why,
  );
  return changeMode(context, modeState, 'manual', stopped, level);
}
