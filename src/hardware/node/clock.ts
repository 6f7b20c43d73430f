import type { Clock } from '../host.js';

/** A timer this late means that the process was held up, and not merely busy. */
const HELD_UP_MS = 50;

/** Counts from its own creation, and is untouched when the Pi sets its date. */
export function nodeClock(): Clock {
  const startMs = performance.now();
  return {
    // Whole microseconds keep logs short.
    nowS: () => Math.round((performance.now() - startMs) * 1e3) / 1e6,
    after(delayS, callback) {
      const dueMs = performance.now() + delayS * 1e3;
      let deferred: NodeJS.Immediate | undefined;
      const timer = setTimeout(() => {
        // Node runs timers before it reads. After a hold-up, a time-out would then blame a device
        // for silence while its bytes wait unread, so let the reads go first.
        if (performance.now() - dueMs > HELD_UP_MS) deferred = setImmediate(callback);
        else callback();
      }, delayS * 1e3);
      return () => {
        clearTimeout(timer);
        clearImmediate(deferred);
      };
    },
  };
}
