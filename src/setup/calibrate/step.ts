import type { Changes } from '../../config/edit.js';
import { UserError } from '../../errors.js';
import type { Host } from '../../hardware/host.js';
import type { Rig } from '../../runtime/types.js';
import type { Person, PersonTask } from '../person.js';
import type { CalibrationBench } from './bench.js';

export interface LensOptions {
  /** Where the built-in camera's views of the board come from, in place of the rig file's source. */
  readonly source?: string;
  /** Measure the overhead camera, on a rig that has one on its turret too. */
  readonly overhead?: boolean;
}

export interface CalibrationContext extends LensOptions {
  /** With the results of the steps before. */
  readonly rig: Rig;
  readonly host: Host;
  readonly person: Person;
  readonly signal?: AbortSignal;
  /** The step was asked for by name. */
  readonly named: boolean;
  /** Connects to the board when it is first called. */
  readonly bench: () => Promise<CalibrationBench>;
}

export interface CalibrationResult {
  readonly summary: string;
  readonly changes: Changes;
  /** The device was not there, or the person declined. That is a failure only if the step was asked for by name. */
  readonly skipped?: true;
  /** A fault that no setting can fix. */
  readonly problem?: string;
}

export interface CalibrationStep {
  /** Why this rig has no use for the step; null if it has. */
  readonly skipReason: (rig: Rig) => string | null;
  readonly run: (context: CalibrationContext) => Promise<CalibrationResult>;
}

/** How long a person is given to do something by hand. */
export const TIMEOUT_S = 45;

/** Asks for something to be done, and waits to hear that it has been. */
export async function prepare(person: Person, text: string, task: PersonTask): Promise<void> {
  person.say(text, task);
  if (!(await person.confirm({ flag: '--yes', text: 'Ready?', usual: true }))) {
    throw new UserError('Stopped at your request.', 1);
  }
}
