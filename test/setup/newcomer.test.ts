import { join } from 'node:path';
import { expect } from 'vitest';
import { miswired, SimulatedSetup } from '../../src/cli/simulated-setup.js';
import { loadRig } from '../../src/config/rig.js';
import { startCraft } from '../../src/runtime/craft.js';
import { calibrate } from '../../src/setup/calibrate/calibrate.js';
import { doctor } from '../../src/setup/doctor/doctor.js';
import { BOOTLOADER_DIR, startBootloaderBoard } from '../../src/sim/board/bootloader.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { testNeeding } from '../support/programs.js';
import { scriptedPerson } from './simulate-setup.js';

testNeeding('avrdude', 'socat', BOOTLOADER_DIR)(
  'a newcomer goes from a blank Uno and a miswired boat to following the marker',
  { timeout: 600_000 },
  async () => {
    const path = join(scratchDir(), 'rig.toml');
    expect((await inProcess(['init', path, '--yes', '--board', 'uno'])).status).toBe(0);
    const rig = loadRig(path);

    const uno = await startBootloaderBoard('uno');
    const flashed = await inProcess(['flash', '--rig', path, '--port', uno.port]).finally(() => uno.close());
    expect(flashed).toMatchObject({ status: 0, stderr: expect.stringContaining('written and verified') });

    // From here on the chip runs what avrdude wrote, and every opening of the port goes through its bootloader.
    const trueRig = miswired(rig);
    expect(trueRig.hardware).toMatchObject({
      escs: { left: { pin: 10, reversed: true }, right: { pin: 9, reversed: false } },
      pan: { reversed: true },
      imu: { up: '-z' },
    });
    const { flash, bootAddress } = uno;
    const simulated = new SimulatedSetup({ rig, trueRig, board: 'firmware', flash, bootAddress });
    const { host, clock, world, pad } = simulated.workbench;

    const { checks } = await simulated.finish(doctor(rig, host));
    expect(checks.filter(({ fix }) => fix !== null)).toMatchObject([
      { name: 'imu', verdict: 'warning', fix: expect.stringContaining('calibrate imu') },
    ]);

    await simulated.finish(
      calibrate({ rig, host, person: simulated.withSimulatedPerson(scriptedPerson()), save: true }),
    );
    const calibrated = loadRig(path);
    expect(calibrated.hardware).toMatchObject({
      escs: trueRig.hardware.escs,
      pan: { reversed: true },
      imu: { forward: '+x', up: '-z' },
    });

    world.place({ x: 0, y: 0 }, 0);
    world.moveMarker(0, { x: 2.5, y: 1.5 });
    const craft = startCraft({ rig: calibrated, host });
    for (let tenths = 0; tenths < 80 && !craft.telemetry().ready; tenths++) clock.advance(0.1);
    pad.press('start');
    clock.advance(0.2);
    pad.press('a');
    clock.advance(3);
    world.moveMarker(0, { x: 6, y: 1 }, 0.25);
    clock.advance(4);

    const { standoffM } = calibrated.control.follow;
    for (let tenths = 0; tenths < 20; tenths++) {
      clock.advance(0.1);
      const [marker] = world.truth().markers;
      expect(Math.abs(marker.rangeM / standoffM - 1)).toBeLessThan(0.1);
      expect(marker.inView).toBe(true);
    }
    expect(world.truth().speedMps).toBeGreaterThan(0.15);
    await craft.close();
  },
);
