const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
// Ctrl-Z ends no process, but a suspended one can no longer stop its craft.
const GUARDED = [...SIGNALS, 'SIGTSTP'] as const;

/**
 * Calls `stop` however the process is told to end, an uncaught error included. `stop` must write the stop
 * pulse before it returns. A signal then does what it would have done without the guard.
 */
export function guardProcess(stop: () => Promise<void>): () => void {
  const onEnd = (): void => void stop();
  const onSignal = (signal: NodeJS.Signals): void => {
    const handledElsewhere = process.listenerCount(signal) > 1;
    void stop().finally(() => {
      release();
      if (!handledElsewhere) process.kill(process.pid, signal);
    });
  };
  const release = (): void => {
    process.off('exit', onEnd).off('uncaughtExceptionMonitor', onEnd);
    for (const signal of GUARDED) process.off(signal, onSignal);
  };
  process.prependListener('exit', onEnd).prependListener('uncaughtExceptionMonitor', onEnd);
  for (const signal of GUARDED) process.prependListener(signal, onSignal);
  return release;
}

/** Takes over the signals that end a process, for a command that has more to do before it exits. */
export function onEndSignal(handle: () => void): () => void {
  for (const signal of SIGNALS) process.on(signal, handle);
  return () => {
    for (const signal of SIGNALS) process.off(signal, handle);
  };
}
