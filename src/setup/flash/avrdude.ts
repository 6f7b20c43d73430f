import { spawn, spawnSync } from 'node:child_process';
import { basename, dirname, resolve as resolvePath } from 'node:path';
import { UserError } from '../../errors.js';
import type { BoardProfile } from '../../hardware/profiles.js';
import { packagePath } from '../../package.js';

export interface Progress {
  readonly stage: 'writing' | 'verifying';
  /** From 0 to 1. */
  readonly done: number;
}

export interface Upload {
  readonly outcome: 'verified' | 'no-answer' | 'wrong-chip' | 'mismatch' | 'interrupted';
  /** avrdude's last complaint. */
  readonly detail: string;
}

/** avrdude draws each bar as this many # signs. */
const BAR_LENGTH = 50;
/** Time for two of avrdude's calls, which are 5 s apart. Left alone it would go on calling for a minute. */
const LONGEST_CALL_S = 8;
const LONGEST_SILENCE_S = 15;

const INSTALL: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install avrdude',
  win32: 'winget install avrdude',
};

export function checkAvrdude(): void {
  if (!spawnSync('avrdude', ['-?'], { stdio: 'ignore' }).error) return;
  const command = INSTALL[process.platform] ?? 'sudo apt install avrdude';
  throw new UserError(`Flashing needs avrdude, which is not installed. Run: ${command}`, 1);
}

/** From all that avrdude has printed so far. The bar before the writing is for the chip's signature. */
export function parseProgress(output: string): Progress | null {
  const start = output.indexOf('Writing |');
  const bar = start < 0 ? undefined : [...output.slice(start).matchAll(/(Writing|Reading) \| (#*)/g)].at(-1);
  if (!bar) return null;
  return { stage: bar[1] === 'Writing' ? 'writing' : 'verifying', done: (bar[2]?.length ?? 0) / BAR_LENGTH };
}

export function judge(output: string, exitStatus: number | null): Upload {
  // A port with no DTR line draws a harmless complaint about TIOCMGET.
  const complaints = output
    .split('\n')
    .filter((line) => /error|mismatch|timeout|expected/i.test(line) && !line.includes('TIOCM'));
  const detail = complaints.at(-1)?.trim() ?? 'it gave no reason';
  if (exitStatus === 0 && /bytes of flash verified/.test(output)) return { outcome: 'verified', detail: '' };
  if (/expected signature/i.test(output)) return { outcome: 'wrong-chip', detail };
  if (/verification (error|mismatch)/i.test(output)) return { outcome: 'mismatch', detail };
  return { outcome: parseProgress(output) ? 'interrupted' : 'no-answer', detail };
}

/** Writes the board's firmware and reads it back. */
export function upload(
  profile: BoardProfile,
  port: string,
  onProgress: (progress: Progress) => void,
): Promise<Upload> {
  const { part, programmer, baud } = profile.avrdude;
  const hex = packagePath(profile.hexFile);
  const device = process.platform === 'win32' ? port : resolvePath(port);
  // -D because a bootloader erases page by page. The hex goes by its bare name, as a colon in its path would confuse -U.
  const args = [
    '-p',
    part,
    '-c',
    programmer,
    '-b',
    `${baud}`,
    '-P',
    device,
    '-D',
    '-U',
    `flash:w:${basename(hex)}:i`,
  ];
  const child = spawn('avrdude', args, { cwd: dirname(hex), stdio: ['ignore', 'ignore', 'pipe'] });
  const giveUp = () => child.kill();
  const silence = setTimeout(giveUp, LONGEST_SILENCE_S * 1000);
  const calling = setTimeout(giveUp, LONGEST_CALL_S * 1000);
  let output = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    silence.refresh();
    output += text;
    const progress = parseProgress(output);
    if (progress) onProgress(progress);
    // Not every version of avrdude says when the bootloader has answered.
    if (progress || output.includes('device initialized')) clearTimeout(calling);
  });
  child.on('error', (error) => (output += `\nerror: ${error.message}`));
  return new Promise((resolve) => {
    child.on('close', (exitStatus) => {
      clearTimeout(silence);
      clearTimeout(calling);
      resolve(judge(output, exitStatus));
    });
  });
}
