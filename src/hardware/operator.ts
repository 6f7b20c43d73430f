import type { Action, Controls } from '../control/inputs.js';

/** How a gamepad, a keyboard, a browser or a program reaches the craft. */
export interface Operator {
  /** Reports where the controls are, and that the operator is there. Controls that are left out are at rest. */
  move(controls?: Partial<Controls>): void;
  /** Only the operator who armed is obeyed while armed, but anyone may stop. */
  act(action: Action): void;
  /** The operator is gone until the next `move`. If they were driving, the craft disarms with this sentence. */
  leave(reason?: string): void;
}
