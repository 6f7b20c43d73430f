/** A condition that must last before it counts, and must be gone for a while before it is forgotten. */
export interface Debouncer {
  readonly on: boolean;
  /** How long the condition has disagreed with `on`. */
  readonly changingS: number;
}

const CLEAR_FOR_S = 1;

export const OFF: Debouncer = { on: false, changingS: 0 };

export function debounce(debouncer: Debouncer, present: boolean, raiseS: number, dtS: number): Debouncer {
  // The count drains rather than vanishes, so that one noisy reading cannot start the count again.
  if (present === debouncer.on)
    return debouncer.changingS === 0
      ? debouncer
      : { on: debouncer.on, changingS: Math.max(debouncer.changingS - dtS, 0) };
  const changingS = debouncer.changingS + dtS;
  return changingS >= (present ? raiseS : CLEAR_FOR_S)
    ? { on: present, changingS: 0 }
    : { on: debouncer.on, changingS };
}
