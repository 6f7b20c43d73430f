import { clamp } from '../math/scalar.js';
import { PHRASES } from '../phrases.js';

/** Sticks run -1..1 and keys 0..1. All are exactly zero at rest. */
export interface Controls {
  readonly thrust: number;
  /** Left is positive. */
  readonly turn: number;
  readonly leftKey: number;
  readonly rightKey: number;
  /** Rates at which to move the turret's aim, left and up positive. */
  readonly aimPan: number;
  readonly aimTilt: number;
}

export type OperatorInput =
  | { readonly present: false; readonly reason: string }
  | { readonly present: true; readonly controls: Controls; readonly heardAtS: number };

export const AT_REST: Controls = { thrust: 0, turn: 0, leftKey: 0, rightKey: 0, aimPan: 0, aimTilt: 0 };

const bounded = (value: number, min: number): number => (Number.isFinite(value) ? clamp(value, min, 1) : 0);

/** A program may be the operator, so nothing is taken on trust. What is not a number is at rest. */
export function controlsOf(operator: OperatorInput): Controls {
  if (!operator.present) return AT_REST;
  const { controls } = operator;
  return {
    thrust: bounded(controls.thrust, -1),
    turn: bounded(controls.turn, -1),
    leftKey: bounded(controls.leftKey, 0),
    rightKey: bounded(controls.rightKey, 0),
    aimPan: bounded(controls.aimPan, -1),
    aimTilt: bounded(controls.aimTilt, -1),
  };
}

/** If a control asks for thrust, the words that tell the user to let go of it. */
export function heldThrustControl(controls: Controls): string | null {
  if (controls.thrust !== 0) return PHRASES.throttle;
  if (controls.turn !== 0) return PHRASES.steering;
  if (controls.leftKey !== 0) return PHRASES.leftKey;
  if (controls.rightKey !== 0) return PHRASES.rightKey;
  return null;
}

export const heldControl = (controls: Controls): string | null =>
  heldThrustControl(controls) ?? (controls.aimPan !== 0 || controls.aimTilt !== 0 ? PHRASES.turret : null);
