import { lstatSync } from 'node:fs';
import { UserError } from '../errors.js';
import { printable } from '../printable.js';
import type { Person } from '../setup/person.js';

/** Returns only if the file is not there yet, or the person lets it be replaced. `--yes` is not enough. */
export async function askToReplace(person: Person, path: string): Promise<void> {
  try {
    lstatSync(path);
  } catch {
    // If the place cannot be reached at all, writing to it will say why.
    return;
  }
  if (await person.confirm({ flag: '--force', text: `${printable(path)} exists. Replace it?` })) return;
  throw new UserError(`${path} was left as it is.`, 1);
}
