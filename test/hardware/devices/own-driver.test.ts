import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lsm6ds3 } from '../../../examples/lsm6ds3-driver.js';
import { setKeys } from '../../../src/config/edit.js';
import { loadRig, parseRig } from '../../../src/config/rig.js';
import { toDeg } from '../../../src/control/math/scalar.js';
import { packagePath } from '../../../src/package.js';
import { RegisterChip, toInt16 } from '../../../src/sim/devices/register-chip.js';
import { launchOnWorkbench } from '../../../src/sim/launch.js';
import { scratchDir } from '../../support/cli.js';

const RIG_TEXT = setKeys(loadRig('boat').text, { 'imu.type': 'lsm6ds3' });

class Lsm6ds3 extends RegisterChip {
  constructor({ clock, world }) {
    super(clock, 0x6b);
    this.world = world;
    this.restart();
  }

  powerOn() {
    this.registers[0x0f] = 0x69;
    return 0;
  }

  writeRegister(register, value) {
    this.registers[register] = value;
  }

  latch() {
    const [accelControl, gyroControl] = this.registers.subarray(0x10);
    if (accelControl >> 4 === 0 || gyroControl >> 4 === 0) return;
    const mgPerStep = [0.061, 0.488, 0.122, 0.244][(accelControl >> 2) & 3];
    const mdpsPerStep = [8.75, 17.5, 35, 70][(gyroControl >> 2) & 3];
    const { gyroRadps, accelMps2 } = this.world.inertial();
    const steps = [
      ...[...'xyz'].map((axis) => (1000 * toDeg(gyroRadps[axis])) / mdpsPerStep),
      ...[...'xyz'].map((axis) => (102 * accelMps2[axis]) / mgPerStep),
    ];
    this.registers.set(new Uint8Array(Int16Array.from(steps, toInt16).buffer), 0x22);
  }
}

test("the example's driver steers the boat to a marker, and recovers from a power cut", () => {
  const rig = parseRig(RIG_TEXT, undefined, { driverTypes: ['lsm6ds3'] });
  const run = launchOnWorkbench({ rig, drivers: { imu: { lsm6ds3 } } });
  const chip = new Lsm6ds3(run);
  run.simSensors.i2c.push(chip);
  run.moveMarker(0, { x: 2, y: 3 });
  run.operator.arm();

  chip.setFault('brown-out');
  run.advance(0.1);
  expect(run.craft.telemetry().sensors.imu.problem).toMatch(/LSM6DS3 lost power/);
  run.advance(1);

  run.operator.choose('follow');
  run.until('on station', (world) => Math.abs(world.rangeM - 1.5) < 0.15, { withinS: 15, forS: 2 });
  expect(run.craft.telemetry().estimate.headingRad).toBeCloseTo(run.truth().headingRad, 1);
});

test('the example program runs a rig that names its driver, through the public entry point', async () => {
  const dir = scratchDir();
  const nowhere = { 'board.port': join(dir, 'no-board'), 'gamepad.path': join(dir, 'no-pad') };
  writeFileSync(join(dir, 'rig.toml'), setKeys(RIG_TEXT, nowhere));
  const child = spawn(process.execPath, [packagePath('examples/run-with-driver.js'), join(dir, 'rig.toml')]);
  onTestFinished(() => void child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  await vi.waitFor(() => expect(output).toMatch(/disarmed .*no-board/), { timeout: 20_000 });
});
