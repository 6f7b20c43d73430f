// What the user has drawn is never lost, and nothing else is ever started in its place.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { setKeys } from '../../src/config/edit.js';
import { loadRig } from '../../src/config/rig.js';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { browse, look } from './browser.js';
import { watchLabels } from './labels.js';
import { openPage, serve, soon } from './support.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 180_000 };

// A page that a busy machine has starved leaves the craft armed.
const RIG = setKeys(loadRig('boat').text, {
  'safety.operator_lost': 'continue',
  'home.type': 'arming-position',
  position: { type: 'json-lines', port: '/dev/ttyAMA1' },
});
const IDLE = `format = 1
duration_s = 3600
[rig]
position = { type = "json-lines", port = "/dev/ttyAMA1" }
path.waypoints_m = [[0, 0], [6, -1], [8, 3], [3, 5], [-1, 3]]
[[step]]
mode = "manual"
`;

async function openMap(scenario, screen = 'desktop') {
  const cwd = scratchDir();
  writeFileSync(join(cwd, 'rig.toml'), RIG);
  writeFileSync(join(cwd, 'idle.toml'), IDLE);
  const { link } = await serve(['sim', scenario, '--rig', 'rig.toml'], { cwd });
  const watcher = await openPage(link);
  const { page, pointer, shows } = await browse(link, screen);
  const labels = await watchLabels(page);
  async function draw(...offsetsPx) {
    await labels();
    const { x, y, width, height } = await page.locator('#map').boundingBox();
    for (const [across, down] of offsetsPx)
      await pointer.tapAt({ x: x + width / 2 + across, y: y + height / 2 + down });
  }
  const numbers = async () => Object.keys(await labels()).filter((text) => /^\d$/.test(text));
  /** Does something that starts a new craft, and waits until that is armed. */
  async function afresh(change) {
    const { scene } = watcher;
    await change();
    await soon(() => expect(watcher.scene).not.toBe(scene));
    watcher.frame = null;
    await soon(() => expect(watcher.frame.telemetry.armed).toBe(true));
  }
  await shows('#arm-text', 'Armed');
  return { cwd, page, pointer, watcher, shows, draw, numbers, afresh };
}

const starts = (watcher, mode) => watcher.events.filter((event) => event.mode === mode);

test.each(['desktop', 'phone'])(
  'on a %s, a refused path is kept, and the old one is not started',
  SLOW,
  async (screen) => {
    const { page, pointer, watcher, shows, draw, numbers } = await openMap('idle.toml', screen);
    await page.click('#path-open');
    await draw([-70, 10], [-30, 10], [10, 10]);
    await page.click('#path-go');
    await shows('#path-hint', 'one line');
    expect(await numbers()).toEqual(['1', '2', '3']);
    await look(page, `${screen}-path-refused`);
    expect(starts(watcher, 'path')).toEqual([]);
    expect(watcher.path.waypoints).toHaveLength(5);

    // This time it is the craft that refuses.
    await draw([0, 60]);
    await pointer.tap('#stop');
    await shows('#mode', 'disarmed');
    await page.click('#path-go');
    await shows('#path-hint', /^Cannot start path.*\barm\b/i);
    expect(await numbers()).toEqual(['1', '2', '3', '4']);
    expect(starts(watcher, 'path')).toEqual([]);
  },
);

test(
  'a path outlasts Restart and a change of craft or scenario, even once it has been driven',
  SLOW,
  async () => {
    const { page, watcher, shows, draw, numbers, afresh } = await openMap('idle.toml');
    await page.click('#path-open');
    await draw([-60, 40], [60, 40], [0, -30]);
    for (const change of [
      () => page.selectOption('#rig', 'hovercraft'),
      () => page.selectOption('#scenario', 'crash'),
      () => page.selectOption('#scenario', 'idle'),
      () => page.selectOption('#rig', 'rig.toml'),
    ]) {
      await afresh(change);
      expect(await numbers()).toEqual(['1', '2', '3']);
    }
    await page.click('#path-go');
    await shows('#mode', 'path');
    await page.waitForSelector('#path-tools', { state: 'hidden' });
    const driven = watcher.path;
    expect(driven.waypoints).toHaveLength(3);

    await afresh(() => page.click('#restart'));
    expect(watcher.path.waypoints).toHaveLength(5);
    await page.click('#path-open.unsent');
    await page.click('#path-go');
    await shows('#mode', 'path');
    expect(watcher.path).toEqual(driven);
  },
);

test(
  'a route that was sent outlasts Restart, and a change from a GPS to an overhead tracker',
  SLOW,
  async () => {
    const { page, watcher, shows, draw, afresh } = await openMap('mission');
    await page.click('#route-open');
    await page.click('#route-clear');
    await draw([-60, 40], [60, 40]);
    await shows('#route-hint', /^2 waypoints/);
    const drawn = await page.textContent('#route-hint');
    await page.click('#route-send');
    await shows('#route-hint', 'The craft has the route');

    await afresh(() => page.click('#restart'));
    await shows('#route-hint', drawn);
    await afresh(() => page.selectOption('#scenario', 'path'));
    await shows('#route-hint', drawn);
    // A change of mode while the route is on its way would cancel the start.
    await shows('#mode', 'path');
    await page.click('#route-start');
    await shows('#mode', 'mission');
    expect(watcher.routes.at(-1).rows).toHaveLength(2);
  },
);

test('a change that fails is told in the page, and the lists go back to what is running', SLOW, async () => {
  const { cwd, page, shows } = await openMap('idle.toml');
  writeFileSync(join(cwd, 'idle.toml'), 'format = <b>');
  await page.selectOption('#weather', 'rough');
  await shows('#warnings', /Cannot start the scenario idle.*idle\.toml/s);
  await soon(async () => expect(await page.inputValue('#weather')).toBe('still'));

  rmSync(join(cwd, 'rig.toml'));
  await page.selectOption('#scenario', 'follow');
  await shows('#warnings', /Cannot start the scenario follow.*rig\.toml/s);
  await soon(async () => expect(await page.inputValue('#scenario')).toBe('idle'));
  await look(page, 'desktop-failed-change');
});
