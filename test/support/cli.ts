import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { packagePath } from '../../src/package.js';

export const CLI = packagePath('dist/cli/main.js');

/** Runs the built command to its end. */
export function twinhelm(args, options = {}) {
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [CLI, ...args], options, (_error, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin.end();
  });
}

/** A folder that is removed when the current test ends. */
export function scratchDir() {
  const dir = mkdtempSync(join(tmpdir(), 'twinhelm-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}
