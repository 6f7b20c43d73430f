import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const HERE = fileURLToPath(new URL('.', import.meta.url));

export function release(version) {
  const path = (...names) => join(HERE, version, ...names);
  return {
    version,
    path,
    list: (folder) => readdirSync(path(folder)),
    read: (...names) => readFileSync(path(...names), 'utf8'),
    json: (name) => JSON.parse(readFileSync(path(name), 'utf8')),
  };
}

/** Each has a folder here, named for its version. */
export const RELEASES = readdirSync(HERE)
  .filter((name) => /^\d+\.\d+\.\d+$/.test(name))
  .map(release);
