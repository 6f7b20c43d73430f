import type { Sensed } from '../sensing/sense.js';

// A computer that freezes wakes to find that the board has tripped, or that the link has timed out. From the link's
// side that looks just like a bad cable, and only the gap between two ticks tells them apart.

export const STALL_CUT_LINK = 'The computer froze for long enough to lose its link to the board.';
export const STALL_TRIPPED_BOARD = "The computer froze for long enough to trip the board's failsafe.";
export const STALL_DELAYED_SENSOR = 'The computer froze for a moment, so it has no fresh readings.';

/** A freeze that has just ended, with the link up before it. */
export interface Stall {
  readonly endedAtS: number;
  readonly cutLink: boolean;
}

/** The fallback timer ticks several times in this long, whatever the board does. */
export const MIN_STALL_S = 0.1;
// What the freeze has caused shows within the first of these. A link that stays down beyond the second has a fault of its own.
const SHOWS_WITHIN_S = 0.3;
const RECONNECTS_WITHIN_S = 2;

export function stepStall(last: Stall | null, { timeS, dtS, board, linkWasUp }: Sensed): Stall | null {
  const isDown = board.link === 'down';
  if (dtS >= MIN_STALL_S && (linkWasUp || last)) return { endedAtS: timeS, cutLink: isDown };
  if (!last || timeS - last.endedAtS > (last.cutLink ? RECONNECTS_WITHIN_S : SHOWS_WITHIN_S)) return null;
  if (isDown === last.cutLink) return last;
  return isDown ? { endedAtS: last.endedAtS, cutLink: true } : null;
}
