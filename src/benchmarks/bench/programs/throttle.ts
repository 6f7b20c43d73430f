// A worker thread that lets a process run for only a share of the time, by stopping and continuing it.
import { parentPort, workerData } from 'node:worker_threads';

export interface ThrottleOrder {
  readonly pid: number;
  readonly share: number;
  /** Set its one element to end the throttling. The thread then posts the share that the process really had. */
  readonly done: Int32Array;
}

const RUN_MS = 1;
const { pid, share, done } = workerData as ThrottleOrder;
// When this thread wakes late the process has had too much. That is taken back over several stops, and not in a long one.
const MAX_STOP_MS = (3 * RUN_MS) / share;

const startMs = performance.now();
let ranMs = 0;
while (Atomics.load(done, 0) === 0) {
  const fromMs = performance.now();
  process.kill(pid, 'SIGCONT');
  Atomics.wait(done, 0, 0, RUN_MS);
  process.kill(pid, 'SIGSTOP');
  const nowMs = performance.now();
  ranMs += nowMs - fromMs;
  Atomics.wait(done, 0, 0, Math.min(startMs + ranMs / share - nowMs, MAX_STOP_MS));
}
process.kill(pid, 'SIGCONT');
parentPort?.postMessage(ranMs / (performance.now() - startMs));
