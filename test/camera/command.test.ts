import { execFileSync } from 'node:child_process';
import { readFileSync, truncateSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { drawFrame, y4mClip, y4mHeader } from '../../src/benchmarks/clips.js';
import { scratchDir, twinhelm } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { testNeeding } from '../support/programs.js';
import { rigWith } from '../support/rigs.js';
import { FOCAL_PX, makePipe, scratchFile, setPath, writerTo } from './support.js';

const withFfmpeg = testNeeding('ffmpeg');
const TAG = { id: 7, xPx: 160, yPx: 120, sizePx: 64 };
const SLIDING = Array.from({ length: 12 }, (_, index) => ({ markers: [{ ...TAG, xPx: 100 + 10 * index }] }));

async function camera(...args) {
  const { stdout, ...rest } = await inProcess(['camera', ...args, '--json']);
  return {
    lines: stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
    ...rest,
  };
}

function convert(from, name, ...options) {
  const path = `${scratchDir()}/${name}`;
  execFileSync('ffmpeg', ['-v', 'error', '-i', from, ...options, path]);
  return path;
}

function expectSliding({ status, lines }) {
  expect(status).toBe(0);
  const bearingsRad = SLIDING.map(({ markers: [{ xPx }] }) =>
    expect.closeTo(Math.atan((160 - xPx) / FOCAL_PX), 2),
  );
  expect(lines.map(({ markers }) => markers[0]?.bearingRad)).toEqual(bearingsRad);
}

test('a .y4m clip gives a line for each frame, with no other program', async () => {
  const path = scratchFile('clip.Y4M', y4mClip(SLIDING));
  setPath(scratchDir());
  expectSliding(await camera(path));
  const other = await camera(scratchFile('clip.mp4', 'video'));
  expect(other).toMatchObject({
    status: 1,
    stderr: 'ffmpeg is not installed: run "sudo apt install ffmpeg".\n',
  });
});

testNeeding('mkfifo')('a pipe is read until its writer ends', async () => {
  const path = makePipe();
  const [result] = await Promise.all([camera(path), writeFile(path, y4mClip(SLIDING))]);
  expectSliding(result);
});

testNeeding('mkfifo')('a pipe of the wrong format is refused while its writer is still there', async () => {
  const path = makePipe();
  const ended = twinhelm(['camera', path, '--json']);
  (await writerTo(path)).write('YUV4MPEG2 W320 H240 C422\n');
  expect(await ended).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/pixel format 422/),
  });
});

withFfmpeg('ffmpeg decodes other clips and pictures, whatever their pixel format', async () => {
  const path = scratchFile('clip.y4m', y4mClip(SLIDING));
  // These frames are unevenly spaced, which tempts ffmpeg to repeat some.
  expectSliding(
    await camera(
      convert(
        path,
        '-a b:c.mkv',
        '-vf',
        'setpts=N*N/30/TB',
        '-fps_mode',
        'vfr',
        '-pix_fmt',
        'yuv444p',
        '-c:v',
        'ffv1',
      ),
    ),
  );
  const { stdout } = await inProcess([
    'camera',
    convert(path, 'still.png', '-frames:v', '1', '-vf', 'crop=319:239:0:0:exact=1'),
  ]);
  expect(stdout).toMatch(/^Frame 1: tag 7 at 0\.7\d m, 12\.\d degrees left, 0\.\d degrees (up|down)\n$/);
});

test('every tag is reported, with the size and the view that the flags or the rig give', async () => {
  const path = scratchFile(
    'two.y4m',
    y4mClip([{ markers: [TAG, { id: 586, xPx: 50, yPx: 40, sizePx: 40 }] }]),
  );
  const seen = async (...flags) =>
    (await camera(path, ...flags)).lines[0].markers.sort((a, b) => a.id - b.id);
  const [middle, corner] = await seen('--marker-size-m', '0.2');
  const zero = expect.closeTo(0, 2);
  expect(middle).toEqual({
    id: 7,
    bearingRad: zero,
    elevationRad: zero,
    rangeM: expect.closeTo((0.2 * FOCAL_PX) / 64, 2),
    clipped: false,
  });
  expect(corner.id).toBe(586);
  expect(Math.min(corner.bearingRad, corner.elevationRad)).toBeGreaterThan(0.2);
  expect((await seen('--marker-size-m', '0.2', '--fov-deg', '90'))[0].rangeM).toBeCloseTo(0.5, 2);

  const lens = { picture_px: [640, 480], focal_px: 640, centre_px: [320, 240], k1: 0.33, k2: 0.13 };
  const keys = {
    tracker: { type: 'camera', source: path, upside_down: true, lens },
    'follow.marker_size_m': 0.4,
  };
  const [turned, turnedCorner] = (
    await camera('--rig', scratchFile('rig.toml', rigWith(keys).text))
  ).lines[0].markers.sort((a, b) => a.id - b.id);
  expect(turned.rangeM).toBeCloseTo(2, 1);
  expect(Math.max(turnedCorner.bearingRad, turnedCorner.elevationRad)).toBeLessThan(-0.2);
});

test('an overhead camera has x to the right, y up the picture and headings that grow anticlockwise', async () => {
  const places = [
    [220, 120, 0],
    [160, 60, 0.5],
    [90, 170, 2],
    [230, 70, -2.5],
  ];
  const drawings = places.map(([xPx, yPx, turnRad]) => ({
    markers: [{ id: 3, xPx, yPx, turnRad, sizePx: 50 }],
  }));
  const position = {
    type: 'camera',
    source: scratchFile('table.y4m', y4mClip(drawings)),
    marker_id: 3,
    marker_size_m: 0.1,
  };
  const { lines } = await camera('--rig', scratchFile('rig.toml', rigWith({ position }, 'air-table').text));
  expect(lines).toMatchObject(
    places.map(([xPx, yPx, turnRad]) => ({
      // The tag is 0.1 m in 50 pixels. An upright one points up the picture, a quarter turn from x.
      xM: expect.closeTo((xPx - 160) / 500, 2),
      yM: expect.closeTo((120 - yPx) / 500, 2),
      headingRad: expect.closeTo(Math.atan2(Math.cos(turnRad), -Math.sin(turnRad)), 1),
    })),
  );
});

test('an overhead tag that is seen twice gives no pose', async () => {
  const markers = [80, 240].map((xPx) => ({ ...TAG, xPx }));
  const source = scratchFile('table.y4m', y4mClip([{ markers }]));
  const position = { type: 'camera', source, marker_id: TAG.id, marker_size_m: 0.1 };
  const { lines } = await camera('--rig', scratchFile('rig.toml', rigWith({ position }, 'air-table').text));
  expect(lines).toEqual([{ markers: [expect.anything(), expect.anything()] }]);
});

describe('a bad clip is refused in one line', () => {
  const whole = y4mClip(SLIDING.slice(0, 3));
  const headed = (fields) => Buffer.concat([Buffer.from(`YUV4MPEG2 ${fields}\nFRAME\n`), drawFrame({})]);

  test.each([
    ['cut short in a frame', whole.subarray(0, -1), 2, /is cut short in frame 3/],
    ['cut short between frames', Buffer.concat([whole, Buffer.from('FRA')]), 3, /is cut short in frame 4/],
    ['cut short in its header', whole.subarray(0, 14), 0, /is cut short in its header/],
    ['empty', Buffer.alloc(0), 0, /is empty/],
    ['only a header', y4mHeader(), 0, /no frame in it/],
    ['4:4:4', headed('W320 H240 C444'), 0, /pixel format 444.*-pix_fmt yuv420p/],
    ['10 bits', headed('W320 H240 C420p10'), 0, /pixel format 420p10/],
    ['grey', headed('W320 H240 Cmono'), 0, /pixel format mono/],
    ['huge', headed('W100000 H100000'), 0, /too large \(100000x100000 pixels; the limit is 4096x3072\)/],
    ['just too large', headed('W4096 H3074'), 0, /too large/],
    ['of no size', headed('W0 H240'), 0, /too small/],
    ['of a negative size', headed('W-320 H240'), 0, /damaged header/],
    ['larger than it says', headed('W320 H200'), 1, /damaged after frame 1/],
    ['something else', Buffer.from('RIFF\u001b[2J'), 0, /is not YUV4MPEG2/],
  ])('%s', async (_what, bytes, frameCount, message) => {
    const { status, lines, stderr } = await camera(scratchFile('bad.y4m', bytes));
    expect({ status, frameCount: lines.length }).toEqual({ status: 2, frameCount });
    expect(stderr).toMatch(message);
    expect(stderr).toMatch(/^[^\n]+bad\.y4m [^\n]+\n$/);
  });

  test('8 GB with no end to its header, in bounded memory', async () => {
    const path = scratchFile('endless.y4m', 'YUV4MPEG2 W320 H240 X');
    truncateSync(path, 8e9);
    const report = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';
    const env = { ...process.env, NODE_OPTIONS: `--import=${report.replaceAll('"', "'")}` };
    const { status, stdout, stderr } = await twinhelm(['camera', path], { env });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(/is not YUV4MPEG2/) });
    expect(Number(stdout) / 1024).toSatisfy((peakMb) => peakMb > 0 && peakMb < 400);
  });

  withFfmpeg('through ffmpeg, when it is cut short or too large', async () => {
    const avi = readFileSync(
      convert(scratchFile('clip.y4m', y4mClip(SLIDING)), 'clip.avi', '-c:v', 'rawvideo'),
    );
    const cut = await camera(scratchFile('cut.avi', avi.subarray(0, avi.length / 2)));
    expect(cut).toMatchObject({ status: 2, stderr: expect.stringMatching(/cut\.avi is cut short/) });
    expect(cut.lines).toHaveLength(5);
    const huge = await camera(scratchFile('huge.pgm', `P5 12000 12000 255\n${'x'.repeat(5000)}`));
    expect(huge).toMatchObject({ status: 2, stderr: expect.stringMatching(/too large \(12000x12000/) });
  });
});

test.each([
  [['missing.y4m'], /missing\.y4m does not exist/],
  [['.'], /is not a camera, a clip or a named pipe/],
  [['--fov-deg', '0'], /from 10 to 170/],
  [['--marker-size-m', 'big'], /from 0.005 to 10/],
])('camera %j is a wrong call', async (args, message) => {
  expect(await camera(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
