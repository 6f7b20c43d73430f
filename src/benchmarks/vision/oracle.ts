// Debian's libapriltag, through tools/tag-oracle.c.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packagePath } from '../../package.js';
import type { Corners, Frame } from '../../vision/index.js';
import { cached } from '../unobench/files.js';

/** For `testNeeding`. */
export const ORACLE_NEEDS = ['gcc', '/usr/include/apriltag/apriltag.h'] as const;

export interface KnownTag {
  readonly id: number;
  readonly corners: Corners;
}

export interface OracleResult {
  readonly cpuMs: number;
  readonly tags: readonly KnownTag[];
}

function buildOracle(): string {
  const source = packagePath('tools/tag-oracle.c');
  const version = createHash('sha256').update(readFileSync(source)).digest('hex').slice(0, 8);
  return cached(`tag-oracle-${version}`, 'Run: sudo apt install gcc libapriltag-dev', (run) => {
    run('gcc', '-O2', '-o', 'tag-oracle', source, '-lapriltag');
    return 'tag-oracle';
  });
}

/** At its defaults the library looks for squares at half size. */
export function askOracle(frames: readonly Frame[], how: 'defaults' | 'full size'): OracleResult[] {
  const input = Buffer.concat(
    frames.flatMap(({ widthPx, heightPx, y }) => [Buffer.from(`${widthPx} ${heightPx}\n`), y]),
  );
  const args = how === 'defaults' ? [] : ['1'];
  const lines = execFileSync(buildOracle(), args, { input, encoding: 'utf8', maxBuffer: 2 ** 28 });
  return lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as OracleResult);
}
