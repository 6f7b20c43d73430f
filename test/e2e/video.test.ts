// The built command, an emulated Uno, a clip that ffmpeg decodes, and a browser.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { DrivenRun } from '../../src/benchmarks/driven-run.js';
import { UNOBENCH_NEEDS } from '../../src/benchmarks/unobench/index.js';
import { setKeys } from '../../src/config/edit.js';
import { loadRig, parseRig } from '../../src/config/rig.js';
import { Renderer } from '../../src/sim/picture/renderer.js';
import { turretStage } from '../../src/sim/picture/stage.js';
import { Random } from '../../src/sim/random.js';
import { markerAt } from '../../src/sim/world/setting.js';
import { World } from '../../src/sim/world/world.js';
import { browse, look, seesVideo, showVideo } from '../cockpit/browser.js';
import { soon } from '../cockpit/support.js';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { onBench } from './support.js';

const test = testNeeding(...UNOBENCH_NEEDS, 'mkfifo', 'ffmpeg', 'chromium');

const RIG = setKeys(loadRig('boat').text, {
  'tracker.type': 'camera',
  'tracker.source': 'pond.avi',
  'tracker.marker': 'ball',
  'seek.marker_id': 2,
});

/** A green ball dead ahead at 1.5 m, and tag 2 at 2 m. The rig expects a magenta ball. */
function writeClip(path) {
  const rig = parseRig(setKeys(RIG, { 'tracker.ball_colour': 'green' }));
  const markers = [
    { ...markerAt(rig, { x: 1.5, y: 0 }), heightM: 0.02 },
    markerAt(rig, { x: 1.9, y: -0.6 }, 2),
  ];
  const clock = { timeS: 0, nowS: () => clock.timeS };
  const world = new World(clock, rig, { markers });
  const renderer = new Renderer({ widthPx: 320, heightPx: 240, focalPx: 277, barrel: 0 }, new Random(1));
  const frames = Array.from({ length: 15 }, (_, index) => {
    clock.timeS = index / 30;
    const { y, u, v } = renderer.draw(turretStage(rig)(world.outlook()));
    return Buffer.concat([y, u, v]);
  });
  const flags = '-v error -f rawvideo -pix_fmt yuvj420p -s 320x240 -r 30 -i - -c:v mjpeg -q:v 3'.split(' ');
  execFileSync('ffmpeg', [...flags, path], { input: Buffer.concat(frames) });
}

test("a phone sees a real run's video, and teaches it a ball", { timeout: 180_000 }, async () => {
  const dir = scratchDir();
  const rigPath = join(dir, 'rig.toml');
  writeFileSync(rigPath, RIG);
  writeClip(join(dir, 'pond.avi'));
  const bench = await onBench();
  const run = new DrivenRun([
    '--rig',
    rigPath,
    '--port',
    bench.port,
    '--cockpit-port',
    '0',
    '--cockpit-token',
  ]);
  onTestFinished(() => run.close());
  const { page, pointer, shows } = await browse(
    await soon(() => /Cockpit: (\S+)/.exec(run.stderr)[1]),
    'phone',
  );

  await showVideo(page, pointer);
  await pointer.tap('#video-grow');
  await seesVideo(page, /with marker 2 at 2\.\d m$/);
  await page.tap('#picture', { position: { x: 60, y: 60 } });
  await shows('#video-hint', /too pale|skin/);
  expect(readFileSync(rigPath, 'utf8')).toBe(RIG);

  await page.tap('#picture');
  await shows('#video-hint', /in place of magenta. It is saved in/);
  await seesVideo(page, /marker 1 at 1\.[45] m/);
  await shows('#lock', 'Locked');
  await look(page, 'phone-video');
  const { ballColour } = loadRig(rigPath).hardware.tracker.connection.camera;
  expect(ballColour).toMatch(/^#[0-4].[89a-d].[0-5].$/);
  expect(readFileSync(rigPath, 'utf8')).toBe(setKeys(RIG, { 'tracker.ball_colour': ballColour }));
});
