import { inspect } from 'node:util';
import { type Action, type Controls, DRIVING_MODES } from '../control/inputs.js';
import { clamp } from '../control/math/scalar.js';
import { isHandedOver } from '../control/paths/handed-over.js';
import { MAX_WAYPOINTS, sizeProblem } from '../control/paths/limits.js';
import { placeProblem, routeShapeProblem, waypointProblem } from '../control/paths/route-problems.js';
import { isOnMap, type Place, type Waypoint } from '../control/paths/route.js';
import { messageOf, UserError } from '../errors.js';
import type { OperatorOptions } from './types.js';
import { isObject } from './user-code.js';

// Users' programs call the operator interface, and plain JavaScript can pass anything.

// An action is copied, logged and sent to the cockpit on the control thread, so its size is bounded.
const MAX_VALUES = 6 * MAX_WAYPOINTS;
const MAX_TEXT_CHARACTERS = 1000;

// Adding zero turns -0, which JSON cannot hold, into 0.
const clean = (value: number | undefined, min: number): number =>
  value !== undefined && Number.isFinite(value) ? clamp(value, min, 1) + 0 : 0;

export function cleanControls(controls: Partial<Controls> = {}): Controls {
  if (!isObject(controls)) {
    throw new UserError(
      'move takes an object, such as { thrust: 0.5 }. To centre the controls, give it nothing.',
    );
  }
  return {
    thrust: clean(controls.thrust, -1),
    turn: clean(controls.turn, -1),
    leftKey: clean(controls.leftKey, 0),
    rightKey: clean(controls.rightKey, 0),
    aimPan: clean(controls.aimPan, -1),
    aimTilt: clean(controls.aimTilt, -1),
  };
}

export const isAtRest = (controls: Controls): boolean =>
  Object.values(controls).every((value) => value === 0);

export const holdsThrust = (controls: Controls): boolean => !isAtRest({ ...controls, aimPan: 0, aimTilt: 0 });

const KINDS: Record<Action['kind'], true> = {
  arm: true,
  stop: true,
  mode: true,
  reset: true,
  'set-home': true,
  path: true,
  mission: true,
  goto: true,
  steer: true,
  gains: true,
};

function checkName(what: string, name: unknown, known: readonly string[]): void {
  if (typeof name === 'string' && known.includes(name)) return;
  const problem =
    typeof name === 'string' ? `There is no ${what} "${name.slice(0, 60)}"` : `The ${what} needs a name`;
  throw new UserError(`${problem}. Use one of: ${known.join(', ')}.`);
}

/** A stop or a departure is never refused over its wording, and its reason is always a sentence. */
export const cleanReason = (reason: unknown): string | undefined =>
  reason instanceof Error
    ? cleanReason(reason.message)
    : typeof reason === 'string' && reason !== ''
      ? reason.slice(0, MAX_TEXT_CHARACTERS)
      : undefined;

export function checkOptions(name: string, options: OperatorOptions): void {
  if (typeof name !== 'string' || !isObject(options)) {
    throw new UserError(
      "addOperator takes a name and, if needed, options: addOperator('radio', { timeoutS: 1 }).",
    );
  }
  const timeoutS: unknown = options.timeoutS;
  // Phrased as what must hold: with NaN the operator would never count as gone.
  if (timeoutS === undefined || (['number', 'string'].includes(typeof timeoutS) && Number(timeoutS) > 0))
    return;
  throw new UserError(
    `The ${name} operator has timeoutS = ${inspect(timeoutS)}. Give seconds above 0, or leave it out.`,
  );
}

/** A copy as a log would hold it, so that the caller cannot change it later and a replay sees the same. */
export function checkAction(action: Action): Action {
  if (!isObject(action)) throw new UserError("An action is an object, such as { kind: 'stop' }.");
  checkName('action', action.kind, Object.keys(KINDS));
  if (action.kind === 'stop') {
    const reason = cleanReason(action.reason);
    return reason === undefined ? { kind: 'stop' } : { kind: 'stop', reason };
  }
  if (action.kind === 'mission') return checkMission(action);
  if (action.kind === 'goto') {
    const problem = placeProblem(action);
    if (problem) throw new UserError(`The goto action ${problem}`);
    return { kind: 'goto', ...copyOfPlace(action) };
  }
  if (action.kind === 'steer' && ![action.speedMps, action.yawRateRadps].every(Number.isFinite))
    throw new UserError('The steer action needs the numbers speedMps and yawRateRadps.');
  if (action.kind === 'path' && !isObject(action.shape))
    throw new UserError('The path action needs a shape.');
  if (action.kind === 'gains' && !isObject(action.gains)) {
    throw new UserError('The gains action needs gains: { yawRate, heading, position }.');
  }
  if (action.kind === 'mode') checkName('mode', action.mode, DRIVING_MODES);
  const tooBig = action.kind === 'path' ? sizeProblem(action.shape) : null;
  if (tooBig) throw new UserError(`That path cannot be used. ${tooBig}`);
  return copyOf(action);
}

const copyOfPlace = (place: Place): Place =>
  isOnMap(place)
    ? { xM: place.xM + 0, yM: place.yM + 0 }
    : { latDeg: place.latDeg + 0, lonDeg: place.lonDeg + 0 };

/** Copied by hand, since a trip through JSON would hold up the loop on a long route. */
function checkMission(action: Extract<Action, { kind: 'mission' }>): Action {
  const malformed = routeShapeProblem(action);
  if (malformed) throw new UserError(`That route cannot be used. ${malformed}`);
  if (isHandedOver(action.waypoints)) return action;
  const waypoints = Array.from(action.waypoints, (waypoint, index): Waypoint => {
    const problem = waypointProblem(waypoint);
    if (problem) throw new UserError(`Waypoint ${index + 1} ${problem}`);
    const copy: Place & { speedMps?: number; waitS?: number } = copyOfPlace(waypoint);
    if (waypoint.speedMps) copy.speedMps = waypoint.speedMps;
    if (waypoint.waitS) copy.waitS = waypoint.waitS;
    return copy;
  });
  return { kind: 'mission', waypoints, end: action.end ?? 'hold' };
}

function copyOf(action: Action): Action {
  let values = 0;
  function checkValue(key: string, value: unknown): unknown {
    if (++values > MAX_VALUES || (typeof value === 'string' && value.length > MAX_TEXT_CHARACTERS)) {
      throw new UserError(`The ${action.kind} action is too large. Leave out what it does not need.`);
    }
    if (typeof value !== 'number' || Number.isFinite(value)) return value;
    throw new UserError(`The ${action.kind} action has ${key} = ${value}, which must be a finite number.`);
  }
  try {
    // A class may keep its kind on its prototype, where JSON does not look.
    return JSON.parse(JSON.stringify({ ...action, kind: action.kind }, checkValue)) as Action;
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      `The ${action.kind} action must be plain numbers, text, lists and objects: ${messageOf(error)}`,
    );
  }
}
