import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../package.js';
import type { Telemetry } from '../runtime/types.js';

// The xpad layout, which a pad with no identity has.
const BUTTONS = { a: 0, b: 1, x: 2, y: 3, start: 7 } as const;
const AXES = { leftX: 0, leftY: 1, rightX: 3 } as const;
const TIMEOUT_S = 30;

/** The real `twinhelm run` in a process of its own, with a gamepad made of a FIFO. For tests and benchmarks. */
export class DrivenRun {
  readonly child: ChildProcess;
  readonly statuses: Telemetry[] = [];
  readonly exited: Promise<number | string>;
  readonly logDir: string;
  stderr = '';
  private readonly dir = mkdtempSync(join(tmpdir(), 'twinhelm-run-'));
  private readonly pad: number;

  constructor(flags: readonly string[], nodeFlags: readonly string[] = []) {
    const fifo = join(this.dir, 'pad');
    execFileSync('mkfifo', [fifo]);
    this.pad = openSync(fifo, constants.O_RDWR);
    this.logDir = join(this.dir, 'logs');
    const command = ['run', '--json', '--joystick', fifo, '--log-dir', this.logDir, ...flags];
    const child = spawn(process.execPath, [...nodeFlags, packagePath('dist/cli/main.js'), ...command]);
    this.child = child;
    this.exited = new Promise((resolve) =>
      child.once('close', (status, signal) => resolve(signal ?? status ?? 1)),
    );
    child.stderr.on('data', (text: Buffer) => (this.stderr += text.toString()));
    createInterface({ input: child.stdout }).on('line', (line) =>
      this.statuses.push(JSON.parse(line) as Telemetry),
    );
  }

  /** The first status from now on that passes the test. */
  async until(what: string, holds: (status: Telemetry) => boolean): Promise<Telemetry> {
    const from = this.statuses.length;
    const endMs = Date.now() + TIMEOUT_S * 1e3;
    while (Date.now() < endMs) {
      await sleep(10);
      const found = this.statuses.slice(from).find(holds);
      if (found) return found;
    }
    throw new Error(`twinhelm run was not ${what} in ${TIMEOUT_S} s. It said:\n${this.stderr}`);
  }

  press(button: keyof typeof BUTTONS): void {
    this.record(1, BUTTONS[button], 1);
    this.record(1, BUTTONS[button], 0);
  }

  /** Left and up are negative. */
  axis(axis: keyof typeof AXES, value: number): void {
    this.record(2, AXES[axis], Math.round(value * 32767));
  }

  async arm(): Promise<void> {
    this.axis('leftX', 0);
    this.axis('leftY', 0);
    await this.until('ready', ({ ready }) => ready);
    this.press('start');
    await this.until('armed', ({ armed }) => armed);
  }

  async close(): Promise<void> {
    // After Ctrl-Z it suspends itself only once its thrusters have stopped, so one SIGCONT could come too soon.
    const waking = setInterval(() => this.child.kill('SIGCONT'), 100);
    this.child.kill('SIGCONT');
    this.child.kill();
    await this.exited;
    clearInterval(waking);
    closeSync(this.pad);
    rmSync(this.dir, { recursive: true, force: true });
  }

  private record(type: number, number: number, value: number): void {
    const bytes = Buffer.alloc(8);
    bytes.writeInt16LE(value, 4);
    bytes.set([type, number], 6);
    writeSync(this.pad, bytes);
  }
}
