import { fork, type ChildProcess } from 'node:child_process';
import { messageOf } from '../../errors.js';
import { packagePath } from '../../package.js';
import type { FromChild, ToChild } from './letters.js';

/** Letters and log entries that the child has not taken: 20 s of a real craft, for a slow start on a Pi. */
const MAX_UNSENT = 5000;
/** A child that takes nothing for this long has hung. */
const HUNG_MS = 30_000;
const FIRST_RESTART_MS = 250;
const LAST_RESTART_MS = 30_000;
/** Longer than a start and the child's own wait for the disk. */
const CLOSE_MS = 8000;

export interface KeeperListener {
  /** A child is there, and knows nothing yet. */
  started(): void;
  letter(letter: FromChild): void;
  died(cause: string): void;
}

/** Keeps a child process alive, and writes to it without waiting and without a queue that can grow. */
export class Keeper {
  private child: ChildProcess | null = null;
  private unsent = 0;
  private takenAtMs = 0;
  private restartMs = FIRST_RESTART_MS;
  private restart: NodeJS.Timeout | undefined;
  private closed: (() => void) | null = null;

  constructor(private readonly listener: KeeperListener) {}

  get pid(): number | undefined {
    return this.child?.pid;
  }

  start(): void {
    const startedAtMs = performance.now();
    let child: ChildProcess;
    try {
      child = fork(packagePath('dist/cockpit/companion/child.js'), {
        // Unlike JSON, this keeps every number exactly.
        serialization: 'advanced',
        execArgv: ['--max-semi-space-size=2'],
        // Out of reach of the terminal's Ctrl-C. It ends when told to, or when this process has gone.
        detached: true,
        // Whoever waits for our output to end must not wait for a child that is stuck on the disk.
        stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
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
    child.on('message', (letter: FromChild) => {
      if (this.child === child) this.listener.letter(letter);
    });
    child.on('error', (error) => {
      cause = error.message;
      end();
    });
    child.on('disconnect', end).on('exit', end);
    this.child = child;
    this.unsent = 0;
    this.listener.started();
  }

  /** False while there is no child, or it is too far behind. */
  hasRoom(): boolean {
    if (this.unsent > 0 && performance.now() - this.takenAtMs > HUNG_MS) this.child?.kill('SIGKILL');
    return this.child !== null && this.unsent < MAX_UNSENT;
  }

  send(letter: ToChild): void {
    const { child } = this;
    if (!child?.connected) return;
    const size = 1 + (letter.kind === 'news' ? letter.entries.length : 0);
    if (this.unsent === 0) this.takenAtMs = performance.now();
    this.unsent += size;
    child.send(letter, () => {
      if (this.child !== child) return;
      this.unsent -= size;
      this.takenAtMs = performance.now();
    });
  }

  async close(): Promise<void> {
    clearTimeout(this.restart);
    if (!this.child) return;
    let limit: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.closed = resolve;
      limit = setTimeout(resolve, CLOSE_MS);
      this.send({ kind: 'close' });
    });
    clearTimeout(limit);
    this.release();
  }

  private release(): void {
    const { child } = this;
    this.child = null;
    child?.kill('SIGKILL');
    child?.stderr?.destroy();
    child?.channel?.unref();
    child?.unref();
  }

  private lost(cause: string, startedAtMs: number): void {
    // Starting a process costs the control loop a few milliseconds, so one that keeps dying is tried less often.
    if (performance.now() - startedAtMs > LAST_RESTART_MS) this.restartMs = FIRST_RESTART_MS;
    this.restart = setTimeout(() => this.start(), this.restartMs);
    this.restartMs = Math.min(this.restartMs * 2, LAST_RESTART_MS);
    this.listener.died(cause);
  }
}
