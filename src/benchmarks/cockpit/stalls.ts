import { readFileSync } from 'node:fs';

const SAMPLE_MS = 20;

/** How long a process has been ready to run with no processor for it. Zero where the kernel does not say. */
function queuedMs(pid: number): number {
  try {
    return Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[1]) / 1e6;
  } catch {
    return 0;
  }
}

/**
 * Measures stalls that are the machine's doing: the process waits for a processor, or this one's timer is late too.
 * A process that blocks or computes for too long causes neither.
 */
export function watchForStalls(pid: number): { longestMs(): number; stop(): void } {
  const sample = () => ({ atMs: performance.now(), queuedMs: queuedMs(pid) });
  let last = sample();
  let longestMs = 0;
  const timer = setInterval(() => {
    const now = sample();
    longestMs = Math.max(longestMs, now.atMs - last.atMs - SAMPLE_MS, now.queuedMs - last.queuedMs);
    last = now;
  }, SAMPLE_MS);
  return { longestMs: () => longestMs, stop: () => clearInterval(timer) };
}
