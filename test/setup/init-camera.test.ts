import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadRig } from '../../src/config/rig.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';

async function init(...flags) {
  const path = join(scratchDir(), 'rig.toml');
  const result = await inProcess(['init', path, '--yes', ...flags]);
  return { ...result, path, camera: () => loadRig(path).hardware.tracker.connection.camera };
}

test('a camera follows a tag that fits on A4, and init says how to print it', async () => {
  const { camera, stderr, path } = await init('--tracker', 'camera');
  expect(camera()).toMatchObject({ source: 'auto', marker: 'tag', markers: [{ id: 1, sizeM: 0.16 }] });
  expect(stderr).toContain('twinhelm marker --id 1 --size-m 0.16 --out tag.pdf');
  expect(readFileSync(path, 'utf8')).toMatch(/Camera +The Pi's camera socket, or USB/);
});

test("a ball's colour is enough to choose the camera and the ball", async () => {
  const { camera } = await init(
    '--ball-colour',
    'green',
    '--marker-size-m',
    '0.2',
    '--camera-source',
    '/dev/video2',
  );
  expect(camera()).toMatchObject({
    source: '/dev/video2',
    marker: 'ball',
    ballColour: '#18b030',
    markers: [{ sizeM: 0.2 }],
  });
});

test('a marker that it cannot follow is refused, and no file is written', async () => {
  const { status, stderr, path } = await init('--marker', 'face');
  expect([status, stderr, existsSync(path)]).toEqual([
    2,
    '--marker is "face", but must be tag or ball.\n',
    false,
  ]);
});
