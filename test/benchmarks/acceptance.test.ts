import { execFile } from 'node:child_process';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/package.js';

function report(...args) {
  const main = packagePath('dist/benchmarks/acceptance/main.js');
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [main, '--workers', '1', ...args], (_error, stdout) =>
      resolve({ status: child.exitCode, stdout }),
    );
  });
}

test('arriving, following, the turret and the path meet every limit on each craft', async () => {
  const { status, stdout } = await report('--part', 'arrive,follow,turret,path', '--seeds', '1');
  expect(status, stdout).toBe(0);
  expect(stdout.match(/ 1\/1 .* pass$/gm)).toHaveLength(48);
}, 180_000);

test('the plain laws are shown beside them, and run the boat into the marker', async () => {
  const { stdout } = await report('--part', 'plain', '--craft', 'boat', '--seeds', '1');
  expect(stdout.match(/plain .* law, boat .*1 touched the marker/g)).toHaveLength(4);
});
