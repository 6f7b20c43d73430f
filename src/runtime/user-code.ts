// Loading a user's own file, and looking at what it or their program hands over, which may be anything.
import { inspect } from 'node:util';
import { packagePath } from '../package.js';

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Short enough to quote in a message. */
export const shown = (value: unknown): string =>
  inspect(value, { depth: 1, maxStringLength: 60, maxArrayLength: 4, breakLength: Infinity }).slice(0, 150);

/** The default export of a JavaScript or TypeScript file, or all its exports if it has none. */
export async function importUserFile(path: string): Promise<unknown> {
  const { createJiti } = await import('jiti');
  // The alias gives the laws to a file that lies outside any project.
  const alias = { 'twinhelm/control': packagePath('dist/control/index.js') };
  const jiti = createJiti(import.meta.url, { fsCache: false, interopDefault: false, alias });
  return jiti.import(path, { default: true });
}
