import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { distance } from '../../src/control/math/vector.js';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { look } from './browser.js';
import { watchLabels } from './labels.js';
import { play } from './play.js';
import { soon } from './support.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 240_000 };

/** Straight ahead over the finish line, and on into a wall. */
const sprint = (multiplier) => `format = 1
ends_after = "flight"
[rig]
fuel.capacity_s = 200
health.multiplier = ${multiplier}
[craft]
differs_by = 0
left_to_right = 0
[[wall]]
through = [[5, -6], [5, 6]]
[[step]]
fly_through = [[3, 0]]
`;

async function driveAhead(screen, scenarioText) {
  const file = join(scratchDir(), 'sprint.toml');
  writeFileSync(file, scenarioText);
  const game = await play(screen, [file]);
  const { page, pointer, watcher, shows, setUp, world, armIfDisarmed } = game;
  const labels = await watchLabels(page);
  await shows('#race-text', /^Drive to the finish/);
  await setUp(async () => {
    await page.keyboard.up('ArrowUp');
    await armIfDisarmed(() => pointer.press('#arm'), pointer.release);
    await page.keyboard.down('ArrowUp');
    await world(() => expect(watcher.frame.telemetry.health).toBeLessThan(100));
  });
  return { ...game, labels };
}

test(
  'the course waits for the user between its start and finish, and demonstrates only when asked',
  SLOW,
  async () => {
    const { page, watcher, shows } = await play('desktop', ['course']);
    const labels = await watchLabels(page);
    watcher.send({ kind: 'speed', speed: 8 });
    await soon(() => expect(watcher.frame.telemetry.timeS).toBeGreaterThan(20));
    expect(Math.max(...watcher.trail.map((placeM) => distance(placeM, { x: 0, y: 0 })))).toBeLessThan(0.01);
    expect(watcher.frame.telemetry).toMatchObject({ armed: true, fuel: 100 });
    expect(await page.textContent('#driver')).not.toMatch('Demo');
    const { start, finish } = await labels();
    expect([finish.x > start.x, finish.y < start.y]).toEqual([true, true]);
    await look(page, 'desktop-course');

    await page.click('#race-demo');
    await expect.poll(() => watcher.frame.pace.race.result, { timeout: 180_000 }).not.toBeNull();
    await shows('#race-text', /^The demonstration finished in \d+\.\d s/);
    expect(watcher.frame.truth.positionM.y).toBeGreaterThan(watcher.scene.scenery.course.finish.fromM.y);
  },
);

test('the finish gives the result, and a crash gives its damage', SLOW, async () => {
  const { page, watcher, shows, labels } = await driveAhead('desktop', sprint(25));
  // The figure on the map lasts only a few seconds.
  watcher.send({ kind: 'pause', paused: true });
  await shows(
    '#race-text',
    /^You finished in \d+\.\d s, with no collisions, and 9\d% fuel and 100% health left/,
  );
  await shows('#pause', 'Play');
  await soon(async () => {
    const lost = 100 - Math.ceil(watcher.frame.telemetry.health);
    const costs = [...(await page.textContent('#events')).matchAll(/cost (\d+) health/g)];
    expect(lost).toBeGreaterThan(5);
    expect(costs.reduce((sum, [, cost]) => sum + Number(cost), 0)).toBe(lost);
    expect(await labels()).toHaveProperty([`−${lost} health`]);
  });
  await look(page, 'desktop-finish');
});

test('a wrecked craft and a capsized one are drawn and named as such', SLOW, async () => {
  const { page, watcher, labels } = await driveAhead('phone', sprint(5000));
  const named = (name) => soon(async () => expect(await labels()).toHaveProperty(name));
  /** How much of the map has the colour of a hull's underside. */
  const keelPixels = () =>
    page.evaluate(() => {
      const map = document.querySelector('#map');
      const { data } = map.getContext('2d').getImageData(0, 0, map.width, map.height);
      return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xff3f60d9).length;
    });
  await named('Wrecked');
  expect(await page.getAttribute('#map', 'aria-label')).toMatch('wrecked');
  expect(await keelPixels()).toBe(0);
  await look(page, 'phone-wrecked');

  // With no IMU the controller cannot know, and the simulated world is drawn all the same.
  watcher.send({ kind: 'fault', name: 'imu-absent', on: true });
  watcher.send({ kind: 'fault', name: 'capsize', on: true });
  await named('Capsized');
  expect(await page.getAttribute('#map', 'aria-label')).toMatch('capsized');
  expect(await keelPixels()).toBeGreaterThan(50);
  await look(page, 'phone-capsized');

  watcher.send({ kind: 'fault', name: 'capsize', on: false });
  await named('Wrecked');
});
