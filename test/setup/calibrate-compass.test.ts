import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadRig } from '../../src/config/rig.js';
import { toDeg, toRad, wrapAngle } from '../../src/control/math/scalar.js';
import { simEarthFieldUt } from '../../src/sim/devices/compass/magnetometer.js';
import { DEFAULT_ORIGIN } from '../../src/sim/devices/sim-sensors.js';
import { afterRoll, afterYaw } from '../../src/sim/world/axes.js';
import { sensorBench } from '../hardware/devices/bench.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { rigWith } from '../support/rigs.js';
import { simulateSetup } from './simulate-setup.js';

const PLAIN = { 'compass.type': 'qmc5883l', 'tracker.type': 'none' };
const GPS = { ...PLAIN, 'position.type': 'nmea', 'position.port': '/dev/serial0' };
const SYDNEY = { ...GPS, 'position.origin': { lat_deg: -33.9, lon_deg: 151.2 } };
const IRON = {
  'compass.hard_iron_ut': [35, -60, 20],
  'compass.soft_iron': [
    [1.15, 0.1, 0],
    [0.1, 0.88, 0],
    [0, 0, 1],
  ],
};
const NO_OFFSET = { compassOffsetUt: { x: 0, y: 0, z: 0 } };

/** The worst error of the heading all round the circle, and of the vertical field, with the deck rolled by `rollRad`. */
function errorsOf(rig, trueRig, rollRad = 0) {
  const origin = trueRig.control.position?.origin ?? DEFAULT_ORIGIN;
  const earthUt = simEarthFieldUt(origin);
  const bench = sensorBench(
    { compass: rig.hardware.compass },
    { fitted: { compass: trueRig.hardware.compass }, flaws: { ...NO_OFFSET, compassNoiseUt: 0.03 }, origin },
  );
  const errors = Array.from({ length: 12 }, (_, step) => {
    const levelUt = afterYaw(earthUt, toRad(30 * step));
    bench.truth.magnetic = () => ({ fieldUt: afterRoll(levelUt, rollRad), currentShare: 0 });
    const read = afterRoll(bench.run(0.3).compass.samples.at(-1).fieldUt, -rollRad);
    const errorRad = wrapAngle(Math.atan2(read.y, read.x) - Math.atan2(levelUt.y, levelUt.x));
    return { deg: Math.abs(toDeg(errorRad)), ut: Math.abs(read.z - levelUt.z) };
  });
  return {
    headingDeg: Math.max(...errors.map(({ deg }) => deg)),
    verticalUt: Math.max(...errors.map(({ ut }) => ut)),
  };
}

test.each([
  [
    'askew',
    GPS,
    { 'compass.yaw_deg': -17 },
    { 'compass.forward': '+x', 'compass.up': '+z', 'compass.mirrored': false },
  ],
  [
    'upside down',
    GPS,
    { 'compass.up': '-z', 'compass.forward': '+y' },
    { 'compass.up': '-z', 'compass.mirrored': false },
  ],
  [
    'mirrored',
    SYDNEY,
    { 'compass.mirrored': true, 'compass.yaw_deg': 130 },
    { 'compass.up': '+z', 'compass.mirrored': true },
  ],
])(
  'a compass that is %s among iron is corrected, though the gyro reads high',
  async (_how, keys, built, found) => {
    const trueRig = rigWith({ ...keys, ...IRON, ...built });
    const workbench = simulateSetup({ rig: rigWith(keys), trueRig, flaws: NO_OFFSET });
    workbench.faults.set('imu-scaled', true, 1.03);
    const { rig, changes } = await workbench.calibrate(['compass']);
    expect(changes).toMatchObject(found);
    const errors = errorsOf(rig, trueRig, toRad(10));
    expect(errors.headingDeg).toBeLessThan(1.5);
    expect(errors.verticalUt).toBeLessThan(1.5);
  },
);

test('with no GPS a mirrored axis is still caught, from any bearing, and the vertical offset is owned up to', async () => {
  const trueRig = rigWith({ ...PLAIN, ...IRON, 'compass.mirrored': true });
  const workbench = simulateSetup({
    rig: rigWith(PLAIN),
    trueRig,
    flaws: NO_OFFSET,
    answers: { '--bow-deg': 91 },
    cooperates: false,
  });
  // The bow starts to the east, and is turned the other way from the simulated person's.
  workbench.person.onTask = ({ kind }) => workbench.world.turnByHand(kind === 'turn-circles' ? -0.8 : null);
  const { rig, changes } = await workbench.calibrate(['compass']);
  expect(changes['compass.mirrored']).toBe(true);
  expect(errorsOf(rig, trueRig).headingDeg).toBeLessThan(3);
  expect(workbench.person.heard.join(' ')).toContain('vertical offset was not found');
});

test.each([
  ['steel comes near', /disagrees with the gyro/, ({ faults }) => faults.set('compass-magnet', true, 15)],
  ['the compass freezes', /frozen|empty|no readings/, ({ faults }) => faults.set('compass-frozen')],
  ['the gyro drops out', /MPU-6050|readings were lost/, ({ faults }) => faults.set('imu-brown-out')],
  [
    'the deck leans',
    /tilted or turned too fast for part of the circle/,
    ({ world }) => world.lean(toRad(25), 0),
  ],
])('nothing is changed if %s during the circles', async (_what, reason, spoil) => {
  const workbench = simulateSetup({ rig: rigWith(PLAIN) });
  workbench.person.onTask = ({ kind }) =>
    kind === 'turn-circles' && workbench.clock.after(9, () => spoil(workbench));
  await expect(workbench.calibrate(['compass'])).rejects.toThrow(reason);
});

test('`calibrate compass --sim --save` writes a rig file that loads, and keeps its comments', async () => {
  const path = join(scratchDir(), 'rig.toml');
  writeFileSync(path, `${rigWith(GPS).text}# Mine.\n`);
  const { status } = await inProcess(['calibrate', 'compass', '--rig', path, '--sim', '--save', '--yes']);
  expect(status).toBe(0);
  const { control, hardware } = loadRig(path);
  expect(control.compass.calibrated).toBe(true);
  expect(Math.abs(toDeg(hardware.compass.yawRad) - 20)).toBeLessThan(1);
  expect(readFileSync(path, 'utf8')).toContain('# Mine.');
});
