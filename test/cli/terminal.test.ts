import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setKeys } from '../../src/config/edit.js';
import { loadRig } from '../../src/config/rig.js';
import { printable } from '../../src/printable.js';
import { scratchDir, twinhelm } from '../support/cli.js';

const ODD = 'é\x1b[2J\x07\r\x9b\u202e';
const SHOWN = 'é\\u001b[2J\\u0007\\u000d\\u009b\\u202e';

test('control characters are spelt out, in a way that leaves JSON its meaning', () => {
  expect(printable(`${ODD}\n\t船`)).toBe(`${SHOWN}\n\t船`);
  expect(JSON.parse(printable(JSON.stringify(ODD)))).toBe(ODD);
  expect(() => loadRig(`${ODD}.toml`)).toThrow(SHOWN);
});

test('so they are in a wrong flag', async () => {
  expect((await twinhelm(['sim', `--${ODD}`])).stderr).toContain(SHOWN);
});

test("sim prints the reader's notes, and names as text", async () => {
  const cwd = scratchDir();
  writeFileSync(join(cwd, 'rig.toml'), setKeys(loadRig('boat').text, { name: 'a\x1b[2J\nb' }));
  writeFileSync(
    join(cwd, 'short.toml'),
    'duration_s = 0.1\nrig.thrusters.arming_s = 0.1\nstep = [{ mode = "manual" }]',
  );
  writeFileSync(join(cwd, ODD), '0,0\n6,1\n8,4\n');
  const { stderr } = await twinhelm(
    ['sim', 'short.toml', '--rig', 'rig.toml', '--path', ODD, '--no-cockpit'],
    { cwd },
  );
  expect(stderr).toContain(`${SHOWN}: There is no header`);
  expect(stderr).toContain('on the a\\u001b[2J b, seed');
  expect(stderr).not.toMatch(/[^\P{Cc}\n]/u);
});

test("run prints the reader's notes", async () => {
  const cwd = scratchDir();
  writeFileSync(join(cwd, 'course.csv'), '0,0\n6,1\n8,4\n');
  // The refused log ends the run before it looks for a board.
  const flags = ['--path', 'course.csv', '--record', 'course.csv', '--port', 'no-board', '--no-cockpit'];
  const { stderr } = await twinhelm(['run', '--rig', 'boat', ...flags], { cwd });
  expect(stderr).toMatch(/^course.csv: There is no header[^]*would overwrite it/);
});
