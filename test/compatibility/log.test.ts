// This log is of manual driving, which must replay exactly. Later controllers may steer differently in the
// automatic modes, so test/recording/format-1.mcap, which follows a marker, only has to open.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { CLI, scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { eventually } from '../support/waiting.js';
import { RELEASES } from './releases.js';

describe.each(RELEASES)('a log of $version', (release) => {
  const log = release.path('manual.mcap');

  test('opens whole, replays exactly and exports every column', async () => {
    const { ticks, columns } = release.json('log.json');
    const csv = join(scratchDir(), 'log.csv');
    const { stdout } = await inProcess(['replay', log, '--json', '--csv', csv]);
    expect(JSON.parse(stdout)).toMatchObject({
      recordedBy: release.version,
      complete: true,
      ticks,
      lostTicks: 0,
      uncheckedTicks: 0,
      damagedChunks: 0,
      mismatches: 0,
    });
    const rows = parse(readFileSync(csv), { columns: true });
    expect(rows).toHaveLength(ticks);
    expect(Object.keys(rows[0])).toEqual(expect.arrayContaining(columns));
    expect(rows.some(({ replayedLeft, replayedRight }) => replayedLeft - replayedRight > 0.1)).toBe(true);
  });

  test("shows in the cockpit, at that release's routes", async () => {
    const child = spawn(process.execPath, [
      CLI,
      'replay',
      log,
      '--cockpit',
      '--cockpit-token',
      '--cockpit-port',
      '0',
    ]);
    onTestFinished(() => void child.kill());
    let stderr = '';
    child.stderr.on('data', (text) => (stderr += text));
    await eventually(() => expect(stderr).toMatch(/http:\S+\?token=\S+\n/));
    const { host, search } = new URL(/http:\S+/.exec(stderr)[0]);

    const routes = release.json('routes.json');
    for (const [route, type] of Object.entries(routes.pages)) {
      const response = await fetch(`http://${host}${route}${search}`);
      expect([response.status, response.headers.get('content-type')], route).toEqual([
        200,
        expect.stringContaining(type),
      ]);
      expect(await response.text(), route).not.toBe('');
    }
    // The page and its server ship together, so what they say to each other is free to change.
    const socket = new WebSocket(`ws://${host}${routes.socket}${search}`, { origin: `http://${host}` });
    onTestFinished(() => socket.terminate());
    const messages = [];
    socket.on('message', (message) => messages.push(String(message)));
    await once(socket, 'open');
    await eventually(() => expect(messages.join()).toContain('manual.mcap'));
  });
});
