// What a user may say about the cockpit and the log, and the defaults for the rest.
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import type { CockpitOptions } from '../cockpit/options.js';
import type { LogPlace } from '../recording/place.js';

/** Nearly a day, and an eighth of a 16 GB card. */
export const DEFAULT_CAP_MB = 2000;
export const MIN_CAP_MB = 10;
export const MAX_CAP_MB = 10_000_000;

export interface CockpitSettings {
  readonly cockpit?: boolean;
  readonly cockpitHost?: string;
  readonly cockpitPort?: number;
  readonly cockpitToken?: boolean;
}

export interface LogSettings {
  readonly logDir?: string;
  readonly logCapMb?: number;
  readonly record?: string;
}

export const listenOptions = (settings: CockpitSettings): CockpitOptions => ({
  // An empty host would mean every address.
  host: settings.cockpitHost?.trim() ? settings.cockpitHost : '127.0.0.1',
  port: settings.cockpitPort ?? null,
  alwaysToken: settings.cockpitToken ?? false,
});

export const cockpitOptions = (settings: CockpitSettings): CockpitOptions | null =>
  settings.cockpit === false ? null : listenOptions(settings);

function defaultLogDir(): string {
  const { XDG_STATE_HOME: stateHome = '' } = process.env;
  return join(isAbsolute(stateHome) ? stateHome : join(homedir(), '.local', 'state'), 'twinhelm', 'logs');
}

export const logOptions = ({ record, logDir, logCapMb = DEFAULT_CAP_MB }: LogSettings): LogPlace =>
  record === undefined
    ? { dir: resolve(logDir ?? defaultLogDir()), capBytes: logCapMb * 1e6 }
    : { file: record };
