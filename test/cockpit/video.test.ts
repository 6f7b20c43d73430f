import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { PageConnections } from '../../src/cockpit/page-connections.js';
import { serveCockpit } from '../../src/cockpit/server.js';
import { encodePreview } from '../../src/cockpit/video/encode.js';
import { DRAWN } from '../../src/cockpit/video/messages.js';
import { MAX_VIDEO_VIEWERS, VideoViewers } from '../../src/cockpit/video/viewers.js';
import { setKeys } from '../../src/config/edit.js';
import { loadRig, parseRig } from '../../src/config/rig.js';
import { readPreviews, writePreview } from '../../src/sidecar/preview-pipe.js';
import { saveColour } from '../../src/sidecar/save-colour.js';
import { VideoFeed } from '../../src/sidecar/video-feed.js';
import { thumbnailOf } from '../../src/vision/index.js';
import { scratchDir } from '../support/cli.js';
import { openPage, soon } from './support.js';

const BALL_RIG = setKeys(loadRig('boat').text, { 'tracker.type': 'camera', 'tracker.marker': 'ball' });

describe("the video's socket", () => {
  async function serveVideo() {
    const watched = [];
    const requests = [];
    const video = new VideoViewers((now) => watched.push(now));
    const pages = new PageConnections({ request: (_id, request) => requests.push(request), viewers() {} });
    const server = await serveCockpit({ host: '127.0.0.1', port: 0, alwaysToken: true }, pages, null, video);
    onTestFinished(() => server.close());
    const host = `127.0.0.1:${server.port}`;
    async function watch({ token = server.token, answers = true, ...options } = {}) {
      const socket = new WebSocket(`ws://${host}/video?token=${token}`, {
        origin: `http://${host}`,
        ...options,
      });
      const viewer = { socket, pictures: [], closed: new Promise((resolve) => socket.on('close', resolve)) };
      socket.on('message', ([picture]) => {
        viewer.pictures.push(picture);
        if (answers) socket.send(DRAWN);
      });
      await once(socket, 'open');
      return viewer;
    }
    return { video, watched, requests, watch, link: `http://${host}/?token=${server.token}` };
  }

  test('has the same guards as the page', async () => {
    const { watch, watched } = await serveVideo();
    for (const wrong of [{ token: '' }, { token: 'old' }, { origin: 'http://example.test' }]) {
      await expect(watch(wrong)).rejects.toThrow('403');
    }
    await expect(watch({ origin: 'http://example.test', headers: { host: 'example.test' } })).rejects.toThrow(
      '403',
    );
    expect(watched).toEqual([]);
  });

  test('asks for pictures only while it has a viewer', async () => {
    const { watch, watched, link } = await serveVideo();
    await openPage(link);
    expect(watched).toEqual([]);
    const viewers = [await watch(), await watch()];
    expect(watched).toEqual([true]);
    for (const { socket } of viewers) socket.close();
    await soon(() => expect(watched).toEqual([true, false]));
  });

  test('skips to the newest picture for a slow viewer, who holds up neither the others nor a stop', async () => {
    const { video, watch, link, requests } = await serveVideo();
    const [quick, slow, page] = [await watch(), await watch({ answers: false }), await openPage(link)];
    for (let picture = 1; picture <= 10; picture++) {
      video.show(Buffer.alloc(10_000, picture));
      await soon(() => expect(quick.pictures).toHaveLength(picture));
    }
    page.send({ kind: 'stop' });
    await soon(() => expect(requests).toEqual([{ kind: 'stop' }]));
    expect(slow.pictures).toEqual([1, 2]);
    slow.socket.send(DRAWN);
    await soon(() => expect(slow.pictures).toEqual([1, 2, 10]));
  });

  test('takes no orders, and no more viewers than its limit', async () => {
    const { watch, requests } = await serveVideo();
    const viewers = await Promise.all(Array.from({ length: MAX_VIDEO_VIEWERS }, () => watch()));
    expect(await (await watch()).closed).toBe(1013);
    viewers[0].socket.send(JSON.stringify({ kind: 'act', action: { kind: 'arm' }, seenMs: 1e9 }));
    expect(await viewers[0].closed).toBe(1008);
    expect(requests).toEqual([]);
  });
});

/** Red on the left and white on the right, in the levels that BT.601 gives for each range. */
function flag(fullRange, widthPx = 640, heightPx = 480) {
  const [red, white] = fullRange
    ? [
        [76, 85, 255],
        [255, 128, 128],
      ]
    : [
        [81, 90, 240],
        [235, 128, 128],
      ];
  const plane = (which, width, height) =>
    new Uint8Array(width * height).map((_, at) => (at % width < width / 2 ? red : white)[which]);
  const [u, v] = [1, 2].map((which) => plane(which, (widthPx + 1) >> 1, (heightPx + 1) >> 1));
  return { widthPx, heightPx, y: plane(0, widthPx, heightPx), u, v, fullRange };
}

test.each([
  [true, 640, 480, 320, 240],
  [false, 1281, 721, 320, 180],
])(
  'a frame of full range %s and %ix%i is sent as a JPEG of %ix%i',
  async (fullRange, widthPx, heightPx, width, height) => {
    const markers = [{ id: 3, rangeM: 2, outline: [{ xPx: widthPx / 4, yPx: heightPx / 2 }] }];
    const sent = await encodePreview({
      widthPx,
      heightPx,
      picture: thumbnailOf(flag(fullRange, widthPx, heightPx)),
      markers,
    });
    const jpegAt = 4 + sent.readUInt32BE();
    expect(JSON.parse(sent.subarray(4, jpegAt))).toEqual({
      markers: [{ id: 3, rangeM: 2, outline: [[0.25, 0.5]] }],
    });
    const { data, info } = await sharp(sent.subarray(jpegAt)).raw().toBuffer({ resolveWithObject: true });
    expect(info).toMatchObject({ width, height });
    const near = (levels) => levels.map((level) => expect.closeTo(level, -1));
    expect([...data.subarray(0, 3)]).toEqual(near([255, 0, 0]));
    expect([...data.subarray(-3)]).toEqual(near([255, 255, 255]));
  },
);

describe('the pipe to the encoder', () => {
  const previews = [2, 8, 4].map((side) => ({ picture: flag(true, side, side), markers: [] }));

  test('gives back whole previews however its bytes are split, and wherever they end', async () => {
    const written = [];
    for (const preview of previews)
      writePreview({ writable: true, writableLength: 0, write: (part) => written.push(part) }, preview);
    const bytes = Buffer.concat(written);
    const endOf = (index) => Buffer.concat(written.slice(0, 2 * index + 2)).length;
    const cuts = fc.array(fc.integer({ min: 1, max: bytes.length }), { maxLength: 6 });
    const property = fc.asyncProperty(cuts, fc.boolean(), async (chosen, whole) => {
      const ends = [0, ...chosen, ...(whole ? [bytes.length] : [])].sort((a, b) => a - b);
      const pipe = new PassThrough();
      const read = [];
      readPreviews(pipe, (preview) => read.push(preview));
      for (let at = 1; at < ends.length; at++) {
        pipe.write(bytes.subarray(ends[at - 1], ends[at]));
        await nextTurn();
      }
      await once(pipe.end(), 'end');
      expect(read).toEqual(previews.filter((_, index) => endOf(index) <= ends.at(-1)));
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test('queues nothing behind a preview that has not been taken', () => {
    const pipe = new PassThrough();
    const preview = { picture: flag(true, 320, 240), markers: [] };
    for (let count = 0; count < 20; count++) writePreview(pipe, preview);
    expect(pipe.writableLength).toBeLessThan(120_000);
  });
});

describe('a tap on the ball', () => {
  function feedOf(path) {
    const seen = { armed: false, lessons: [], actions: [], saves: [], answers: [] };
    const craft = {
      rig: parseRig(BALL_RIG, path),
      cameraView: { teach: (_x, _y, done) => seen.lessons.push(done) },
      telemetry: () => seen,
      addOperator: () => ({ act: (action) => seen.actions.push(action), leave() {} }),
    };
    const feed = new VideoFeed(craft, undefined, {
      save: (request) => seen.saves.push(request),
      taught: (taught) => seen.answers.push(taught),
    });
    return { seen, tap: () => feed.teach(4, { xShare: 0.5, yShare: 0.5 }) };
  }

  test('never reaches the camera of an armed craft', () => {
    const { seen, tap } = feedOf('rig.toml');
    seen.armed = true;
    tap();
    expect(seen).toMatchObject({ lessons: [], saves: [], answers: [{ pageId: 4, colour: null }] });
    expect(seen.answers[0].text).toMatch(/Stop the craft first/);
  });

  test('stops a craft that was armed before the camera answered', () => {
    const { seen, tap } = feedOf('rig.toml');
    tap();
    seen.armed = true;
    seen.lessons[0]({ colour: '#20c040' });
    expect(seen.actions).toMatchObject([{ kind: 'stop' }]);
  });

  test('saves nothing when it is refused, or there is no rig file', () => {
    const { seen, tap } = feedOf(null);
    for (const result of [{ refusal: 'Too close to skin.' }, { colour: '#20c040' }]) {
      tap();
      seen.lessons.at(-1)(result);
    }
    expect(seen).toMatchObject({
      saves: [],
      actions: [],
      answers: [{ colour: null }, { colour: '#20c040' }],
    });
    expect(seen.answers.map(({ text }) => text).join()).toMatch(/skin.*no rig file/);
  });

  test.each([
    ['follows no ball', loadRig('boat').text],
    ['no longer loads', `${BALL_RIG}\nnonsense`],
  ])('leaves a rig file that %s as it was, and says so', (_what, text) => {
    const path = join(scratchDir(), 'rig.toml');
    writeFileSync(path, text);
    expect(saveColour({ pageId: 1, colour: '#20c040', path }).text).toMatch(/for this run.*not saved/);
    expect(readFileSync(path, 'utf8')).toBe(text);
  });
});
