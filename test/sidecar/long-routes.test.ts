import { closeSync, openSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { MCAP_MAGIC } from '@mcap/core';
import { expect, onTestFinished, test } from 'vitest';
import { Player } from '../../src/cockpit/player.js';
import { CheckpointPacker, unpackCheckpoint } from '../../src/recording/checkpoint-lists.js';
import { readChunks } from '../../src/recording/chunks.js';
import { loggedRig } from '../../src/recording/logged-rig.js';
import { openLog } from '../../src/recording/reader.js';
import { cockpitOptions, logOptions } from '../../src/run/settings.js';
import { ListStore, Outbox } from '../../src/sidecar/batch-lists.js';
import { startSidecar } from '../../src/sidecar/sidecar.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { openPage, soon } from '../cockpit/support.js';
import { fly, replay, writeLog } from '../recording/support.js';
import { scratchDir } from '../support/cli.js';

const zigzag = (count) => Array.from({ length: count }, (_, at) => ({ xM: at * 3, yM: at % 2 }));
const checkpointOf = (waypoints) => ({ topic: '/checkpoint', state: { route: { waypoints } } });
const batchOf = (...entries) => ({ kind: 'batch', updates: [], entries });
/** A checkpoint's state is a string, so its quotes are escaped. */
function timesInLog(path, xM) {
  const fd = openSync(path, 'r');
  const text = [...readChunks(fd, MCAP_MAGIC.length)].map(({ records }) => records).join('');
  closeSync(fd);
  return text.replaceAll('\\"', '"').split(`{"xM":${xM},`).length - 1;
}

test('a long route is in the log twice and reaches a page once', async () => {
  const dir = scratchDir();
  const said = [];
  const sidecar = startSidecar({
    cockpit: cockpitOptions({ cockpitPort: 0 }),
    log: logOptions({ logDir: dir }),
    say: (text) => said.push(text),
  });
  const actions = [{ kind: 'mission', waypoints: zigzag(10_000), end: 'hold' }];
  const sim = launchOnWorkbench({ rig: 'boat', scenario: 'mission', actions, onTick: sidecar.onTick });
  sidecar.attach(sim.craft);
  const close = () => sim.close().then(() => sidecar.close());
  onTestFinished(close);
  sim.advance(12);
  const page = await openPage(await soon(() => /http:\S+/.exec(said.join('\n'))[0]));
  await soon(() => expect(page.routes.at(-1)?.rows).toHaveLength(10_000));
  sim.advance(9);
  await soon(() => expect(page.frame.telemetry.timeS).toBeGreaterThan(20.5));
  expect(page.routes.filter((route) => route?.rows.length === 10_000)).toHaveLength(1);
  expect(sim.truth().escsNeutral).toBe(false);
  await close();

  // Once as the action, and once in the first of its two checkpoints.
  const path = join(dir, readdirSync(dir)[0]);
  expect(timesInLog(path, 29997)).toBe(2);
  expect(replay(path)).toMatchObject({ mismatches: 0, uncheckedTicks: 0, complete: true });
});

test('a replay that resumes at a later checkpoint still has the route, and so has the cockpit', async () => {
  const waypoints = zigzag(1000);
  const flight = await fly({ scenario: 'mission', actions: [{ kind: 'mission', waypoints }], durationS: 43 });
  // With the action lost, the route can come only from the first checkpoint.
  const last = flight.entries.findLastIndex(({ topic }) => topic === '/checkpoint');
  const entries = flight.entries.filter(({ topic }, at) => at >= last || topic === '/checkpoint');
  expect(entries.findLast(({ status }) => status).status.reason).toBe('Driving the route.');
  const path = writeLog({ ...flight, entries }, 2);
  expect(timesInLog(path, 2997)).toBe(1);
  expect(replay(path)).toMatchObject({ fromS: expect.closeTo(40, 0), mismatches: 0, uncheckedTicks: 0 });

  const player = new Player(openLog(path), loggedRig(flight.header));
  onTestFinished(() => player.close());
  player.handle({ kind: 'seek', timeS: 42 });
  expect(player.advance(0)).toContainEqual({ kind: 'route', route: { waypoints, end: 'hold' } });
  expect(player.advance(0).map(({ kind }) => kind)).toEqual(['frame']);
});

test('a checkpoint whose list is lost is not used, until the list is written again', () => {
  const packer = new CheckpointPacker();
  const { state } = checkpointOf(zigzag(1000));
  const [first, second, later] = [0, 1e6, 6e6].map((atBytes) => packer.pack(state, atBytes));
  expect(unpackCheckpoint(second, unpackCheckpoint(first, new Map()).lists).state).toEqual(state);
  expect(unpackCheckpoint(second, new Map()).state).toBeNull();
  expect(unpackCheckpoint(later, new Map()).state).toEqual(state);
});

function connect() {
  const store = new ListStore();
  const link = { sent: [], received: [] };
  link.outbox = new Outbox((message) => {
    const copy = structuredClone(message);
    link.sent.push(copy);
    if (copy.kind === 'slice') store.add(copy);
    else link.received.push(...store.unpack(copy).entries);
  });
  return link;
}

test('a list crosses to the child once, a slice in each turn, and nothing overtakes it', async () => {
  const { outbox, sent, received } = connect();
  const entries = [checkpointOf(zigzag(1000)), { topic: '/status' }];
  for (const entry of [...entries, entries[0]]) outbox.send(batchOf(entry));
  await nextTurn();
  expect(sent).toHaveLength(1);
  while (outbox.backlog > 0) await nextTurn();
  expect(received).toEqual([...entries, entries[0]]);
  expect(sent.flatMap(({ items = [] }) => items)).toHaveLength(1000);
});

test('a list that both ends have forgotten is sent again', () => {
  const { outbox, received } = connect();
  const entries = Array.from({ length: 20 }, (_, at) => checkpointOf(zigzag(100 + at)));
  outbox.send(batchOf(...entries));
  for (const entry of entries) outbox.send(batchOf(entry));
  outbox.drain();
  expect(received).toEqual([...entries, ...entries]);
});
