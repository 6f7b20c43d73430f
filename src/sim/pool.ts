import { parentPort, Worker } from 'node:worker_threads';
import { messageOf, UserError } from '../errors.js';

type Reply<Output> = { readonly output: Output } | { readonly error: string; readonly exitStatus: 1 | 2 };

export interface Work<Job, Output> {
  readonly jobs: readonly Job[];
  readonly run: (job: Job) => Promise<Output>;
  /** A module that passes the same `run` to `serveJobs`. */
  readonly worker: string | URL;
  readonly workers: number;
  /** Called in the order of the jobs, so that the output does not depend on the number of cores. */
  readonly each: (output: Output, index: number) => void;
}

/** Shares jobs among worker threads. With one worker it needs no thread. */
export async function runJobs<Job, Output>(work: Work<Job, Output>): Promise<void> {
  const queue = work.jobs.entries();
  const early = new Map<number, Output>();
  let nextIndex = 0;

  async function drain(run: (job: Job) => Promise<Output>): Promise<void> {
    for (const [index, job] of queue) {
      early.set(index, await run(job));
      for (; early.has(nextIndex); early.delete(nextIndex++))
        work.each(early.get(nextIndex) as Output, nextIndex);
    }
  }

  const count = Math.min(work.workers, work.jobs.length);
  if (count <= 1) return drain(work.run);
  const threads = Array.from({ length: count }, () => new Worker(work.worker));
  try {
    await Promise.all(threads.map((thread) => drain((job) => ask<Output>(thread, job))));
  } finally {
    await Promise.all(threads.map((thread) => thread.terminate()));
  }
}

function ask<Output>(thread: Worker, job: unknown): Promise<Output> {
  return new Promise((resolve, reject) => {
    thread.once('error', reject).once('message', (reply: Reply<Output>) => {
      thread.off('error', reject);
      if ('output' in reply) resolve(reply.output);
      else reject(new UserError(reply.error, reply.exitStatus));
    });
    thread.postMessage(job);
  });
}

export function serveJobs(run: (job: never) => Promise<unknown>): void {
  parentPort?.on('message', (job: unknown) => {
    run(job as never).then(
      (output) => parentPort?.postMessage({ output }),
      (error: unknown) =>
        parentPort?.postMessage({
          error: messageOf(error),
          exitStatus: error instanceof UserError ? error.exitStatus : 1,
        }),
    );
  });
}

/** A count of finished runs on standard error: in place on a terminal, and otherwise a line each tenth. */
export function progressOf(total: number): { step(): void; clear(): void } {
  const startedMs = performance.now();
  const { stderr } = process;
  let done = 0;
  return {
    step() {
      done++;
      const leftS = ((performance.now() - startedMs) / 1000) * (total / done - 1);
      const text = `${done} of ${total} runs done, about ${Math.ceil(leftS)} s to go`;
      if (done === total) return;
      if (stderr.isTTY) stderr.write(`\r\x1b[K${text}`);
      else if (done % Math.ceil(total / 10) === 0) stderr.write(`${text}\n`);
    },
    clear() {
      if (stderr.isTTY) stderr.write('\r\x1b[K');
    },
  };
}
