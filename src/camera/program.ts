import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { codeOf, messageOf, UserError } from '../errors.js';

const PACKAGES = { ffmpeg: 'ffmpeg', 'rpicam-vid': 'rpicam-apps-lite' };

export interface ProgramRun {
  readonly program: keyof typeof PACKAGES;
  readonly args: readonly string[];
  readonly signal: AbortSignal;
  /** Each line of its stderr. */
  readonly onLine: (line: string) => void;
  /** Whether it ended with status 0, or else how it ended. Not called if the reader stops first. */
  readonly onEnd: (failure: string | null) => void;
}

export class MissingProgram extends UserError {}

/** A program's output. The program is killed when the reader stops or the signal is aborted. */
export async function* outputOf({
  program,
  args,
  signal,
  onLine,
  onEnd,
}: ProgramRun): AsyncGenerator<Buffer> {
  // Only SIGKILL ends one that is stopped, or stuck in a camera's driver.
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], signal, killSignal: 'SIGKILL' });
  const closed = new Promise((resolve) => child.on('close', resolve));
  child.on('error', () => undefined);
  try {
    await once(child, 'spawn');
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') {
      throw new UserError(`${program} cannot be started (${messageOf(error)}): install it again.`, 1);
    }
    throw new MissingProgram(`${program} is not installed: run "sudo apt install ${PACKAGES[program]}".`, 1);
  }
  createInterface({ input: child.stderr }).on('line', onLine);
  // A wrapper script's own child may outlive it, and hold these open.
  const release = () => [child.stdout, child.stderr].forEach((stream) => stream.destroy());
  signal.addEventListener('abort', release);
  try {
    yield* child.stdout;
    await closed;
    signal.throwIfAborted();
    const { signalCode, exitCode } = child;
    onEnd(exitCode === 0 ? null : signalCode ? `killed by ${signalCode}` : `exit status ${exitCode ?? ''}`);
  } finally {
    signal.removeEventListener('abort', release);
    child.kill('SIGKILL');
    release();
  }
}
