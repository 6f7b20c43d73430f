import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir, twinhelm } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';

const linesOf = (stdout) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** A second of driving toward a marker. */
function scenarioFile(check = 'at_least = 1') {
  const path = join(scratchDir(), 'short.toml');
  writeFileSync(
    path,
    `duration_s = 1
    rig.thrusters.arming_s = 0.2
    marker = [{ range = [4, 5] }]
    step = [{ mode = "follow" }]
    check = [{ measure = "closest", ${check} }]`,
  );
  return path;
}

test('runs print a line each in order, and a seed gives the same line alone, which its log replays', async () => {
  const [scenario, log] = [scenarioFile(), join(scratchDir(), 'run.mcap')];
  const many = await twinhelm(['sim', scenario, '--json', '--runs', '3', '--seed', '4']);
  const one = await inProcess(['sim', scenario, '--json', '--headless', '--seed', '5', '--record', log]);
  const lines = linesOf(many.stdout);
  expect([many.status, one.status]).toEqual([0, 0]);
  expect(lines.map(({ seed }) => seed)).toEqual([4, 5, 6]);
  expect(lines[0]).toMatchObject({ scenario: 'short', passed: true, simulatedS: expect.any(Number) });
  expect(lines[0].reason).toMatch(/Closing/);
  expect(lines[0].finalRangeM).not.toBe(lines[1].finalRangeM);
  expect(linesOf(one.stdout)).toEqual([{ ...lines[1], wallS: expect.any(Number) }]);
  expect(linesOf((await inProcess(['replay', log, '--json'])).stdout)).toMatchObject([{ mismatches: 0 }]);
});

test('with nothing to play with, a real-time run prints its status, ends, and exits 1 on a failed check', async () => {
  const { status, stdout, stderr } = await twinhelm(['sim', scenarioFile('at_most = 1'), '--no-cockpit']);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/ s {2}\w+ {2}range \d\.\d\d m/);
  expect(stderr).toMatch(/FAIL {2}closest .*\(at most 1\)/);
});

test('--list names each scenario with its description', async () => {
  expect((await inProcess(['sim', '--list'])).stdout).toMatch(/^arrive +Find a marker.*^wander +Follow/ms);
});

test.each([
  [['folow'], /Did you mean follow\?/],
  [['--seed', '1.5'], /whole number/],
  [['--runs', '2', '--record', 'x.mcap'], /a single run/],
])('sim %j is a wrong call', async (args, message) => {
  expect(await inProcess(['sim', ...args])).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('a craft with no reverse is warned before it follows a moving marker too closely', async () => {
  const scenario = join(scratchDir(), 'wanders.toml');
  writeFileSync(
    scenario,
    `duration_s = 0.1
    rig.thrusters.arming_s = 0.2
    marker = [{ range = 4, motion = "wander", box = [5, 8] }]
    step = [{ mode = "follow" }]`,
  );
  const printed = async (rig) => (await inProcess(['sim', scenario, '--headless', '--rig', rig])).stderr;
  expect(await printed('hovercraft')).toMatch(/^warning: .*cannot keep a standoff of 1\.5 m.* to 3 m/);
  expect(await printed('boat')).not.toMatch(/warning/);
});
