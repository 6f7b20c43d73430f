import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { openLog } from '../../src/recording/reader.js';
import { replay, ticksOf } from '../recording/support.js';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { browse, look } from './browser.js';
import { play } from './play.js';
import { openPage, serve, soon } from './support.js';

const test = testNeeding('chromium');

const COLOURS = { ghost: 0xffffb8c9, desired: 0xff5ff2c6, steering: 0xffc87aff };

/** Which of the laws' colours are on the map. */
const drawn = (page) =>
  page.evaluate((colours) => {
    const canvas = document.querySelector('#map');
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const pixels = new Uint32Array(data.buffer);
    return Object.keys(colours).filter((name) => pixels.includes(colours[name]));
  }, COLOURS);

const actionsIn = (path) =>
  [...openLog(path).chunks()]
    .flatMap(({ entries }) => ticksOf(entries))
    .flatMap(({ inputs }) => inputs.actions);

describe.each(['desktop', 'phone'])('on a %s', (screen) => {
  test('a class watches the laws, and moves their sliders', { timeout: 180_000 }, async () => {
    const { page, pointer, watcher, shows } = await play(screen, ['follow']);
    const parameters = (wanted) => soon(() => expect(watcher.frame.homing.parameters).toMatchObject(wanted));
    await pointer.tap('#law-card summary');
    await shows('#sliders', '0.9 m/s');
    await soon(async () => {
      const [map, sliders] = await Promise.all(
        ['#map', '#sliders'].map((id) => page.locator(id).boundingBox()),
      );
      expect(map.y).toBeGreaterThanOrEqual(0);
      expect(sliders.y + sliders.height).toBeLessThan(page.viewportSize().height - 80);
    });
    expect(await page.isVisible('#rotate_speed_dps')).toBe(false);

    // The middle of a slider is a tenth of the boat's 3.2 m/s².
    await pointer.tap('#steer_force_mps2');
    await parameters({ law: 'steering', speedMps: null, steerForceMps2: 0.32 });
    await shows('#law-lines', 'steer_force_mps2 = 0.32');
    const scene = watcher.scene;
    await pointer.tap('#restart');
    await soon(() => expect(watcher.scene).not.toBe(scene));
    await soon(() => expect(watcher.frame.telemetry.mode).toBe('disarmed'));
    await parameters({ steerForceMps2: 0.32 });

    await soon(async () => expect(await drawn(page)).toEqual(['ghost', 'desired', 'steering']));
    await page.waitForTimeout(1500);
    await pointer.tap('#pause');
    await shows('#pause', 'Play');
    expect(await page.innerText('#law-legend')).toMatch(/Plain law\s+Desired\s+Velocity\s+Steering/);
    await look(page, `${screen}-laws`);

    // What is chosen during a pause stays on the page, and takes effect afterwards.
    await page.selectOption('#law', 'turn-rate');
    await pointer.tap('#speed_mps');
    await page.waitForTimeout(1000);
    await shows('#law-lines', 'law = "turn-rate"\nspeed_mps = 0.285');
    expect(await page.isVisible('#rotate_speed_dps')).toBe(true);
    await pointer.tap('#pause');
    await parameters({ law: 'turn-rate', speedMps: 0.285 });
    expect(watcher.frame.telemetry).toMatchObject({ mode: 'follow', operator: 'gamepad' });

    await pointer.tap('#laws-reset');
    await parameters({ law: 'steering', speedMps: null, steerForceMps2: null });
    await pointer.tap('#laws-drawn');
    await soon(async () => expect(await drawn(page)).toEqual([]));
    expect(await page.isVisible('#law-legend')).toBe(false);
  });
});

const SLOW = { law: 'steering', speedMps: 0.2, steerForceMps2: null, rotateSpeedRadps: null };

test('a slider slows the simulated craft, and the log replays exactly, with the ghost', async () => {
  const log = join(scratchDir(), 'sliders.mcap');
  const { link, child, exited } = await serve(['sim', 'arrive', '--record', log]);
  const watcher = await openPage(link);
  const speedMps = () => Math.hypot(...Object.values(watcher.frame.telemetry.estimate.velocityMps));
  await soon(() => expect(speedMps()).toBeGreaterThan(0.5));
  watcher.send({ kind: 'homing', parameters: SLOW });
  await soon(() => expect(speedMps()).toBeLessThan(0.25));
  expect(watcher.frame.telemetry.marker.rangeM).toBeGreaterThan(2.5);
  const { timeS } = watcher.frame.telemetry;
  child.kill('SIGTERM');
  await exited;
  expect(actionsIn(log)).toContainEqual({ kind: 'homing', parameters: SLOW });
  expect(replay(log)).toMatchObject({ mismatches: 0, uncheckedTicks: 0, complete: true });

  const player = await serve(['replay', log, '--cockpit']);
  const { page } = await browse(player.link, 'sideways');
  (await openPage(player.link)).send({ kind: 'seek', timeS });
  await soon(async () => expect(await drawn(page)).toEqual(expect.arrayContaining(['ghost', 'desired'])));
  expect(await page.isVisible('#law-card')).toBe(false);
  await look(page, 'sideways-laws');
});

test("a real craft's cockpit has no sliders, and takes none", async () => {
  const [log, board, pad] = ['real.mcap', 'board', 'pad'].map((name) => join(scratchDir(), name));
  const args = ['run', '--rig', 'boat', '--port', board, '--joystick', pad, '--record', log];
  const { link, child, exited } = await serve(args);
  const { page } = await browse(link, 'desktop');
  await soon(async () => expect(await page.textContent('#mode')).toBe('disarmed'));
  expect(await page.isVisible('#law-card')).toBe(false);

  const watcher = await openPage(link);
  watcher.send({ kind: 'homing', parameters: SLOW });
  watcher.send({ kind: 'stop' });
  await soon(() => expect(actionsIn(log).map(({ kind }) => kind)).toContain('stop'));
  watcher.act({ kind: 'homing', parameters: SLOW });
  await watcher.closed;
  child.kill('SIGTERM');
  await exited;
  expect(actionsIn(log).map(({ kind }) => kind)).not.toContain('homing');
});
