import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildUnobench, TWINHELM_HEX } from './files.js';

/** Times are the emulated chip's, so a busy computer does not stretch them. */
export interface UnobenchPulse {
  readonly pin: number;
  readonly widthUs: number;
  /** Of the falling edge. */
  readonly timeMs: number;
}

/** Any other line of unobench's output: `level`, `mark`, `reset`, `baud`, `stats`, `behind` or `error`. */
export interface UnobenchEvent {
  readonly kind: string;
  readonly timeMs: number;
  readonly text: string;
}

export interface Unobench {
  /** The pty to open as the board's port. */
  readonly port: string;
  readonly pid: number;
  readonly pulses: readonly UnobenchPulse[];
  readonly events: readonly UnobenchEvent[];
  /** Sends commands, which the head of tools/unobench.c lists. Gives the time at which they took effect. */
  send(...commands: string[]): Promise<number>;
  pulsesOn(pin: number, fromMs?: number, toMs?: number): UnobenchPulse[];
  /** The first pulse from now on that passes the test. */
  nextPulse(test: (pulse: UnobenchPulse) => boolean, withinS?: number): Promise<UnobenchPulse>;
  /** Lets emulated time pass, and gives the time then. */
  wait(durationMs: number): Promise<number>;
  /** Waits without parsing the output, so as not to compete with what is measured, and then sends a command. */
  sendAfterQuiet(durationMs: number, command: string): Promise<number>;
  stats(): Promise<Record<string, number>>;
  close(): Promise<void>;
}

export interface UnobenchOptions {
  /** Our own firmware unless given. */
  readonly hex?: string;
  /** Reset when the port is opened, as a real Uno does. */
  readonly dtr?: boolean;
  /** Where to put the pty's link. */
  readonly port?: string;
}

const TIMEOUT_S = 20;

/** Starts an emulated Uno that keeps real time, with an MPU-6050 and a Pixy2. */
export async function startUnobench(options: UnobenchOptions = {}): Promise<Unobench> {
  const program = buildUnobench();
  const dir = mkdtempSync(join(tmpdir(), 'unobench-'));
  const { hex = TWINHELM_HEX, dtr = false, port = join(dir, 'tty') } = options;
  const child = spawn(program, [hex, port, ...(dtr ? ['--dtr'] : [])], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = new Promise((resolve) => child.once('close', resolve));
  const kill = () => child.kill();
  process.once('exit', kill);
  child.stdin.on('error', () => undefined); // If it has died, whatever is waiting on it says so.

  const pulses: UnobenchPulse[] = [];
  const events: UnobenchEvent[] = [];
  const watchers = new Set<() => void>();
  const lines = createInterface({ input: child.stdout.pipe(new PassThrough({ highWaterMark: 2 ** 28 })) });
  lines.on('line', (line) => {
    const [kind = '', time, ...rest] = line.split(' ');
    const timeMs = Number(time);
    if (kind === 'pulse') pulses.push({ pin: Number(rest[0]), widthUs: Number(rest[1]), timeMs });
    else events.push({ kind, timeMs, text: rest.join(' ') });
    for (const watcher of watchers) watcher();
  });

  function next<T>(
    list: readonly T[],
    what: string,
    test: (item: T) => boolean,
    withinS = TIMEOUT_S,
  ): Promise<T> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        watchers.delete(watcher);
        reject(new Error(`unobench gave no ${what} in ${withinS} s.`));
      }, withinS * 1000);
      let seen = list.length;
      const watcher = () => {
        const item = list[seen];
        if (item === undefined) return;
        seen++;
        if (!test(item)) return;
        clearTimeout(timer);
        watchers.delete(watcher);
        resolve(item);
      };
      watchers.add(watcher);
    });
  }

  let marks = 0;
  async function send(...commands: string[]): Promise<number> {
    const mark = `#${++marks}`;
    child.stdin.write([...commands, `mark ${mark}\n`].join('\n'));
    return (await next(events, `answer to "${commands.join('; ')}"`, ({ text }) => text === mark)).timeMs;
  }

  await next(events, 'pty', ({ kind }) => kind === 'ready');
  return {
    port,
    pid: child.pid ?? 0,
    pulses,
    events,
    send,
    pulsesOn: (pin, fromMs = 0, toMs = Infinity) =>
      pulses.filter((pulse) => pulse.pin === pin && pulse.timeMs >= fromMs && pulse.timeMs <= toMs),
    nextPulse: (test, withinS) => next(pulses, 'such pulse', test, withinS),
    async wait(durationMs) {
      let nowMs = await send();
      for (const endMs = nowMs + durationMs; nowMs < endMs; nowMs = await send()) {
        await new Promise((resolve) => setTimeout(resolve, endMs - nowMs));
      }
      return nowMs;
    },
    async sendAfterQuiet(durationMs, command) {
      lines.pause();
      await sleep(durationMs);
      const sent = send(command);
      await sleep(50);
      lines.resume();
      return sent;
    },
    async stats() {
      await send('stats');
      const pairs = events.findLast(({ kind }) => kind === 'stats')?.text.matchAll(/(\w+)=(\S+)/g) ?? [];
      return Object.fromEntries([...pairs].map(([, name = '', value]) => [name, Number(value)]));
    },
    async close() {
      process.off('exit', kill);
      kill();
      await ended;
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
