import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { packagePath } from '../../package.js';
import type { BehaviourEstimate } from '../../control/behaviour.js';
import { messageOf } from '../../errors.js';
import type { Message, Reply, ThreadData } from './messages.js';

// Enough to compile TypeScript, and half of a Pi Zero's memory.
const MAX_HEAP_MB = 256;

/** A behaviour's file, running in a thread of its own so that not even an endless loop can hold up control. */
export class BehaviourThread {
  private readonly channel = new MessageChannel();
  private readonly replyCount = new Int32Array(new SharedArrayBuffer(4));
  private readonly worker: Worker;
  private crash: Reply | null = null;

  constructor(
    path: string,
    private readonly print: (text: string) => void,
  ) {
    const workerData: ThreadData = { path, port: this.channel.port2, replyCount: this.replyCount };
    this.worker = new Worker(packagePath('dist/runtime/behaviour/worker.js'), {
      workerData,
      transferList: [workerData.port],
      // The program's own flags, such as --input-type, may not suit a worker.
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
    });
    this.worker.on('error', (error) => {
      this.crash = { kind: 'failed', problem: `crashed: ${messageOf(error)}.` };
    });
    this.worker.unref();
  }

  ask(estimate: BehaviourEstimate): void {
    this.channel.port1.postMessage(estimate);
  }

  /** The next reply, or null if none comes in time. This blocks, so a real craft waits for no time at all. */
  reply(waitS: number): Reply | null {
    const count = Atomics.load(this.replyCount, 0);
    const early = this.read();
    if (early || waitS === 0) return early;
    const untilMs = performance.now() + 1000 * waitS;
    // The count may have been raised late, for a reply that has been read already.
    for (let seen = count; ;) {
      const timedOut = Atomics.wait(this.replyCount, 0, seen, untilMs - performance.now()) === 'timed-out';
      seen = Atomics.load(this.replyCount, 0);
      const reply = this.read();
      if (reply || timedOut) return reply;
    }
  }

  close(): void {
    this.channel.port1.close();
    void this.worker.terminate();
  }

  private read(): Reply | null {
    for (;;) {
      const message = receiveMessageOnPort(this.channel.port1)?.message as Message | undefined;
      if (message?.kind !== 'printed') return message ?? this.crash;
      this.print(message.text);
    }
  }
}
