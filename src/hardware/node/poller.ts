interface Poller {
  once(event: 'readable', listener: (error: Error | null) => void): unknown;
}

/**
 * Runs `work`, and makes whatever it throws an ordinary uncaught exception, which stops the thrusters and is
 * explained. For callbacks whose caller would abort the process or swallow the error.
 */
export function reportingErrors(work: () => void): void {
  try {
    work();
  } catch (error) {
    // Not `nextTick`: after a bare native callback, that queue waits for the next timer.
    setImmediate(() => {
      throw error;
    });
  }
}

/**
 * The only safe way to listen to serialport's poller. It calls from C++, where an exception aborts the process
 * before any `uncaughtException` or `exit` handler can send the stop pulse.
 */
export function onceReadable(poller: Poller, listener: (error: Error | null) => void): void {
  poller.once('readable', (error) => reportingErrors(() => listener(error)));
}
