import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { testNeeding } from '../support/programs.js';
import { browse, look } from './browser.js';
import { play } from './play.js';
import { serve, soon } from './support.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 180_000 };

const textsOf = (page, selector) => page.locator(selector).allTextContents();

test('a fault is told once while it lasts, and in the past tense afterwards', SLOW, async () => {
  const { page, watcher, shows } = await play('desktop');
  await page.click('#fault-card summary');
  for (const [fault, chip, words, lost] of [
    ['camera-absent', 'Camera', /Pixy2 does not answer/, /lost the camera/],
    ['imu-absent', 'IMU', /MPU-6050 does not answer/, /lost the IMU/],
    ['i2c-stuck', 'IMU', /I2C bus is stuck/, /lost the IMU/],
  ]) {
    const chipId = `#${chip.toLowerCase()}`;
    await shows('#mode', 'follow');
    await page.click(`[data-fault="${fault}"]`);
    await shows('#mode', 'manual');
    await shows('#reason', words);
    await shows(chipId, `${chip} fault`);
    expect((await textsOf(page, '#warnings li')).filter((text) => words.test(text))).toEqual([]);
    expect((await textsOf(page, '#events li')).filter((text) => words.test(text))).toHaveLength(1);

    await page.click(`[data-fault="${fault}"]`);
    await shows(chipId, new RegExp(`^${chip}$`));
    await shows('#reason', /^Driving by hand\. Hold W, A, S, D/);
    await shows('#earlier', lost);
    await soon(async () => expect(await textsOf(page, '#warnings li')).toEqual([]));
    await look(page, 'desktop-fault-over');

    const { scene } = watcher;
    await page.click('#restart');
    await soon(() => expect(watcher.scene).not.toBe(scene));
  }
});

test('a frozen computer is shown as frozen', SLOW, async () => {
  const { page, shows, world } = await play('desktop');
  await shows('#lock', 'Locked');
  await shows('#mode', 'follow');
  await page.click('#fault-card summary');
  await page.click('[data-fault="host-frozen"]');
  await shows('#reason', /^The computer is frozen/);
  await world(({ leftN, rightN }) => expect(Math.abs(leftN) + Math.abs(rightN)).toBeLessThan(0.001));
  expect(await textsOf(page, '#mode, #driver, #lock, #link, #arm-text')).toEqual(
    expect.arrayContaining(['frozen', '', 'No lock', 'Link: unknown', 'Cannot arm']),
  );
  await look(page, 'desktop-frozen');

  await page.click('[data-fault="host-frozen"]');
  await shows('#reason', /^Ready/);
  await shows('#events', /computer froze/);
  expect(await page.textContent('#events')).not.toMatch(/cable/);
});

test('the replay of a freeze shows it, and does not blame the cable', SLOW, async () => {
  const log = join(scratchDir(), 'freeze.mcap');
  await inProcess(['sim', 'host-freeze', '--headless', '--record', log]);
  const { link } = await serve(['replay', log, '--cockpit']);
  const { page, shows } = await browse(link, 'desktop');
  await shows('#verdict', 'no mismatch');
  await shows('#events', /computer froze/);
  expect(await page.textContent('#events')).not.toMatch(/cable/);

  await page.locator('#events button', { hasText: 'computer froze' }).first().click();
  await shows('#reason', /computer froze/);
  await page.$eval('#time', (slider) => {
    slider.valueAsNumber -= 0.3;
    slider.dispatchEvent(new Event('input'));
  });
  await shows('#reason', /^The computer is frozen/);
  await shows('#mode', 'frozen');
});
