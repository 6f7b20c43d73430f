import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadRig } from '../../src/config/rig.js';
import { serviceUnit, udevRules } from '../../src/setup/service.js';
import { scratchDir, twinhelm } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';

testNeeding('systemd-analyze')('systemd finds no fault in the unit, even in an awkward folder', async () => {
  const out = scratchDir();
  const cwd = join(out, '100% "my" $boat');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'rig.toml'), loadRig('boat').text);
  const args = ['service', '--rig', 'rig.toml', '--user', 'pi', '--out', out, '--', '--no-cockpit'];
  expect((await twinhelm(args, { cwd })).status).toBe(0);

  const path = join(out, 'twinhelm.service');
  const { status, stderr } = spawnSync('systemd-analyze', ['verify', path], { encoding: 'utf8' });
  expect([status, stderr.split('\n').filter((line) => line.includes('twinhelm'))]).toEqual([0, []]);
  const unit = readFileSync(path, 'utf8');
  expect(unit).toContain(`run --rig "${out}/100%% \\"my\\" $$boat/rig.toml" --no-cockpit\n`);
  expect(unit).toMatch(/^SupplementaryGroups=.*\bvideo$/m);
  expect(unit).toMatch(/^User=pi$[^]*^WantedBy=multi-user.target$/m);

  const again = await twinhelm(args, { cwd });
  expect([again.status, again.stderr]).toEqual([2, expect.stringContaining('--force')]);
});

test('a flag that run does not take is refused now, not at the next boot', async () => {
  const args = ['service', '--rig', 'boat', '--user', 'pi', '--out', scratchDir(), '--', '--no-cockpot'];
  const { status, stderr } = await twinhelm(args);
  expect([status, stderr]).toEqual([2, expect.stringContaining('does not take "--no-cockpot"')]);
});

test('a path file that run could not read gets a warning', async () => {
  const args = ['service', '--rig', 'boat', '--user', 'pi', '--', '--path', 'missing.csv'];
  const { status, stderr } = await twinhelm(args, { cwd: scratchDir() });
  expect([status, stderr]).toEqual([0, expect.stringMatching(/^warning: .*missing\.csv/m)]);
});

test('a flag for run that comes before the -- is refused with where it goes', async () => {
  const args = ['service', '--rig', 'boat', '--out', scratchDir(), '--behaviour', 'mine.ts'];
  const { status, stderr } = await twinhelm(args);
  expect([status, stderr]).toEqual([2, expect.stringContaining('Flags for run go after --')]);
});

test('root, and text that would add a line to the unit, are refused', () => {
  expect(() => serviceUnit('root', ['/usr/bin/node'], '/')).toThrow('must not run as root');
  expect(() => serviceUnit('pi\nUser=root', ['/usr/bin/node'], '/')).toThrow('--user');
  expect(() => serviceUnit('pi', ['/usr/bin/node', 'a\nb'], '/')).toThrow('control character');
});

test('the udev rule is well formed, and covers Arduinos, clones and the FTDI delay', () => {
  const rules = udevRules()
    .split('\n')
    .filter((line) => /^\w/.test(line));
  for (const rule of rules) expect(rule).toMatch(/^([A-Z]+(\{\w+\})?==?"[^"]+"(, |$))+$/);
  expect(rules.join('\n')).toMatch(/"2341".*"0043".*dialout[^]*"1a86".*"7523"[^]*latency_timer\}="1"/);
});

test("a folder's name cannot swallow the next line, lose its end or be quietly changed", () => {
  const unitIn = (folder, program = '/usr/bin/node') => serviceUnit('pi', [program], folder);
  expect(unitIn('/boat\\')).toContain('\nWorkingDirectory=-/boat\\/\nExecStart=');
  expect(unitIn('/100% ')).toContain('\nWorkingDirectory=-/100%% /\n');
  for (const folder of ['/a\nUser=root', '/a\uffff'])
    expect(() => unitIn(folder)).toThrow('control character');
  expect(() => unitIn('/', "/home/o'neill/node")).toThrow('will not run');
});
