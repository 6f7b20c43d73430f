// .ci/check-install also type-checks each release's program against the installed declarations.
import { spawn, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { describe, expect, onTestFinished, test } from 'vitest';
import { launch } from '../../src/sim/index.js';
import { scratchDir } from '../support/cli.js';
import { eventually } from '../support/waiting.js';
import { RELEASES } from './releases.js';
import { libraryObjects, lostFields } from './samples.js';

describe.each(RELEASES)('the library of $version', (release) => {
  test('a program that uses every export runs to its end', () => {
    const input = transformSync(release.read('program.ts'), { loader: 'ts' }).code;
    const options = { input, cwd: release.path(), encoding: 'utf8', timeout: 50_000 };
    const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module'], options);
    expect({ status, stdout }, stderr).toEqual({ status: 0, stdout: 'Finished.\n' });
  });

  test('the example runs a rig that names its driver', async () => {
    const dir = scratchDir();
    const rig = release
      .read('rigs/boat.toml')
      .replace('"mpu6050"', '"lsm6ds3"')
      .replace('"auto"', '"no-board"');
    writeFileSync(join(dir, 'rig.toml'), `${rig}\n[gamepad]\npath = "no-pad"\n`);
    const child = spawn(process.execPath, [release.path('examples/run-with-driver.js'), 'rig.toml'], {
      cwd: dir,
    });
    onTestFinished(() => void child.kill());
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
    await eventually(() => expect(output).toMatch(/disarmed .*no-board/));
  });

  test('telemetry, events, truth and results have every field', async () => {
    const today = await libraryObjects(launch, release);
    for (const [name, fields] of Object.entries(release.json('library.json'))) {
      expect(lostFields(fields, today[name]), name).toEqual([]);
    }
  });
});
