import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/package.js';

const read = (path) => readFileSync(packagePath(path), 'utf8');

test("the README's example prints telemetry and ends at the standoff", () => {
  const [, example] = /```js\n(.*?)```/s.exec(read('README.md'));
  const options = { cwd: packagePath('.'), encoding: 'utf8' };
  const output = execFileSync(process.execPath, ['--input-type=module', '--eval', example], options);
  expect(output).toMatch(/follow {2}\d\.\d\d m/);
  expect(Math.abs(Number(/True range: (.*)/.exec(output)[1]) - 1.5)).toBeLessThan(0.15);
});

test('the architecture page names every folder of the source', () => {
  const folders = readdirSync(packagePath('src'), { withFileTypes: true }).filter((entry) =>
    entry.isDirectory(),
  );
  const named = [...read('docs/architecture.md').matchAll(/^\| `src\/(\w+)`/gm)].map(([, name]) => name);
  expect(named.sort()).toEqual(folders.map(({ name }) => name).sort());
});

test('twinhelm and twinhelm/sim export what has been promised, and no more', async () => {
  const exported = async (path) => Object.keys(await import(packagePath(path))).sort();
  expect(await exported('dist/index.js')).toEqual([
    'Button',
    'Led',
    'ScriptInterrupted',
    'Sensor',
    'UserError',
    'runRig',
  ]);
  expect(await exported('dist/sim/index.js')).toEqual(['launch']);
});
