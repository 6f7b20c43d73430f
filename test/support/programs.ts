import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'vitest';

/** The full path of a program on PATH, or of a file given by its full path. */
export function findProgram(name) {
  const places = name.startsWith('/')
    ? [name]
    : process.env.PATH.split(delimiter).map((dir) => join(dir, name));
  return places.find((path) => existsSync(path));
}

/** Like `test`, but skipped with the missing program in its name. In CI a missing program fails instead. */
export function testNeeding(...programs) {
  return testUnlessMissing(programs.filter((name) => !findProgram(name)).join(', '));
}

/** The same for anything else, such as a right. `missing` names it, or is empty. */
export function testUnlessMissing(missing) {
  if (!missing) return test;
  return (name, ...rest) =>
    process.env.CI
      ? test(name, () => Promise.reject(new Error(`CI must have ${missing}`)))
      : test.skip(`${name} (needs ${missing})`, ...rest);
}
