import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The path of a shipped file. This module is one level below the root in both src and dist. */
export const packagePath = (relative: string): string =>
  fileURLToPath(new URL(`../${relative}`, import.meta.url));

export const packageVersion = (): string =>
  (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string }).version;
