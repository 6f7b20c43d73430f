import type { Clock } from '../hardware/host.js';

const LOOK_EVERY_S = 0.02;

/** Waits on the host's clock, which may be simulated. */
export const sleep = (clock: Clock, durationS: number): Promise<void> =>
  new Promise((resolve) => clock.after(durationS, resolve));

/** Looks until there is something to see, or the time is up: then the answer is null. */
export async function pollUntil<Found>(
  clock: Clock,
  withinS: number,
  look: () => Found | false | null | undefined,
): Promise<Found | null> {
  const endS = clock.nowS() + withinS;
  for (;;) {
    const found = look();
    if (found !== false && found !== null && found !== undefined) return found;
    if (clock.nowS() >= endS) return null;
    await sleep(clock, LOOK_EVERY_S);
  }
}

/** Calls back at a steady period until the returned function is called. */
export function every(clock: Clock, periodS: number, callback: () => void): () => void {
  const tick = (): void => {
    cancel = clock.after(periodS, tick);
    callback();
  };
  let cancel = clock.after(periodS, tick);
  return () => cancel();
}
