import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/package.js';
import { scratchDir } from './cli.js';

export const example = (name) => packagePath(`examples/behaviours/${name}`);

/** A user's file, outside any project. */
export function behaviourFile(source, name = 'mine.mjs') {
  const path = join(scratchDir(), name);
  writeFileSync(path, source);
  return path;
}

/** Drives ahead for a second, and then does this, on the file's second line. */
export const aheadThen = (statement) =>
  behaviourFile(`export default ({ timeS }) => { if (timeS < 1) return { speedMps: 0.5, yawRateRadps: 0 };
    ${statement} };`);
