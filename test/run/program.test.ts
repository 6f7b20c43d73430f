import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runRig, UserError } from '../../src/index.js';
import { packagePath } from '../../src/package.js';
import { launch } from '../../src/sim/index.js';
import { example } from '../support/behaviour.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';

const replayOf = async (log) => JSON.parse((await inProcess(['replay', log, '--json'])).stdout);
const unplugged = (dir) => ({ rig: 'boat', port: join(dir, 'no-board'), joystick: join(dir, 'no-pad') });
const quietly = () => vi.spyOn(console, 'error').mockImplementation(() => undefined);

test.each([
  [undefined, /takes options/],
  [{}, /Give the rig/],
  [{ rig: 'boat', cokpit: true }, /has no option 'cokpit'\. Did you mean cockpit\?/],
  [{ rig: 'boat', colour: undefined }, /has no option 'colour'\. Its options are rig, /],
  [{ rig: 'boat', cockpit: '8080' }, /cockpit is '8080'\. It must be true, false or a port/],
  [{ rig: 'boat', cockpit: 70_000 }, /cockpit is 70000/],
  [{ rig: 'boat', record: 7 }, /record is 7/],
  [{ rig: 'boat', drivers: { mine: { name: 'mine', i2c: { run() {} } } } }, /by sensor and then by type/],
  [{ rig: 'boat', drivers: { imus: {} } }, /Did you mean "imu"/],
  [{ rig: 'boat', drivers: { imu: { mine: undefined } } }, /imu 'mine', which is not a driver/],
])('both calls refuse %j', async (options, message) => {
  await expect(runRig(options)).rejects.toThrow(message);
  expect(() => launch(options)).toThrow(message);
  expect(() => launch(options)).toThrow(UserError);
});

test('one object with the options of 0.1.0 serves both calls', async () => {
  const simulated = { trueRig: 'boat', scenario: 'follow', seed: 2, board: 'virtual' };
  const options = { ...unplugged(scratchDir()), allowStockFirmata: true, ...simulated };
  const real = await runRig(options);
  onTestFinished(() => real.close());
  const { craft } = launch(options);
  onTestFinished(() => craft.close());
  await vi.waitFor(() => expect(JSON.stringify(real.telemetry())).toContain('no-board'), 10_000);
  expect(JSON.stringify(craft.telemetry())).not.toContain('no-board');
});

test("neither call takes the other's newer options", async () => {
  await expect(runRig({ rig: 'boat', weather: 'breeze' })).rejects.toThrow(/no option 'weather'/);
  expect(() => launch({ rig: 'boat', logDir: 'logs' })).toThrow(/no option 'logDir'/);
  expect(() => launch({ rig: 'boat', board: 'firmwear' })).toThrow(/Did you mean "firmware"/);
});

test('nothing is served or written unless it is asked for', async () => {
  for (const craft of [launch({ rig: 'boat' }).craft, await runRig(unplugged(scratchDir()))]) {
    expect([await craft.cockpitUrl(), await craft.logPath()]).toEqual([null, null]);
    await craft.close();
  }
});

test('a simulation in lockstep is logged whole, and closing its craft finishes the log', async () => {
  const record = join(scratchDir(), 'run.mcap');
  const sim = launch({ rig: 'boat', record });
  sim.operator.arm();
  sim.operator.choose('follow');
  sim.advance(3);
  expect(await sim.craft.logPath()).toBe(record);
  await sim.craft.close();
  const replay = await replayOf(record);
  expect(replay.mismatches).toBe(0);
  expect(replay.ticks).toBeGreaterThan(3 * 190);
});

test('a simulation with a cockpit runs by itself, and is served until it closes', async () => {
  const printed = quietly();
  const sim = launch({ rig: 'boat', cockpit: 0, joystick: join(scratchDir(), 'no-pad') });
  onTestFinished(() => sim.close());
  const url = await sim.craft.cockpitUrl();
  expect(await (await fetch(url)).text()).toContain('<html');
  expect(printed).toHaveBeenCalledWith(`Cockpit: ${url}`);
  expect(sim.truth().timeS).toBeGreaterThan(0);
  await sim.close();
  await expect(fetch(url)).rejects.toThrow();
});

test('a craft whose cockpit cannot have its port runs without one, and says so', async () => {
  const printed = quietly();
  const other = createServer();
  await new Promise((listening) => other.listen(0, '127.0.0.1', listening));
  onTestFinished(() => other.close());
  const craft = await runRig({ ...unplugged(scratchDir()), cockpit: other.address().port });
  expect(await craft.cockpitUrl()).toBeNull();
  expect(printed).toHaveBeenCalledWith(expect.stringMatching(/runs without it/));
  await craft.close();
});

test('a craft that cannot start leaves no cockpit behind', async () => {
  const printed = quietly();
  const drivers = { imu: { mpu6050: { name: 'IMU', serial: { baud: 9600, run() {} } } } };
  await expect(runRig({ ...unplugged(scratchDir()), cockpit: 0, drivers })).rejects.toThrow(
    /cannot be on I2C/,
  );
  const [url] = /http\S+/.exec(printed.mock.lastCall[0]);
  await expect(fetch(url)).rejects.toThrow(/fetch failed/);
});

test('a program with a cockpit and a log ends by itself once it has closed the craft', async () => {
  const dir = scratchDir();
  const logDir = join(dir, 'logs');
  const program = `
    import { runRig } from '${pathToFileURL(packagePath('dist/index.js'))}';
    const craft = await runRig(${JSON.stringify({ ...unplugged(dir), cockpit: 0, logDir })});
    const { status } = await fetch(await craft.cockpitUrl());
    const log = await craft.logPath();
    await craft.close();
    console.log(JSON.stringify({ status, log }));`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', program]);
  const { status, log } = JSON.parse(stdout);
  expect([status, log]).toEqual([200, join(logDir, readdirSync(logDir)[0])]);
  expect(await replayOf(log)).toMatchObject({ mismatches: 0 });
});

test('a launch whose log cannot be written leaves no board behind', () => {
  const record = join(scratchDir(), 'absent', 'run.mcap');
  const sim = launch({ rig: 'boat' });
  onTestFinished(() => sim.close());
  // A component that names no board takes the first of these.
  const { cache } = sim.craft.board.constructor;
  const count = cache.length;
  expect(() => launch({ rig: 'boat', record })).toThrow('cannot be written');
  expect(cache.length).toBe(count);
});

test('a scenario does not score a behaviour on a rig that it cannot drive', () => {
  const options = { rig: 'desk-turret', scenario: 'track', behaviour: example('chase.ts') };
  expect(() => launch(options)).toThrow('no thrusters for a behaviour');
});
