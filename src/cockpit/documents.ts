// The documents that the cockpit serves beside its own page.
import { readFile } from 'node:fs/promises';
import { packagePath } from '../package.js';

export interface Reply {
  readonly status: number;
  readonly type: string;
  readonly body: string | Buffer;
}

/** No name in it can hold a dot, so none can lead out of the manual's folder. */
const MANUAL_PATH = /^\/manual(?:\/((?:\w+\/)?[\w-]+\.(html|css|png))?)?$/;
const TYPES: Partial<Record<string, string>> = { css: 'text/css', png: 'image/png' };

/** `message` must be our own words, since it is not escaped. */
export const errorPage = (status: number, message: string): Reply => ({
  status,
  type: 'text/html',
  body: `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>twinhelm</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/manual/style.css">
<h1>twinhelm</h1>
<p>${message}</p>
<p><a href="/manual/docs/troubleshooting.html">Troubleshooting</a></p>`,
});

export const NOT_FOUND = errorPage(
  404,
  'There is no such page. Use the link that twinhelm printed when it started.',
);

export const isManual = (path: string): boolean => MANUAL_PATH.test(path);

/** Read at each request, so that the manual takes no memory while nobody reads it. */
export async function manualPage(path: string): Promise<Reply> {
  const [, name = 'index.html', ending = 'html'] = MANUAL_PATH.exec(path) ?? [];
  const body = await readFile(packagePath(`dist/manual/${name}`)).catch(() => null);
  return body ? { status: 200, type: TYPES[ending] ?? 'text/html', body } : NOT_FOUND;
}
