import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { boardViewOf } from '../../src/vision/calibration/board.js';
import { createMarkerFinder, lensFromFov } from '../../src/vision/index.js';
import { distancePx } from '../../src/vision/tag/quad.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { testNeeding } from '../support/programs.js';

const withPoppler = testNeeding('pdftoppm');

async function make(name, ...args) {
  const path = join(scratchDir(), name);
  return { path, ...(await inProcess(['marker', '--out', path, ...args])) };
}

async function tagsIn(picture) {
  const { data, info } = await picture.removeAlpha().greyscale().raw().toBuffer({ resolveWithObject: true });
  const frame = { widthPx: info.width, heightPx: info.height, y: data };
  const markers = [{ id: 0, sizeM: 1 }];
  return createMarkerFinder({ marker: 'tag', lens: lensFromFov(frame, 1), markers, everyTag: true }).find(
    frame,
  );
}

/** At 2 pixels a millimetre. */
const printed = (path, page = 1) =>
  sharp(execFileSync('pdftoppm', ['-r', '50.8', '-gray', '-png', '-f', `${page}`, '-singlefile', path]));

function expectUpright([tag, ...others], id, sideMm, pxPerMm) {
  const [topLeft, topRight, bottomRight] = tag.corners;
  expect([tag.id, ...others]).toEqual([id]);
  expect((topRight.xPx - topLeft.xPx) / pxPerMm).toBeCloseTo(sideMm, -0.2);
  expect(distancePx(topRight, bottomRight) / pxPerMm).toBeCloseTo(sideMm, -0.2);
}

withPoppler('a PDF prints at true size, on the smallest sheet that holds it', async () => {
  for (const [sizeM, paper, widthMm] of [
    ['0.16', 'A4', 210],
    ['0.25', 'A2', 420],
  ]) {
    const { path, stderr } = await make('tag.pdf', '--id', '42', '--size-m', sizeM);
    expect(stderr).toContain(`one sheet of ${paper}`);
    expect((await printed(path).metadata()).width / 2).toBeCloseTo(widthMm, -0.2);
    expect(readFileSync(path, 'latin1')).toContain('/PrintScaling /None');
    expectUpright(await tagsIn(printed(path)), 42, 1000 * sizeM, 2);
  }
});

withPoppler('the sheets of a large tag join into one of true size', async () => {
  const { path, stderr } = await make('tag.pdf', '--id', '3', '--size-m', '0.256', '--paper', 'a4');
  expect(stderr).toContain('4 sheets of A4');
  const piece = async (sheet) => ({
    input: await printed(path, sheet + 1)
      .extract({ left: 50, top: 137, width: 320, height: 320 })
      .toBuffer(),
    left: 320 * (sheet % 2),
    top: 320 * (sheet >> 1),
  });
  const board = sharp({ create: { width: 640, height: 640, channels: 3, background: 'black' } });
  const joined = await board
    .composite(await Promise.all([0, 1, 2, 3].map(piece)))
    .png()
    .toBuffer();
  expectUpright(await tagsIn(sharp(joined)), 3, 256, 2);
});

withPoppler('the board has all of its tags, where the calibration takes them to be', async () => {
  const view = boardViewOf(
    await tagsIn(printed((await make('board.pdf', '--board', '--paper', 'letter')).path)),
  );
  expect(view).toHaveLength(48);
  const misses = view.map(({ across, down, xPx, yPx }) =>
    Math.hypot(xPx - 215.9 - 12 * across, yPx - 279.4 - 12 * down),
  );
  expect(Math.max(...misses)).toBeLessThan(1.5);
});

test('an SVG and a PNG state their true size', async () => {
  const svg = await make('tag.svg', '--id', '586', '--size-m', '0.1');
  expect(readFileSync(svg.path, 'utf8')).toContain('width="125mm" height="125mm"');
  expectUpright(await tagsIn(sharp(svg.path)), 586, 100, 72 / 25.4);
  const png = readFileSync((await make('tag.PNG', '--size-m', '0.13')).path);
  const pxPerM = png.readUInt32BE(png.indexOf('pHYs') + 4);
  expectUpright(await tagsIn(sharp(png)), 0, 130, pxPerM / 1000);
});

test.each([
  [['tag.pdf', '--id', '587'], /from 0 to 586/],
  [['tag.pdf', '--size-m', '160'], /from 0.005 to 4/],
  [['tag.pdf', '--size-m', '4', '--paper', 'a4'], /limit is 64/],
  [['tag.pdf', '--board', '--id', '1'], /cannot be used with/],
  [['tag.svg', '--paper', 'a4'], /is for a PDF/],
  [['tag.doc'], /\.pdf, \.svg or \.png/],
])('%j is refused, and nothing is written', async (args, reason) => {
  const { path, status, stderr } = await make(...args);
  expect([status, stderr]).toEqual([2, expect.stringMatching(reason)]);
  expect(readdirSync(join(path, '..'))).toEqual([]);
});

test('a file that exists is replaced only with --force', async () => {
  const path = join(scratchDir(), 'mine.svg');
  writeFileSync(path, 'my drawing');
  expect((await inProcess(['marker', '--out', path])).stderr).toContain('--force');
  expect(readFileSync(path, 'utf8')).toBe('my drawing');
  await inProcess(['marker', '--out', path, '--force']);
  expect(readFileSync(path, 'utf8')).toContain('<svg');
});
