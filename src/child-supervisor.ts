import { fork, type ChildProcess, type Serializable } from 'node:child_process';
import type { Writable } from 'node:stream';
import { messageOf } from './errors.js';

/** A child that takes nothing for this long has hung. */
const HUNG_MS = 30_000;
const FIRST_RESTART_MS = 250;
const LAST_RESTART_MS = 30_000;
// glibc would keep a pool of freed memory for each thread, and hold on to large blocks too.
const SMALL_HEAP = { MALLOC_ARENA_MAX: '1', MALLOC_MMAP_THRESHOLD_: '131072' };

export interface ChildSpec<ToChild> {
  /** The path of the module that the child runs. */
  readonly script: string;
  readonly nodeFlags: readonly string[];
  /** Gives the child a pipe to read as its descriptor 4, for bulk that must not hold up the messages. */
  readonly hasPipe?: boolean;
  /** How much may wait for the child to take it, in the units of `sizeOf`. */
  readonly maxUnsent: number;
  sizeOf(message: ToChild): number;
  /** Asks the child to finish and exit. It is killed if it has not after `closeWithinMs`. */
  readonly closeMessage: ToChild;
  readonly closeWithinMs: number;
  /** The longest wait before a child that keeps dying is started again. */
  readonly maxRestartMs?: number;
}

export interface ChildListener<FromChild> {
  /** A child is there, and knows nothing yet. */
  started(): void;
  message(message: FromChild): void;
  died(cause: string): void;
}

/** Keeps a child process alive, and writes to it without waiting and without a queue that can grow. */
export class ChildSupervisor<ToChild extends Serializable, FromChild> {
  private child: ChildProcess | null = null;
  private unsent = 0;
  private takenAtMs = 0;
  private restartMs = FIRST_RESTART_MS;
  private restart: NodeJS.Timeout | undefined;
  private closed: (() => void) | null = null;

  constructor(
    private readonly spec: ChildSpec<ToChild>,
    private readonly listener: ChildListener<FromChild>,
  ) {}

  get pid(): number | undefined {
    return this.child?.pid;
  }

  get pipe(): Writable | undefined {
    return this.child?.stdio[4] as Writable | undefined;
  }

  start(): void {
    const startedAtMs = performance.now();
    let child: ChildProcess;
    try {
      child = fork(this.spec.script, {
        // Unlike JSON, this keeps every number exactly.
        serialization: 'advanced',
        execArgv: [...this.spec.nodeFlags],
        env: { ...SMALL_HEAP, ...process.env },
        // Out of reach of the terminal's Ctrl-C. It ends when told to, or when this process has gone.
        detached: true,
        // Whoever waits for our output to end must not wait for a child that is stuck on the disk.
        stdio: ['ignore', 'ignore', 'pipe', 'ipc', ...(this.spec.hasPipe ? ['pipe' as const] : [])],
      });
    } catch (error) {
      this.lost(messageOf(error), startedAtMs);
      return;
    }
    let cause = '';
    const end = () => {
      if (this.child !== child) return;
      this.release();
      if (this.closed) this.closed();
      else this.lost(cause || 'it was killed', startedAtMs);
    };
    child.stderr?.on('data', (text: Buffer) => (cause ||= /^\w*Error.*/m.exec(text.toString())?.[0] ?? ''));
    child.on('message', (message: FromChild) => {
      if (this.child === child) this.listener.message(message);
    });
    child.on('error', (error) => {
      cause = error.message;
      end();
    });
    child.on('disconnect', end).on('exit', end);
    this.child = child;
    // It breaks when the child ends, which is heard of above.
    this.pipe?.on('error', () => undefined);
    this.unsent = 0;
    this.listener.started();
  }

  /** False while there is no child, or it is too far behind. */
  hasRoom(): boolean {
    if (this.unsent > 0 && performance.now() - this.takenAtMs > HUNG_MS) this.child?.kill('SIGKILL');
    return this.child !== null && this.unsent < this.spec.maxUnsent;
  }

  send(message: ToChild): void {
    const { child } = this;
    if (!child?.connected) return;
    const size = this.spec.sizeOf(message);
    if (this.unsent === 0) this.takenAtMs = performance.now();
    this.unsent += size;
    child.send(message, () => {
      if (this.child !== child) return;
      this.unsent -= size;
      this.takenAtMs = performance.now();
    });
  }

  /** Ends a child that has hung. Another takes its place. */
  kill(): void {
    this.child?.kill('SIGKILL');
  }

  async close(): Promise<void> {
    clearTimeout(this.restart);
    if (!this.child) return;
    let limit: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.closed = resolve;
      limit = setTimeout(resolve, this.spec.closeWithinMs);
      this.send(this.spec.closeMessage);
    });
    clearTimeout(limit);
    this.release();
  }

  private release(): void {
    const { child } = this;
    this.pipe?.destroy();
    this.child = null;
    try {
      // The whole group, since a program that the child started may still hold a device.
      if (child?.pid !== undefined) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // The group is empty already, or this system has no groups.
      child?.kill('SIGKILL');
    }
    child?.stderr?.destroy();
    child?.channel?.unref();
    child?.unref();
  }

  private lost(cause: string, startedAtMs: number): void {
    // Starting a process costs the control loop a few milliseconds, so one that keeps dying is tried less often.
    if (performance.now() - startedAtMs > LAST_RESTART_MS) this.restartMs = FIRST_RESTART_MS;
    this.restart = setTimeout(() => this.start(), this.restartMs);
    this.restartMs = Math.min(this.restartMs * 2, this.spec.maxRestartMs ?? LAST_RESTART_MS);
    this.listener.died(cause);
  }
}
