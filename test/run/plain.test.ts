import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadRig } from '../../src/config/rig.js';
import { runRig } from '../../src/index.js';
import { startRealCraft } from '../../src/runtime/real-craft.js';
import { replay } from '../recording/support.js';
import { example } from '../support/behaviour.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { rigWith } from '../support/rigs.js';

// The [rig] section makes the simulator read the rig afresh, which must not lose the flag.
const CLOSE_AHEAD = `
duration_s = 5
rig = { follow = { law = "turn-rate" } }
marker = [{ range = 2.5 }]
step = [{ mode = "follow" }]`;

test('sim --plain drives through the standoff, and its log replays exactly', async () => {
  const log = join(scratchDir(), 'plain.mcap');
  const scenario = join(scratchDir(), 'close.toml');
  writeFileSync(scenario, CLOSE_AHEAD);
  const args = ['sim', scenario, '--headless', '--json'];
  const usual = await inProcess(args);
  const plain = await inProcess([...args, '--plain', '--record', log]);
  expect(JSON.parse(usual.stdout).closestRangeM).toBeGreaterThan(1.35);
  expect(JSON.parse(plain.stdout).closestRangeM).toBeLessThan(0.75);
  expect(plain.stderr).toContain('neither brake nor keep a standoff');
  expect(replay(log)).toMatchObject({ mismatches: 0, uncheckedTicks: 0, complete: true });
});

test('sim --plain is refused with a behaviour, which it would not change', async () => {
  const both = ['--plain', '--behaviour', example('chase.ts')];
  const { status, stderr } = await inProcess(['sim', 'arrive', '--headless', ...both]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('use --plain --compare')]);
});

describe('a real craft is never given the plain laws', () => {
  const absentDevices = () => ({ port: join(scratchDir(), 'board'), joystick: join(scratchDir(), 'pad') });
  const boat = loadRig('boat');
  const plainRig = { ...boat, control: { ...boat.control, follow: { ...boat.control.follow, plain: true } } };

  test('by its rig file', () => {
    expect(() => rigWith({ 'follow.plain': true })).toThrow(/follow\.plain/);
    expect(() => rigWith({ 'follow.law': 'plain' })).toThrow(/follow\.law/);
  });

  test.each(['run', 'tune'])('by a flag of %s', async (command) => {
    const { port } = absentDevices();
    const { status, stderr } = await inProcess([command, '--rig', 'boat', '--port', port, '--plain']);
    expect(status).not.toBe(0);
    expect(stderr).toContain("unknown option '--plain'");
  });

  test('by an option of runRig', async () => {
    await expect(runRig({ rig: 'boat', ...absentDevices(), plain: true })).rejects.toThrow(
      /no option 'plain'/,
    );
    await expect(runRig({ rig: plainRig, ...absentDevices() })).rejects.toThrow(/option rig/);
  });

  test("by a program's action", async () => {
    const craft = await runRig({ rig: 'boat', ...absentDevices() });
    onTestFinished(() => craft.close());
    const { act } = craft.addOperator('program');
    expect(() => act({ kind: 'plain' })).toThrow(/no action "plain"/);
    expect(() => act({ kind: 'homing', parameters: plainRig.control.follow })).toThrow(/no action "homing"/);
  });

  test('by a mistake in our own code', () => {
    expect(() => startRealCraft({ rig: plainRig, ...absentDevices() })).toThrow(/only in the simulator/);
  });
});
