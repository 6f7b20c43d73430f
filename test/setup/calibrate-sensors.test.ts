import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CHIP_AXES } from '../../src/config/rig-names.js';
import { loadRig } from '../../src/config/rig.js';
import { toDeg, toRad } from '../../src/control/math/scalar.js';
import { servoPulseUs } from '../../src/hardware/link/pulses.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { rigWith } from '../support/rigs.js';
import { simulateSetup } from './simulate-setup.js';

describe('the IMU', () => {
  const mountings = CHIP_AXES.flatMap((up) =>
    CHIP_AXES.filter((axis) => axis[1] !== up[1]).map((axis) => [axis, up]),
  );

  test.each(mountings)('is found with %s at the bow and %s up', async (forward, up) => {
    const trueRig = rigWith({ 'imu.forward': forward, 'imu.up': up, 'tracker.type': 'none' });
    const rig = rigWith({ 'imu.forward': '-y', 'imu.gyro_bias_dps': [5, 5, 5], 'tracker.type': 'none' });
    const gyroBiasRadps = { x: toRad(18), y: toRad(-7), z: toRad(2) };
    const { changes } = await simulateSetup({ rig, trueRig, flaws: { gyroBiasRadps } }).calibrate(['imu']);
    expect(changes).toEqual({
      'imu.forward': forward,
      'imu.up': up,
      'imu.gyro_bias_dps': [18, -7, 2].map((biasDps) => expect.closeTo(biasDps, 1)),
    });
  });

  test('a BNO055 is found too', async () => {
    const trueRig = rigWith({ 'imu.type': 'bno055', 'imu.forward': '+z', 'imu.up': '-x' });
    const { changes } = await simulateSetup({ rig: rigWith({ 'imu.type': 'bno055' }), trueRig }).calibrate([
      'imu',
    ]);
    expect(changes).toMatchObject({ 'imu.forward': '+z', 'imu.up': '-x' });
  });

  test.each([
    [2.05, /read 2\.0\d times the true turn/],
    [0.5, /read 0\.[45]\d times the true turn/],
  ])('a gyro that reads %f times the truth is refused', async (scale, problem) => {
    const workbench = simulateSetup({ rig: rigWith({ 'tracker.type': 'none' }) });
    workbench.faults.set('imu-scaled', true, scale);
    await expect(workbench.calibrate(['imu'])).rejects.toThrow(problem);
  });

  test.each([
    [
      'a craft that rocks',
      'did not stay still',
      (world) => world.swing('roll', { amplitudeRad: 0.05, hz: 0.5 }),
    ],
    ['a craft that leans', 'No axis of the IMU points up', (world) => world.lean(toRad(40), 0)],
    ['a bow that is never lifted', 'was not lifted', () => undefined],
  ])('%s is refused, not guessed from', async (_name, cause, disturb) => {
    const workbench = simulateSetup({ cooperates: false });
    disturb(workbench.world);
    await expect(workbench.calibrate(['imu'])).rejects.toThrow(cause);
  });
});

describe('the servos', () => {
  const mistakes = [
    { 'turret.pan.reversed': true, 'turret.tilt.trim_us': -60 },
    { 'turret.pan.trim_us': 90, 'turret.tilt.reversed': true },
    {
      'turret.pan.reversed': true,
      'turret.pan.trim_us': -120,
      'turret.tilt.reversed': true,
      'turret.tilt.trim_us': -150,
    },
  ];

  describe.each(['pixy2', 'none'])('with a camera of type %s', (type) => {
    test.each(mistakes)('%j', async (built) => {
      const trueRig = rigWith({ 'tracker.type': type, ...built });
      const { rig } = await simulateSetup({ rig: rigWith({ 'tracker.type': type }), trueRig }).calibrate([
        'servos',
      ]);
      for (const name of ['pan', 'tilt']) {
        for (const angleRad of [-0.3, 0, 0.3]) {
          // 10 us is a degree.
          const errorUs =
            servoPulseUs(rig.hardware[name], angleRad) - servoPulseUs(trueRig.hardware[name], angleRad);
          expect(Math.abs(errorUs)).toBeLessThanOrEqual(10);
        }
      }
    });
  });

  test('the built-in camera sees a large tag that is level with its lens', async () => {
    const keys = { tracker: { type: 'camera', picture_px: [320, 240] }, 'follow.marker_size_m': 0.25 };
    const trueRig = rigWith({ ...keys, 'turret.pan.reversed': true });
    const { person, calibrate } = simulateSetup({ rig: rigWith(keys), trueRig });
    expect((await calibrate(['servos'])).changes['turret.pan.reversed']).toBe(true);
    expect(person.heard.join('\n')).not.toMatch(/no steady view/);
  });

  test('a servo on another pin is named', async () => {
    const workbench = simulateSetup({ trueRig: rigWith({ 'turret.tilt.pin': 7 }) });
    await expect(workbench.calibrate(['servos'])).rejects.toThrow('The tilt servo did not tilt the camera');
  });

  test('control is told of the travel that a trim takes away', () => {
    const { control } = rigWith({
      'turret.pan.trim_us': 100,
      'turret.tilt.trim_us': 100,
      'turret.tilt.reversed': true,
    });
    const reach = ({ minRad, maxRad }) => [minRad, maxRad].map((angleRad) => Math.round(toDeg(angleRad)));
    expect([reach(control.turret.pan), reach(control.turret.tilt)]).toEqual([
      [-90, 80],
      [-20, 45],
    ]);
  });
});

describe('the camera', () => {
  test.each([
    ['pixy2', 80, 0.18],
    ['huskylens', 48, 0.3],
  ])('a %s with a view of %d degrees and a marker of %d m', async (type, fovDeg, sizeM) => {
    const built = {
      'tracker.horizontal_fov_deg': fovDeg,
      'follow.marker_size_m': sizeM,
      'turret.pan.trim_us': 30,
    };
    const trueRig = rigWith({ 'tracker.type': type, ...built });
    const { changes } = await simulateSetup({ rig: rigWith({ 'tracker.type': type }), trueRig }).calibrate([
      'camera',
    ]);
    expect(Math.abs(changes['tracker.horizontal_fov_deg'] / fovDeg - 1)).toBeLessThan(0.02);
    expect(Math.abs(changes['follow.marker_size_m'] / sizeM - 1)).toBeLessThan(0.03);
  });

  test('a marker that goes the wrong way in the picture is refused', async () => {
    const workbench = simulateSetup({ cooperates: false });
    workbench.person.onTask = ({ aheadM, leftM }) => workbench.world.moveMarker(0, { x: aheadM, y: -leftM });
    await expect(workbench.calibrate(['camera'])).rejects.toThrow('upside down');
  });
});

describe('the rig file', () => {
  const saved = () => {
    const path = join(scratchDir(), 'rig.toml');
    writeFileSync(path, loadRig('boat').text);
    return path;
  };
  const comments = (text) => text.match(/#.*/g);

  test('keeps its comments, and the results of the steps before one that fails', async () => {
    const path = saved();
    const workbench = simulateSetup({
      rig: loadRig(path),
      trueRig: rigWith({ 'imu.up': '-z' }),
      answers: { '--run-thrusters': false },
    });
    await expect(workbench.calibrate(['imu', 'thrusters'], { save: true })).rejects.toThrow(
      'No motor was turned',
    );
    expect(loadRig(path).hardware.imu.up).toBe('-z');
    expect(comments(readFileSync(path, 'utf8'))).toEqual(comments(loadRig('boat').text));
    expect(workbench.ports.openCount).toBe(0);
  });

  test('a preset is refused before any work is done', async () => {
    await expect(simulateSetup().calibrate(['imu'], { save: true })).rejects.toThrow('twinhelm init');
  });

  test('a simulated calibration leaves it alone, and --yes never lets a motor turn', async () => {
    const path = saved();
    const { status, stderr } = await inProcess([
      'calibrate',
      'imu',
      'thrusters',
      '--rig',
      path,
      '--sim',
      '--yes',
    ]);
    expect(stderr).toContain('imu.up = "-z"');
    expect(stderr).toContain('Give the answer with --run-thrusters.');
    expect([status, readFileSync(path, 'utf8')]).toEqual([2, loadRig('boat').text]);
  });
});
