import type { Clock } from '../host.js';

/** Counts from its own creation, and is untouched when the Pi sets its date. */
export function nodeClock(): Clock {
  const startMs = performance.now();
  return {
    // Whole microseconds keep logs short.
    nowS: () => Math.round((performance.now() - startMs) * 1e3) / 1e6,
    after(delayS, callback) {
      const timer = setTimeout(callback, delayS * 1e3);
      return () => clearTimeout(timer);
    },
  };
}
