import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/package.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';

// The IMU's is the built-in driver, with 3 degrees a second added to its gyro. The position source's has a new name.
const DRIVERS = `
  import type { Drivers } from 'twinhelm';
  import { BUILT_IN_DRIVERS } from '${packagePath('dist/hardware/devices/built-in.js')}';
  const { mpu6050 } = BUILT_IN_DRIVERS.imu;
  const run = (device) => mpu6050.i2c.run({
    ...device,
    found: () => device.found('My IMU'),
    emit: ({ gyroRadps: { x, y, z }, ...rest }) => device.emit({ ...rest, gyroRadps: { x: x + Math.PI / 60, y, z } }),
  });
  export default {
    imu: { mpu6050: { ...mpu6050, i2c: { ...mpu6050.i2c, run } } },
    position: { beacon: { name: 'Beacon', serial: { baud: 9600, run() {} } } },
  } satisfies Drivers;`;

function project(drivers = DRIVERS) {
  const cwd = scratchDir();
  const boat = readFileSync(packagePath('rigs/boat.toml'), 'utf8');
  writeFileSync(join(cwd, 'rig.toml'), `${boat}\n[position]\ntype = "beacon"\nport = "beacon"\n`);
  writeFileSync(join(cwd, 'drivers.ts'), drivers);
  return (command) => inProcess(`${command} --rig rig.toml --sim`.split(' '), { cwd });
}

test('doctor checks the sensors through them, and without them says how to give them', async () => {
  const twinhelm = project();
  const { checks } = JSON.parse((await twinhelm('doctor --drivers drivers.ts --json')).stdout);
  expect(checks.find(({ name }) => name === 'imu').detail).toContain('My IMU');
  expect(checks.find(({ name }) => name === 'position').verdict).toBe('fail');
  expect(await twinhelm('doctor')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--drivers FILE/),
  });
});

test('sim, which has no --drivers, names the commands that do', async () => {
  const cwd = scratchDir();
  writeFileSync(
    join(cwd, 'rig.toml'),
    `${readFileSync(packagePath('rigs/boat.toml'), 'utf8')}\n[position]\ntype = "beacon"\nport = "beacon"\n`,
  );
  const { stderr } = await inProcess(['sim', '--rig', 'rig.toml'], { cwd });
  expect(stderr).toMatch(/--drivers FILE to run, doctor, calibrate or tune/);
});

test('calibrate measures through them', async () => {
  const { stdout, stderr } = await project()('calibrate imu --drivers drivers.ts --yes --json');
  expect(stdout, stderr).not.toBe('');
  expect(Math.abs(JSON.parse(stdout).changes['imu.gyro_bias_dps'][0] - 3)).toBeLessThan(1.5);
});

test('tune drives through them', async () => {
  const broken = DRIVERS.replace(
    '(device) => mpu',
    "(device) => { throw new Error('Mine is broken.') }, unused = (device) => mpu",
  );
  const { status, stderr } = await project(broken)('tune --drivers drivers.ts --no-write');
  expect(stderr).toMatch(/Nothing was tuned.*mine is broken/);
  expect(status).toBe(1);
});

test.each([
  ['export const imu = {};', /default export of drivers\.ts must list drivers by sensor/],
  ['export default {', /drivers\.ts could not be loaded/],
  ['export default { imu: { mine: {} } };', /imu 'mine', which is not a driver/],
])('the file %s is refused', async (text, message) => {
  const refusal = await project(text)('doctor --drivers drivers.ts');
  expect(refusal).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
