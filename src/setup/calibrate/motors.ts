import { UserError } from '../../errors.js';
import { startGamepad } from '../../hardware/gamepad/gamepad.js';
import type { Person, Question } from '../person.js';
import type { CalibrationBench } from './bench.js';
import type { CalibrationContext } from './step.js';

export const NO_THRUSTERS = 'the rig has no thrusters';
export const STOPPED_BY_KEY = 'Stopped because a key was pressed.';

/** `--yes` is never enough for this: each such question has a flag of its own. */
export async function confirmMotors(
  person: Person,
  question: Omit<Question<boolean>, 'usual'>,
): Promise<void> {
  if (!(await person.confirm(question))) throw new UserError('No motor was turned.', 1);
}

/** Runs work that turns a motor, with the pad's B and every key wired to stop it at once. */
export async function withStops<Result>(
  { rig, host, person }: CalibrationContext,
  bench: CalibrationBench,
  work: () => Promise<Result>,
  onKey = () => bench.halt(STOPPED_BY_KEY),
): Promise<Result> {
  let hadPad = false;
  const stopPad = startGamepad(rig.hardware.gamepad, host, {
    move() {
      hadPad = true;
    },
    act({ kind }) {
      if (kind === 'stop') bench.halt('Stopped because B was pressed on the gamepad.');
    },
    // Whoever holds it may be counting on B.
    leave(reason = 'Stopped because the gamepad was disconnected.') {
      if (hadPad) bench.halt(reason);
    },
  });
  const stopKeys = person.onKey(onKey);
  try {
    return await work();
  } finally {
    stopKeys();
    stopPad();
  }
}
