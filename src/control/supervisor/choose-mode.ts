import type { ControlConfig, GainScales, PathShape } from '../config.js';
import type { Action, Controls, DrivingMode, ModeName } from '../inputs.js';
import type { ControlEvent } from '../outputs.js';
import { curveOf } from '../paths/curve.js';
import type { Outcome } from '../pilot/orders.js';
import { PASSING_FAULTS } from '../faults/find-faults.js';
import { responseTo, worstFault, type Fault } from './failsafe.js';
import { heldControl, heldThrustControl } from '../sensing/controls.js';
import { isDrivingMode, missingFor, MODE_RULES, type Setting } from './modes.js';
import { joined } from './sentences.js';

// Every change of mode is made in this file, and each has a reason.

/** What the operator and the faults have settled so far. */
export interface Course {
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
export interface Moment extends Setting {
  readonly timeS: number;
  readonly controls: Controls;
  readonly faults: readonly Fault[];
  readonly events: ControlEvent[];
}

const GAIN_LIMIT = 20;

export const initialCourse = (config: ControlConfig): Course => ({
  mode: 'disarmed',
  entered: true,
  cause: null,
  refusal: null,
  path: null,
  gains: config.gains,
});

/** Why pressing Start would not arm, or null if it would. */
export function armingRefusal(moment: Moment): string | null {
  const { faults, controls } = moment;
  const fault = worstFault(moment, faults, 'manual', 'disarm');
  if (fault) return fault.text;
  const held = heldControl(controls);
  return held && `Let go of ${held} before arming, or run \`twinhelm calibrate\` if nobody is touching it.`;
}

/** Entering a mode and staying in it go by the same table, so the two cannot disagree. */
function modeRefusal(moment: Moment, course: Course, mode: DrivingMode): string | null {
  const { config, faults, controls } = moment;
  const missing = missingFor(moment, mode, course.path ?? config.path.shape);
  if (missing) return missing;
  if (course.mode === 'disarmed') return 'Arm first.';
  const lasting = faults.filter((fault) => !PASSING_FAULTS.includes(fault.name));
  const fault = worstFault(moment, lasting, mode, 'home');
  if (fault) return fault.text;
  const held = MODE_RULES[mode].automatic ? heldThrustControl(controls) : null;
  return held && `Let go of ${held} first.`;
}

export function change(
  moment: Moment,
  course: Course,
  mode: ModeName,
  cause: string | null,
  level: ControlEvent['level'] = 'info',
): Course {
  const what =
    mode === 'disarmed' ? 'Disarmed' : course.mode === 'disarmed' ? 'Armed, in manual' : `Now in ${mode}`;
  moment.events.push({
    timeS: moment.timeS,
    level,
    kind: 'mode',
    text: cause ? `${what}. ${cause}` : `${what}.`,
  });
  return { ...course, mode, entered: true, cause, refusal: null };
}

function refuse(moment: Moment, course: Course, what: string, why: string): Course {
  const text = joined(`Cannot ${what}`, why);
  moment.events.push({ timeS: moment.timeS, level: 'warning', kind: 'refused', text });
  return { ...course, refusal: { text, atS: moment.timeS } };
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

function obey(moment: Moment, course: Course, action: Action): Course {
  switch (action.kind) {
    case 'arm': {
      if (course.mode !== 'disarmed') return course;
      const why = armingRefusal(moment);
      // The status already says why, for as long as it holds.
      return why
        ? { ...refuse(moment, course, 'arm', why), refusal: null }
        : change(moment, course, 'manual', null);
    }
    case 'stop':
      if (course.mode === 'disarmed') return course;
      return change(moment, course, 'disarmed', action.reason ?? 'Stopped by the operator.');
    case 'mode': {
      const { mode } = action;
      if (!isDrivingMode(mode)) return refuse(moment, course, 'change mode', 'There is no such mode.');
      const why = modeRefusal(moment, course, mode);
      return why ? refuse(moment, course, `start ${mode}`, why) : change(moment, course, mode, null);
    }
    case 'reset':
      return course.mode === 'disarmed'
        ? course
        : refuse(moment, course, 'reset fuel and health', 'Disarm first.');
    case 'path': {
      const why = pathProblem(action.shape);
      if (why) return refuse(moment, course, 'use that path', why);
      moment.events.push({ timeS: moment.timeS, level: 'info', kind: 'path', text: 'The path has changed.' });
      return { ...course, path: action.shape, entered: course.entered || course.mode === 'path' };
    }
    case 'gains': {
      const { yawRate, heading, position } = action.gains;
      const sound = (gain: number) => Number.isFinite(gain) && gain >= 1 / GAIN_LIMIT && gain <= GAIN_LIMIT;
      if ([yawRate, heading, position].every(sound))
        return { ...course, gains: { yawRate, heading, position } };
      return refuse(
        moment,
        course,
        'use those gains',
        `Each must lie between ${1 / GAIN_LIMIT} and ${GAIN_LIMIT}.`,
      );
    }
    default:
      return refuse(moment, course, 'do that', 'There is no such action.');
  }
}

/** Takes actions in order, except that nothing arms in a tick that also holds a stop. */
export function obeyAll(moment: Moment, course: Course, actions: readonly Action[]): Course {
  if (actions.length === 0) return course;
  const stops = actions.some((action) => action.kind === 'stop');
  return actions
    .filter((action) => !(stops && action.kind === 'arm'))
    .reduce((next, action) => obey(moment, next, action), course);
}

function goHome(moment: Moment, course: Course, cause: string, level: ControlEvent['level']): Course {
  const why = modeRefusal(moment, course, 'return');
  if (!why) return change(moment, course, 'return', cause, level);
  return change(
    moment,
    course,
    'manual',
    joined(cause, joined('the craft has stopped and cannot return', why), ';'),
    level,
  );
}

function respondTo(moment: Moment, course: Course, fault: Fault): Course {
  const response = responseTo(moment, fault.name, course.mode);
  if (response === 'home') return goHome(moment, course, fault.text, 'warning');
  return change(moment, course, response === 'disarm' ? 'disarmed' : 'manual', fault.text, 'fault');
}

/** Applies the table of faults, then lets the sticks take over. */
export function respond(moment: Moment, course: Course): Course {
  if (course.mode === 'disarmed') return course;
  const faults = course.entered
    ? moment.faults.filter((f) => !PASSING_FAULTS.includes(f.name))
    : moment.faults;
  const fault = worstFault(moment, faults, course.mode, 'home');
  if (fault) return respondTo(moment, course, fault);
  if (heldThrustControl(moment.controls) === null) return course;
  if (MODE_RULES[course.mode].automatic) {
    return { ...change(moment, course, 'manual', 'The operator took over.'), cause: null };
  }
  // Once the operator is driving again, why the last mode ended is old news.
  return course.cause !== null && course.mode === 'manual' && !isFaultText(moment, course.cause)
    ? { ...course, cause: null }
    : course;
}

const isFaultText = (moment: Moment, text: string): boolean =>
  moment.faults.some((fault) => fault.text === text);

/** Chooses what follows a behaviour's own end. */
export function conclude(moment: Moment, course: Course, outcome: Outcome): Course {
  if (!MODE_RULES[course.mode].automatic) return course;
  const { kind, reason } = outcome;
  if (kind === 'marker-lost') return respondTo(moment, course, { name: kind, text: reason });
  if (kind === 'go-home' && course.mode !== 'return') return goHome(moment, course, reason, 'info');
  // A craft that merely stopped at home would drift off again.
  const stays = kind === 'done' && course.mode === 'return' && modeRefusal(moment, course, 'hold') === null;
  return change(moment, course, stays ? 'hold' : 'manual', reason, kind === 'failed' ? 'fault' : 'info');
}
