// Loading a user's own file, and looking at what it or their program hands over, which may be anything.
import { inspect } from 'node:util';
import type { Jiti } from 'jiti';
import { packagePath } from '../package.js';

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Short enough to quote in a message. */
export const shown = (value: unknown): string =>
  inspect(value, { depth: 1, maxStringLength: 60, maxArrayLength: 4, breakLength: Infinity }).slice(0, 150);

/** Imports JavaScript or TypeScript with no build step. With `interopDefault`, a file with no default is its own. */
export async function userFileLoader({ interopDefault }: { interopDefault: boolean }): Promise<Jiti> {
  const { createJiti } = await import('jiti');
  // The alias gives the laws to a file that lies outside any project.
  const alias = { 'twinhelm/control': packagePath('dist/control/index.js') };
  return createJiti(import.meta.url, { fsCache: false, interopDefault, alias });
}
