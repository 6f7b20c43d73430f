import { type Action, type Controls, DRIVING_MODES } from '../control/inputs.js';
import { clamp } from '../control/math/scalar.js';
import { UserError } from '../errors.js';
import type { OperatorOptions } from './types.js';

// Users' programs call the operator interface, and plain JavaScript can pass anything.

// Adding zero turns -0, which JSON cannot hold, into 0.
const clean = (value: number | undefined, min: number): number =>
  value !== undefined && Number.isFinite(value) ? clamp(value, min, 1) + 0 : 0;

export const cleanControls = (controls: Partial<Controls> = {}): Controls => ({
  thrust: clean(controls.thrust, -1),
  turn: clean(controls.turn, -1),
  leftKey: clean(controls.leftKey, 0),
  rightKey: clean(controls.rightKey, 0),
  aimPan: clean(controls.aimPan, -1),
  aimTilt: clean(controls.aimTilt, -1),
});

export const isAtRest = (controls: Controls): boolean =>
  Object.values(controls).every((value) => value === 0);

const KINDS: Record<Action['kind'], true> = {
  arm: true,
  stop: true,
  mode: true,
  reset: true,
  'set-home': true,
  path: true,
  gains: true,
};

function checkName(what: string, name: string, known: readonly string[]): void {
  if (known.includes(name)) return;
  throw new UserError(`There is no ${what} "${name}". Use one of: ${known.join(', ')}.`);
}

const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null;

/** A stop or a departure is never refused over its wording, and its reason is always a sentence. */
export const cleanReason = (reason: unknown): string | undefined =>
  reason instanceof Error
    ? cleanReason(reason.message)
    : typeof reason === 'string' && reason !== ''
      ? reason
      : undefined;

export function checkOptions(name: string, { timeoutS }: OperatorOptions): void {
  // Phrased as what must hold: with NaN the operator would never count as gone.
  if (timeoutS === undefined || timeoutS > 0) return;
  throw new UserError(
    `The ${name} operator has timeoutS = ${timeoutS}. Give seconds above 0, or leave it out.`,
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
  if (action.kind === 'path' && !isObject(action.shape))
    throw new UserError('The path action needs a shape.');
  if (action.kind === 'gains' && !isObject(action.gains)) {
    throw new UserError('The gains action needs gains: { yawRate, heading, position }.');
  }
  if (action.kind === 'mode') checkName('mode', action.mode, DRIVING_MODES);
  const text = JSON.stringify(action, (key, value: unknown) => {
    if (typeof value !== 'number' || Number.isFinite(value)) return value;
    throw new UserError(`The ${action.kind} action has ${key} = ${value}, which must be a finite number.`);
  });
  return JSON.parse(text) as Action;
}
