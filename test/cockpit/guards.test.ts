import { once } from 'node:events';
import { get } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PageConnections } from '../../src/cockpit/page-connections.js';
import { cockpitOptions } from '../../src/run/settings.js';
import { isLoopback, rateLimit, refusal } from '../../src/cockpit/guards.js';
import { cockpitLink } from '../../src/cockpit/link.js';
import { serveCockpit } from '../../src/cockpit/server.js';
import { AT_REST, openPage, soon } from './support.js';

async function startServer(flags = {}) {
  const requests = [];
  const counts = [];
  const pages = new PageConnections({
    request: (_pageId, request) => requests.push(request),
    viewers: (count) => counts.push(count),
  });
  const options = cockpitOptions({ cockpitPort: 0, ...flags });
  const server = await serveCockpit(options, pages);
  onTestFinished(() => server.close());
  const text = cockpitLink(server, options);
  return { server, pages, requests, counts, text, link: /http:\S+/.exec(text)[0] };
}

async function statusOf(link, headers = {}) {
  const [response] = await once(get(link, { headers, agent: false }), 'response');
  response.resume();
  return response.statusCode;
}

describe('the door', () => {
  test('is on loopback unless told otherwise, and there needs no token', async () => {
    const { server, link } = await startServer({ cockpitHost: '' });
    expect(server).toMatchObject({ address: '127.0.0.1', token: null });
    expect(await statusOf(link)).toBe(200);
    expect(await statusOf(`${link}package.json`)).toBe(404);
  });

  test('takes no other address for loopback', () => {
    for (const address of ['127.0.0.1', '127.8.9.1', '::1', '::ffff:127.0.0.1'])
      expect(isLoopback(address)).toBe(true);
    for (const address of ['0.0.0.0', '::', '192.0.2.7', '::ffff:192.0.2.7', '127.example.test', '']) {
      expect(isLoopback(address)).toBe(false);
    }
  });

  test('has a new token each time, printed as a link and a QR code', async () => {
    const [first, second] = [
      await startServer({ cockpitToken: true }),
      await startServer({ cockpitToken: true }),
    ];
    expect(first.link).toMatch(/\?token=[\w-]{22}$/);
    expect(first.server.token).not.toBe(second.server.token);
    expect(first.text).toMatch(/([█▀▄ ]{25,}\n){12}/);
    expect(await statusOf(first.link)).toBe(200);
    await openPage(first.link);
    expect(first.counts).toEqual([1]);
  });

  test('lets a missing or wrong token neither drive nor watch', async () => {
    const { link, counts } = await startServer({ cockpitToken: true });
    const bare = link.split('?')[0];
    for (const wrong of [
      bare,
      `${bare}?token=`,
      `${bare}?token=${'A'.repeat(22)}`,
      link.slice(0, -1),
      `${link}A`,
    ]) {
      expect(await statusOf(wrong)).toBe(403);
      await expect(openPage(wrong)).rejects.toThrow('403');
    }
    expect(counts).toEqual([]);
  });

  test.each([false, true])(
    'lets a foreign Origin or Host neither drive nor watch (token: %s)',
    async (cockpitToken) => {
      const { link, server, counts } = await startServer({ cockpitToken });
      for (const origin of ['http://example.test', 'null', `http://127.0.0.1:${server.port + 1}`, '']) {
        expect(await statusOf(link, { origin })).toBe(403);
        await expect(openPage(link, { origin: undefined, headers: { origin } })).rejects.toThrow('403');
      }
      for (const name of ['example.test', '127.0.0.1.example.test', 'example.test@localhost']) {
        const host = `${name}:${server.port}`;
        expect(await statusOf(link, { host })).toBe(403);
        await expect(openPage(link, { origin: `http://${host}`, headers: { host } })).rejects.toThrow('403');
      }
      expect(counts).toEqual([]);
    },
  );

  test('with a token answers to the address that a phone uses', () => {
    const headers = { host: '192.0.2.7:8246', origin: 'http://192.0.2.7:8246' };
    expect(refusal(headers, 'right', { host: '0.0.0.0', token: 'right' })).toBeNull();
    expect(refusal(headers, null, { host: '127.0.0.1', token: null })).toMatch(/this name/);
  });

  test('names a port that is in use, and the fix', async () => {
    const { server } = await startServer();
    await expect(startServer({ cockpitPort: server.port })).rejects.toThrow(
      new RegExp(`port ${server.port} is in use.*--cockpit-port`),
    );
  });
});

describe('a page is sent away, and counts as gone, for', () => {
  const move = (controls) =>
    JSON.stringify({ kind: 'move', seenMs: 1e12, controls: { ...AT_REST, ...controls } });
  const act = (action) => JSON.stringify({ kind: 'act', seenMs: 1e12, action });
  const part = (changes) =>
    JSON.stringify({
      kind: 'route-part',
      seenMs: 1e12,
      from: 0,
      count: 99,
      rows: [[0, 1, 2, 0, 0]],
      end: 'hold',
      ...changes,
    });

  test.each([
    ['text that is not JSON', '{'],
    ['an unknown kind', '{"kind":"fire"}'],
    ['a stick beyond its end', move({ thrust: 1.01 })],
    ['a stick that is not a number', move({ turn: null })],
    ['a number that is not finite', move({ turn: 7 }).replace('7', '1e999')],
    ['an unknown mode', act({ kind: 'mode', mode: 'ram' })],
    ['an action that the page does not have', act({ kind: 'gains', gains: {} })],
    [
      "the rig's own fence action",
      act({ kind: 'fence', corners: [0, 1, 4].map((xM) => ({ xM, yM: xM ** 2 })) }),
    ],
    ['a goto with no place', act({ kind: 'goto', xM: 1 })],
    ['a route of too many waypoints', part({ count: 10_001 })],
    ['too much of a route at once', part({ rows: Array(65).fill([0, 1, 2, 0, 0]) })],
    ['a waypoint that is not on Earth', part({ rows: [[1, 91, 0, 0, 0]] })],
    ['a speed that is not offered', '{"kind":"speed","speed":1000}'],
    ['a message that is too long', JSON.stringify({ kind: 'stop', padding: 'x'.repeat(5000) })],
  ])('%s', async (_, text) => {
    const { link, requests } = await startServer();
    const page = await openPage(link);
    page.socket.send(text);
    page.socket.send(move({ thrust: 1 }));
    await page.closed;
    await soon(() => expect(requests).toEqual([{ kind: 'leave', why: 'closed' }]));
  });

  test('a flood', async () => {
    const { link, requests } = await startServer();
    const page = await openPage(link);
    for (let count = 0; count < 5000; count++) page.socket.send(move({}));
    await page.closed;
    expect(requests.length).toBeLessThan(1000);
    expect(requests.at(-1)).toEqual({ kind: 'leave', why: 'closed' });
  });

  test('never reading, while the others miss nothing', async () => {
    const { link, pages, counts } = await startServer();
    const [deaf, good] = [await openPage(link), await openPage(link)];
    deaf.socket.pause();
    let sent = 0;
    // The system's own buffers take some megabytes first.
    while (counts.at(-1) === 2 && sent < 1000) {
      pages.broadcast({ kind: 'events', events: [{ text: 'x'.repeat(100_000) }] });
      sent++;
      await once(good.socket, 'message');
    }
    expect(counts.at(-1)).toBe(1);
    expect(good.events).toHaveLength(sent);
  });
});

test('the rate limit lets a steady sender go on for ever', () => {
  let nowMs = 0;
  const within = rateLimit(80, 160, () => nowMs);
  const send = (count, everyMs) => Array.from({ length: count }, () => ((nowMs += everyMs), within()));
  expect(send(10_000, 13)).not.toContain(false);
  expect(send(400, 5)).toContain(false);
});

test('a request that was held up on the way is dropped, but a stop never is', async () => {
  const { link, requests } = await startServer();
  const page = await openPage(link);
  const seenMs = performance.now() - 1500;
  page.send({ kind: 'act', action: { kind: 'arm' }, seenMs });
  page.send({ kind: 'move', controls: { ...AT_REST, thrust: 1 }, seenMs });
  page.send({ kind: 'stop', seenMs });
  await soon(() => expect(requests).toEqual([{ kind: 'stop' }]));
});

test.each([
  ['closed', ({ socket }) => socket.close()],
  ['reset', ({ socket }) => socket.terminate()],
  ['shutdown', (_, server) => server.close()],
])('a connection that ends is reported as what it was: %s', async (why, end) => {
  const { link, requests, server } = await startServer();
  end(await openPage(link), server);
  await soon(() => expect(requests).toEqual([{ kind: 'leave', why }]));
});
