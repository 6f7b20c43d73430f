import type { RigAction } from '../control/inputs.js';
import { measureInSlices } from '../control/paths/curve.js';

/** Enough for a path of a hundred waypoints or so, which then takes effect in the tick that it arrives in. */
const SLICES_ON_ARRIVAL = 3;

/**
 * Holds a new path back until its curve is measured, a slice in each tick. Measuring a long one at once would
 * miss the board's deadline. The controller and the log see the action only when it is ready.
 */
export class PathQueue {
  private waiting: {
    readonly path: RigAction;
    readonly slices: Iterator<undefined>;
    choice: RigAction | null;
  } | null = null;
  private slicesLeft = 0;

  /** Gives the actions for this tick's step. */
  admit(actions: readonly RigAction[]): readonly RigAction[] {
    if (!this.waiting && !actions.some(({ kind }) => kind === 'path')) return actions;
    const admitted: RigAction[] = [];
    this.slicesLeft = actions.some(({ kind }) => kind === 'path') ? SLICES_ON_ARRIVAL : 1;
    for (const action of actions) {
      if (action.kind === 'path') {
        // A newer path replaces one that is still waiting.
        this.waiting = {
          path: action,
          slices: measureInSlices(action.shape),
          choice: this.waiting?.choice ?? null,
        };
        admitted.push(...this.measure());
      } else if (this.waiting && action.kind === 'mode' && action.mode === 'path') {
        // It means the new path, not the one before.
        this.waiting.choice = action;
      } else {
        if (this.waiting && (action.kind === 'stop' || action.kind === 'mode')) this.waiting.choice = null;
        admitted.push(action);
      }
    }
    return [...admitted, ...this.measure()];
  }

  /** The craft has changed its mode since `path` was chosen, as in a failsafe, and that must stand. */
  forgetChoice(): void {
    if (this.waiting) this.waiting.choice = null;
  }

  private measure(): RigAction[] {
    while (this.waiting && this.slicesLeft-- > 0) {
      const { path, slices, choice } = this.waiting;
      if (!advance(slices)) continue;
      this.waiting = null;
      return choice ? [path, choice] : [path];
    }
    return [];
  }
}

/** Measures one slice. True once there is no more to do. */
function advance(slices: Iterator<undefined>): boolean {
  try {
    return slices.next().done === true;
  } catch {
    // The shape is malformed. The controller finds that at once, and refuses it with the reason.
    return true;
  }
}
