import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { startSidecar } from '../../src/sidecar/sidecar.js';
import { CraftFeed } from '../../src/sidecar/craft-feed.js';
import { cockpitOptions, logOptions } from '../../src/run/settings.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { replay } from '../recording/support.js';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { childOf, openPage, serve, soon } from '../cockpit/support.js';

/** A craft that a gamepad has set following, with its sidecar. Its time passes only when the test says. */
function start({ log, flags } = {}) {
  const dir = scratchDir();
  const said = [];
  const sidecar = startSidecar({
    cockpit: cockpitOptions({ cockpitPort: 0, ...flags }),
    log: log ?? logOptions({ logDir: dir }),
    say: (text) => said.push(text),
  });
  const sim = launchOnWorkbench({ rig: 'boat', scenario: 'follow', onTick: sidecar.onTick });
  sidecar.attach(sim.craft);
  const close = () => sim.close().then(() => sidecar.close());
  onTestFinished(close);
  sim.advance(4);
  const heard = (pattern) => soon(() => said.map((text) => pattern.exec(text)).find(Boolean)[0]);
  const logs = () => readdirSync(dir).map((name) => replay(join(dir, name)));
  return { sim, sidecar, said, heard, close, logs };
}

test('the control process loads no server, no MCAP and no page', () => {
  const options = { bundle: true, write: false, metafile: true, platform: 'node', format: 'esm' };
  const { inputs } = buildSync({ ...options, entryPoints: ['src/sidecar/sidecar.ts'] }).metafile;
  expect(Object.keys(inputs)).toContain('src/recording/collector.ts');
  expect(Object.keys(inputs).filter((path) => /node_modules|page\/|server/.test(path))).toEqual([]);

  const run = buildSync({ ...options, packages: 'external', entryPoints: ['src/run/run.ts'] }).metafile
    .inputs;
  const loaded = Object.values(run).flatMap(({ imports }) => imports.map(({ path }) => path));
  expect(loaded).toContain('src/sidecar/sidecar.ts');
  expect(loaded.filter((path) => /^(ws|node:http|commander)$|mcap|page\/|server/.test(path))).toEqual([]);
});

test('a killed child is replaced at the same link, the craft goes on, and both logs replay', async () => {
  const { sim, sidecar, heard, close, logs } = start({ flags: { cockpitToken: true } });
  const link = await heard(/http:\S+/);
  await soon(() => expect(logs()[0].toS).toBeGreaterThan(3.9));
  process.kill(sidecar.pid(), 'SIGKILL');
  await heard(/ended: it was killed/);
  sim.advance(1);

  const page = await soon(() => openPage(link));
  sim.advance(1);
  await soon(() => expect(page.frame.telemetry).toMatchObject({ mode: 'follow', operator: 'gamepad' }));
  await close();
  expect(logs()).toMatchObject([
    { firstTick: 0, mismatches: 0, uncheckedTicks: 0, complete: false },
    { firstTick: expect.toSatisfy((tick) => tick > 0), mismatches: 0, uncheckedTicks: 0, complete: true },
  ]);
});

test('a frozen child stops a craft that a page drives, and costs a gap in the log but no memory', async () => {
  const { sim, sidecar, heard, close, logs } = start();
  const page = await openPage(await heard(/http:\S+/));
  await soon(() => expect(page.frame).not.toBeNull());
  page.hold({ thrust: 0.5 });
  await soon(() => expect(sim.craft.telemetry().operator).toBe('browser 1'));

  process.kill(sidecar.pid(), 'SIGSTOP');
  await soon(() => expect(sim.craft.telemetry().reason).toContain('silent'));
  for (let burst = 0; burst < 6; burst++) {
    sim.advance(8);
    await sleep(60);
  }
  process.kill(sidecar.pid(), 'SIGCONT');
  await soon(() => expect(page.frame.telemetry.timeS).toBeGreaterThan(51));
  sim.advance(1);
  await close();
  const [log] = logs();
  expect(log).toMatchObject({ mismatches: 0, uncheckedTicks: 0, complete: true });
  expect(log.lostTicks).toBeGreaterThan(1000);
});

testNeeding('mkfifo')('a stalled disk holds up neither the stop button nor the exit', async () => {
  const file = join(scratchDir(), 'pipe');
  execFileSync('mkfifo', [file]);
  const { sim, sidecar, said, heard, close } = start({ log: { file } });
  const page = await openPage(await heard(/http:\S+/));
  await heard(/stalled/);
  expect(sim.craft.telemetry().armed).toBe(true);
  await soon(() => expect(page.events.at(-1).text).toContain('stalled'));
  page.send({ kind: 'stop' });
  await soon(() => expect(sim.craft.telemetry().armed).toBe(false));

  const pid = sidecar.pid();
  await close();
  await soon(() => expect(() => process.kill(pid, 0)).toThrow());
  expect(said.filter((text) => text.includes('stalled'))).toHaveLength(1);
});

test('with its port in use the craft still runs, and is still recorded', async () => {
  const squatter = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => squatter.close());
  await once(squatter, 'listening');
  const { sim, heard, close, logs } = start({ flags: { cockpitPort: squatter.address().port } });
  await heard(/port \d+ is in use.*--cockpit-port.*The craft runs without it/);
  sim.advance(1);
  expect(sim.truth().escsNeutral).toBe(false);
  await close();
  expect(logs()).toMatchObject([{ mismatches: 0, complete: true }]);
});

test('a page can choose only from the menu, never a file', async () => {
  const sim = launchOnWorkbench({ rig: 'boat' });
  onTestFinished(() => sim.close());
  const calls = [];
  const note = (...call) => void calls.push(call);
  const menu = {
    rigs: ['boat'],
    weathers: ['calm'],
    scenarios: [{ name: 'follow' }],
    faults: [{ name: 'snag' }],
  };
  const simulator = {
    menu,
    truth: () => ({ markers: [{}] }),
    choose: note,
    setFault: note,
    moveMarker: note,
  };
  const feed = new CraftFeed(sim.craft, simulator, false);
  for (const request of [
    { kind: 'choose', rig: 'rigs/boat.toml', scenario: 'follow', weather: 'calm' },
    { kind: 'choose', rig: 'boat', scenario: 'scenarios/follow.toml', weather: 'calm' },
    { kind: 'choose', rig: 'boat', scenario: 'follow', weather: 'gale' },
    { kind: 'fault', name: 'constructor', on: true },
    { kind: 'marker', index: 1, positionM: { x: 0, y: 0 } },
    { kind: 'choose', rig: 'boat', scenario: 'follow', weather: 'calm' },
  ]) {
    await feed.handle(1, request);
  }
  expect(calls).toEqual([['boat', 'follow', 'calm']]);
});

/** A process that has ended but that nobody has collected yet counts as gone. */
function isRunning(pid) {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}

for (const [what, end] of [
  ['a signal to both processes', (pids) => pids.forEach((pid) => process.kill(pid, 'SIGINT'))],
  ['the killing of the control process', ([parent]) => process.kill(parent, 'SIGKILL')],
]) {
  testNeeding('/proc/thread-self/children')(
    `after ${what} the log is finished and the child is gone`,
    async () => {
      const file = join(scratchDir(), 'run.mcap');
      const { child, exited, said } = await serve(['sim', '--record', file]);
      await soon(() => expect(said()).toContain('Log: '));
      const sidecar = childOf(child.pid);
      end([child.pid, sidecar]);
      await exited;
      await soon(() => expect(isRunning(sidecar)).toBe(false));
      expect(replay(file)).toMatchObject({ mismatches: 0, complete: true, firstTick: 0 });
    },
  );
}
