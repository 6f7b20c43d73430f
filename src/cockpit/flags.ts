import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { type Command } from 'commander';
import type { LogPlace } from '../recording/place.js';
import { wholeNumber } from '../whole-number.js';

export const DEFAULT_PORT = 8246;
/** About five hours, and an eighth of a 16 GB card. */
const DEFAULT_CAP_MB = 2000;
const MIN_CAP_MB = 10;

export interface CockpitOptions {
  readonly host: string;
  /** Null is the default port, or any other when that is taken. Zero is any free port. */
  readonly port: number | null;
  /** Ask for the token on loopback too. */
  readonly alwaysToken: boolean;
}

export interface CockpitFlags {
  readonly cockpit?: boolean;
  readonly cockpitHost?: string;
  readonly cockpitPort?: number;
  readonly cockpitToken?: boolean;
}

export interface LogFlags {
  readonly logDir?: string;
  readonly logCapMb?: number;
  readonly record?: string;
}

/** The flags that say where the cockpit listens. */
export const addListenFlags = (command: Command): Command =>
  command
    .option('--cockpit-host <address>', 'listen here, not on loopback: 0.0.0.0 lets a phone in, with a token')
    .option('--cockpit-port <number>', `the cockpit's port (default: ${DEFAULT_PORT})`, wholeNumber(0, 65535))
    .option('--cockpit-token', 'ask for a token on loopback too');

export const addCockpitFlags = (command: Command): Command =>
  addListenFlags(command.option('--no-cockpit', 'do not serve the cockpit'));

export const addLogFlags = (command: Command): Command =>
  command
    .option('--log-dir <dir>', 'the folder for logs (default: ~/.local/state/twinhelm/logs)')
    .option(
      '--log-cap-mb <size>',
      `remove our oldest logs beyond this total (default: ${DEFAULT_CAP_MB})`,
      wholeNumber(MIN_CAP_MB, 10_000_000),
    )
    .option('--record <file>', 'write the log to this file, with no cap, and not into the folder');

export const listenOptions = (flags: CockpitFlags): CockpitOptions => ({
  // An empty host would mean every address.
  host: flags.cockpitHost?.trim() ? flags.cockpitHost : '127.0.0.1',
  port: flags.cockpitPort ?? null,
  alwaysToken: flags.cockpitToken ?? false,
});

export const cockpitOptions = (flags: CockpitFlags): CockpitOptions | null =>
  flags.cockpit === false ? null : listenOptions(flags);

function defaultLogDir(): string {
  const { XDG_STATE_HOME: stateHome = '' } = process.env;
  return join(isAbsolute(stateHome) ? stateHome : join(homedir(), '.local', 'state'), 'twinhelm', 'logs');
}

export const logOptions = ({ record, logDir, logCapMb = DEFAULT_CAP_MB }: LogFlags): LogPlace =>
  record === undefined
    ? { dir: resolve(logDir ?? defaultLogDir()), capBytes: logCapMb * 1e6 }
    : { file: record };
