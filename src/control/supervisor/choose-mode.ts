import type { ControlConfig, GainScales, PathShape } from '../config.js';
import { PASSING_FAULTS } from '../faults/find-faults.js';
import type { Action, Controls, DrivingMode, ModeName } from '../inputs.js';
import type { ControlEvent } from '../outputs.js';
import { curveOf } from '../paths/curve.js';
import type { Outcome } from '../pilot/orders.js';
import { heldControl, heldThrustControl } from '../sensing/controls.js';
import { responseTo, worstFault, type Fault } from './failsafe.js';
import { isDrivingMode, missingFor, MODE_RULES, type Setting } from './modes.js';
import { joined } from './sentences.js';

// Every change of mode is made in this file, and each has a reason.

/** What the operator and the faults have settled so far. */
export interface ModeState {
  readonly mode: ModeName;
  /** True until the pilot has had this mode's first tick. */
  readonly entered: boolean;
  /** Why the mode changed, unless the operator simply chose it. */
  readonly cause: string | null;
  /** The last request that was turned down. */
  readonly refusal: { readonly text: string; readonly atS: number } | null;
  /** Replaces the rig file's path. */
  readonly path: PathShape | null;
  readonly gains: GainScales;
}

/** What one tick's decisions are made from, and where they are told. */
export interface DecisionContext extends Setting {
  readonly timeS: number;
  readonly controls: Controls;
  readonly faults: readonly Fault[];
  readonly events: ControlEvent[];
}

const GAIN_LIMIT = 20;

export const initialModeState = (config: ControlConfig): ModeState => ({
  mode: 'disarmed',
  entered: true,
  cause: null,
  refusal: null,
  path: null,
  gains: config.gains,
});

/** Why pressing Start would not arm, or null if it would. */
export function armingRefusal(context: DecisionContext): string | null {
  const { faults, controls } = context;
  const fault = worstFault(context, faults, 'manual', 'disarm');
  if (fault) return fault.text;
  const held = heldControl(controls);
  return held && `Let go of ${held} before arming, or run \`twinhelm calibrate\` if nobody is touching it.`;
}

/** Entering a mode and staying in it go by the same table, so the two cannot disagree. */
function modeRefusal(context: DecisionContext, modeState: ModeState, mode: DrivingMode): string | null {
  const { config, faults, controls } = context;
  const missing = missingFor(context, mode, modeState.path ?? config.path.shape);
  if (missing) return missing;
  if (modeState.mode === 'disarmed') return 'Arm first.';
  const lasting = faults.filter((fault) => !PASSING_FAULTS.includes(fault.name));
  const fault = worstFault(context, lasting, mode, 'home');
  if (fault) return fault.text;
  const held = MODE_RULES[mode].automatic ? heldThrustControl(controls) : null;
  return held && `Let go of ${held} first.`;
}

export function change(
  context: DecisionContext,
  modeState: ModeState,
  mode: ModeName,
  cause: string | null,
  level: ControlEvent['level'] = 'info',
): ModeState {
  const what =
    mode === 'disarmed' ? 'Disarmed' : modeState.mode === 'disarmed' ? 'Armed, in manual' : `Now in ${mode}`;
  context.events.push({
    timeS: context.timeS,
    level,
    kind: 'mode',
    text: cause ? `${what}. ${cause}` : `${what}.`,
  });
  return { ...modeState, mode, entered: true, cause, refusal: null };
}

function refuse(context: DecisionContext, modeState: ModeState, what: string, why: string): ModeState {
  const text = joined(`Cannot ${what}`, why);
  context.events.push({ timeS: context.timeS, level: 'warning', kind: 'refused', text });
  return { ...modeState, refusal: { text, atS: context.timeS } };
}

function pathProblem(shape: PathShape): string | null {
  const origin = shape.kind === 'waypoints' ? shape.origin : null;
  if (origin && !Number.isFinite(origin.latRad + origin.lonRad)) return 'Its origin is not a place on Earth.';
  try {
    curveOf(shape);
    return null;
  } catch (error) {
    return error instanceof RangeError ? error.message : 'It is neither waypoints nor sine and cosine terms.';
  }
}

function obey(context: DecisionContext, modeState: ModeState, action: Action): ModeState {
  switch (action.kind) {
    case 'arm': {
      if (modeState.mode !== 'disarmed') return modeState;
      const why = armingRefusal(context);
      // The status already says why, for as long as it holds.
      return why
        ? { ...refuse(context, modeState, 'arm', why), refusal: null }
        : change(context, modeState, 'manual', null);
    }
    case 'stop':
      if (modeState.mode === 'disarmed') return modeState;
      return change(context, modeState, 'disarmed', action.reason ?? 'Stopped by the operator.');
    case 'mode': {
      const { mode } = action;
      if (!isDrivingMode(mode)) return refuse(context, modeState, 'change mode', 'There is no such mode.');
      const why = modeRefusal(context, modeState, mode);
      return why ? refuse(context, modeState, `start ${mode}`, why) : change(context, modeState, mode, null);
    }
    case 'reset':
      return modeState.mode === 'disarmed'
        ? modeState
        : refuse(context, modeState, 'reset fuel and health', 'Disarm first.');
    case 'path': {
      const why = pathProblem(action.shape);
      if (why) return refuse(context, modeState, 'use that path', why);
      context.events.push({
        timeS: context.timeS,
        level: 'info',
        kind: 'path',
        text: 'The path has changed.',
      });
      return { ...modeState, path: action.shape, entered: modeState.entered || modeState.mode === 'path' };
    }
    case 'gains': {
      const { yawRate, heading, position } = action.gains;
      const isValid = (gain: number) => Number.isFinite(gain) && gain >= 1 / GAIN_LIMIT && gain <= GAIN_LIMIT;
      if ([yawRate, heading, position].every(isValid))
        return { ...modeState, gains: { yawRate, heading, position } };
      return refuse(
        context,
        modeState,
        'use those gains',
        `Each must lie between ${1 / GAIN_LIMIT} and ${GAIN_LIMIT}.`,
      );
    }
    default:
      return refuse(context, modeState, 'do that', 'There is no such action.');
  }
}

/** Takes actions in order, except that nothing arms in a tick that also holds a stop. */
export function obeyAll(
  context: DecisionContext,
  modeState: ModeState,
  actions: readonly Action[],
): ModeState {
  if (actions.length === 0) return modeState;
  const stops = actions.some((action) => action.kind === 'stop');
  return actions
    .filter((action) => !(stops && action.kind === 'arm'))
    .reduce((next, action) => obey(context, next, action), modeState);
}

function goHome(
  context: DecisionContext,
  modeState: ModeState,
  cause: string,
  level: ControlEvent['level'],
): ModeState {
  const why = modeRefusal(context, modeState, 'return');
  if (!why) return change(context, modeState, 'return', cause, level);
  return change(
    context,
    modeState,
    'manual',
    joined(cause, joined('the craft has stopped and cannot return', why), ';'),
    level,
  );
}

function respondTo(context: DecisionContext, modeState: ModeState, fault: Fault): ModeState {
  const response = responseTo(context, fault.name, modeState.mode);
  if (response === 'home') return goHome(context, modeState, fault.text, 'warning');
  return change(context, modeState, response === 'disarm' ? 'disarmed' : 'manual', fault.text, 'fault');
}

/** Applies the table of faults, then lets the sticks take over. */
export function respond(context: DecisionContext, modeState: ModeState): ModeState {
  if (modeState.mode === 'disarmed') return modeState;
  const faults = modeState.entered
    ? context.faults.filter((f) => !PASSING_FAULTS.includes(f.name))
    : context.faults;
  const fault = worstFault(context, faults, modeState.mode, 'home');
  if (fault) return respondTo(context, modeState, fault);
  if (heldThrustControl(context.controls) === null) return modeState;
  if (MODE_RULES[modeState.mode].automatic) {
    return { ...change(context, modeState, 'manual', 'The operator took over.'), cause: null };
  }
  // Once the operator is driving again, why the last mode ended is old news.
  return modeState.cause !== null && modeState.mode === 'manual' && !isFaultText(context, modeState.cause)
    ? { ...modeState, cause: null }
    : modeState;
}

const isFaultText = (context: DecisionContext, text: string): boolean =>
  context.faults.some((fault) => fault.text === text);

/** Chooses what follows a behaviour's own end. */
export function conclude(context: DecisionContext, modeState: ModeState, outcome: Outcome): ModeState {
  if (!MODE_RULES[modeState.mode].automatic) return modeState;
  const { kind, reason } = outcome;
  if (kind === 'marker-lost') return respondTo(context, modeState, { name: kind, text: reason });
  if (kind === 'go-home' && modeState.mode !== 'return') return goHome(context, modeState, reason, 'info');
  // A craft that merely stopped at home would drift off again.
  const stays =
    kind === 'done' && modeState.mode === 'return' && modeRefusal(context, modeState, 'hold') === null;
  return change(context, modeState, stays ? 'hold' : 'manual', reason, kind === 'failed' ? 'fault' : 'info');
}
