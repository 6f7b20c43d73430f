import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { placeAt, sheetAt } from '../../src/benchmarks/vision/markers.js';
import { loadRig } from '../../src/config/rig.js';
import { Random } from '../../src/sim/random.js';
import { calibrateLens } from '../../src/vision/calibration/calibrate.js';
import { lensFromCalibration, rayOf } from '../../src/vision/index.js';
import { standIn } from '../camera/support.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { rigWith } from '../support/rigs.js';
import { boardFrame, SPREAD } from './boards.js';

describe('from corners', () => {
  const size = { widthPx: 640, heightPx: 480 };

  /** Corners with 0.2 px of noise. `bend` curls the board, in cells at its ends. */
  function viewsOf(optics, { places = SPREAD, tiltRad = 0.5, parallel = null, bend = 0 } = {}) {
    const random = new Random(1);
    return places.map(([xShare, yShare, tiltAxisRad], index) => {
      const centre = placeAt(size, optics, { xPx: 640 * xShare, yPx: 480 * yShare }, optics.focalPx / 5);
      const sheet = { ...sheetAt(centre, { tiltRad, tiltAxisRad, rollRad: index }), ...parallel };
      return [-14, -6, 6, 14].flatMap((across) =>
        [-19, -11, -1, 1, 11, 19].map((down) => {
          const [x, y, flatZ] = ['x', 'y', 'z'].map(
            (axis) => centre[axis] + across * sheet.across[axis] + down * sheet.down[axis],
          );
          const z = flatZ + bend * (down / 19) ** 2;
          const scale =
            optics.focalPx * (optics.fisheye ? Math.atan2(Math.hypot(x, y), z) / Math.hypot(x, y) : 1 / z);
          return {
            across,
            down,
            xPx: 328 + scale * x + random.normal(0.2),
            yPx: 235 + scale * y + random.normal(0.2),
          };
        }),
      );
    });
  }

  test.each([{ focalPx: 554 }, { focalPx: 270 }, { focalPx: 300, fisheye: true }])(
    'the lens %j is recovered',
    (optics) => {
      const { calibration } = calibrateLens(size, viewsOf(optics));
      expect(Math.abs(calibration.focalPx / optics.focalPx - 1)).toBeLessThan(0.015);
      const lens = lensFromCalibration(size, calibration);
      const bearingRad = (xPx) => Math.asin(rayOf(lens, xPx, 235).y);
      const trueRad = 2 * (optics.fisheye ? 250 / optics.focalPx : Math.atan(250 / optics.focalPx));
      expect(Math.abs((bearingRad(78) - bearingRad(578)) / trueRad - 1)).toBeLessThan(0.015);
    },
  );

  test('one skewed view is left out', () => {
    const views = viewsOf({ focalPx: 554 });
    views[2] = views[2].map((point) => ({ ...point, xPx: point.xPx + 0.1 * point.yPx }));
    expect(calibrateLens(size, views)).toMatchObject({
      viewCount: 7,
      calibration: { focalPx: expect.closeTo(554, -1.2) },
    });
  });

  const slope = { across: { x: Math.cos(0.5), y: 0, z: Math.sin(0.5) }, down: { x: 0, y: 1, z: 0 } };
  test.each([
    ['too few', { places: SPREAD.slice(0, 2) }, /only 2 different views/],
    ['facing the lens', { tiltRad: 0 }, /cannot determine the focal length/],
    [
      'square to its axis',
      { parallel: { ...slope, across: { x: 1, y: 0, z: 0 } } },
      /cannot determine the focal length/,
    ],
    ['all tilted one way', { parallel: slope }, /cannot determine the focal length/],
    [
      'all in the middle',
      { places: SPREAD.map(([, y, axis]) => [0.5, y, axis]) },
      /at the left and right of/,
    ],
    ['of a curled board', { bend: 5 }, /something flat/],
  ])('views that are %s are refused', (_, how, reason) => {
    expect(calibrateLens(size, viewsOf({ focalPx: 554 }, how)).refusal).toMatch(reason);
  });
});

describe('calibrate camera', () => {
  const size = { widthPx: 384, heightPx: 288 };
  const clipOf = (frames) =>
    Buffer.concat([
      Buffer.from('YUV4MPEG2 W384 H288 F30:1 Ip C420jpeg\n'),
      ...frames.flatMap(({ y, u, v }) => [Buffer.from('FRAME\n'), y, u, v]),
    ]);
  let drawn;
  const frames = () =>
    (drawn ??= [...SPREAD, [0.3, 0.5, 2], [0.7, 0.5, 5]].map((place) =>
      boardFrame(size, { focalPx: 280 }, place, 0.55, new Random(1)),
    ));

  function folderWith(rig, clip) {
    const cwd = scratchDir();
    writeFileSync(join(cwd, 'rig.toml'), rig.text);
    writeFileSync(join(cwd, 'board.y4m'), clipOf(clip));
    const run = (...args) => inProcess(['calibrate', 'camera', '--rig', 'rig.toml', ...args], { cwd });
    return { cwd, run, path: join(cwd, 'rig.toml') };
  }
  const turretRig = () => rigWith({ 'tracker.type': 'camera', 'tracker.source': 'board.y4m' });

  test('warns of a clip that is another shape than the camera is asked for', async () => {
    const { run } = folderWith(rigWith({ tracker: { type: 'camera', picture_px: [1280, 720] } }), frames());
    expect((await run('--source', 'board.y4m')).stderr).toMatch(
      /384x288, but tracker.picture_px is 1280x720/,
    );
  });

  test("measures the turret's lens from its source with no board connected, and saves it", async () => {
    const { run, path } = folderWith(turretRig(), frames());
    expect(await run()).toMatchObject({ status: 0, stderr: expect.stringMatching(/In 10 views/) });
    const { lens, horizontalFovRad } = loadRig(path).hardware.tracker.connection.camera;
    expect(lens).toMatchObject({
      ...size,
      focalPx: expect.closeTo(280, -0.8),
      centreXPx: expect.closeTo(192, -0.6),
    });
    expect(horizontalFovRad).toBeCloseTo(2 * Math.atan(192 / 280), 1.5);
  });

  test('watches a webcam until it has enough still views', async () => {
    const { run, path } = folderWith(turretRig(), []);
    const dir = standIn(
      'ffmpeg',
      'cat $DIR/header; while :; do for n in 0 1 2 3 4 5 6 7 8 9; do for k in 0 1 0; do cat $DIR/$n-$k || exit; sleep 0.04; done; done; done',
    );
    const header = clipOf([]);
    writeFileSync(join(dir, 'header'), header);
    frames().forEach((frame, index) => {
      // A camera that repeats a frame exactly is taken to be frozen.
      for (const flicker of [0, 1]) {
        const clip = clipOf([{ ...frame, y: frame.y.map((level) => level + flicker) }]);
        writeFileSync(join(dir, `${index}-${flicker}`), clip.subarray(header.length));
      }
    });
    expect(await run('--source', '/dev/null')).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/Took view 10/),
    });
    expect(loadRig(path).hardware.tracker.connection.camera.lens.focalPx).toBeCloseTo(280, -0.8);
  });

  test('measures an overhead camera from a folder of pictures', async () => {
    const { cwd, run, path } = folderWith(rigWith({ position: { type: 'camera', marker_size_m: 0.08 } }), []);
    mkdirSync(join(cwd, 'views'));
    frames().forEach((frame, index) => writeFileSync(join(cwd, `views/${index}.y4m`), clipOf([frame])));
    expect((await run('--overhead', '--source', 'views')).status).toBe(0);
    expect(loadRig(path).hardware.position.connection.camera.lens.focalPx).toBeCloseTo(280, -0.8);
  });

  test('refuses a clip of one view or of none, and leaves the rig file as it was', async () => {
    const [first] = frames();
    const blank = { ...first, y: first.y.map(() => 90) };
    for (const [clip, reason] of [
      [[first, first, first], /only 1 different view\./],
      [[blank], /marker --board/],
    ]) {
      const { run, path } = folderWith(turretRig(), clip);
      expect(await run()).toMatchObject({ status: 1, stderr: expect.stringMatching(reason) });
      expect(readFileSync(path, 'utf8')).toBe(turretRig().text);
    }
  });

  test('--source is refused for another kind of tracker', async () => {
    const result = await folderWith(rigWith(), []).run('--source', 'board.y4m');
    expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(/for the built-in camera/) });
  });
});
