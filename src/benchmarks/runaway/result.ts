import type { RunawayCase } from './case.js';

export interface RunawayResult extends RunawayCase {
  readonly passed: boolean;
  /** The farthest that it strayed under thrust. A run ends as soon as this is over the limit. */
  readonly strayM: number;
  readonly limitM: number;
  /** The code of the last change of mode; or `never-armed`, `refused`, `settled`, `still-running` or `ran-away`. */
  readonly ending: string;
  /** The craft's last word on its state. */
  readonly reason: string;
  /** From power-on. */
  readonly simulatedS: number;
}
