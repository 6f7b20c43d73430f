import { expect } from 'vitest';
import { testNeeding } from '../support/programs.js';
import { play } from './play.js';
import { soon } from './support.js';
import { recordControls } from './touch.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 300_000 };
const TUNE = '#modes button:text-is("tune")';

test('nothing that has been used keeps a driving key', SLOW, async () => {
  const { page, watcher, shows, setUp, armIfDisarmed } = await play('desktop');
  const { keyboard } = page;
  const controls = await recordControls(page);
  await shows('#mode', 'follow');
  const { scene } = watcher;
  await page.click('#law-card summary');

  const uses = [
    () => page.click('#scenario').then(() => keyboard.press('Escape')),
    () => page.click('#scenario').then(() => page.click('#scenario option:checked')),
    () => page.click('#rig').then(() => page.click('#rig')),
    () => page.press('#weather', 'Enter').then(() => keyboard.press('Escape')),
    () => page.click('#speed_mps'),
    () => page.click('#laws-drawn'),
    () => page.click('#zoom-in'),
    () => page.click(TUNE).then(() => page.click('#tune-dialog button:text-is("Cancel")')),
    () => page.click(TUNE).then(() => keyboard.press('Escape')),
    () => page.press(TUNE, 'Enter').then(() => keyboard.press('Enter')),
    () => page.click('#manual-open').then(() => page.click('#manual-close')),
  ];
  await keyboard.press('Space');
  await shows('#mode', 'disarmed');
  // Paused, the craft stays disarmed however long Enter is down. This notes whether the hold to arm begins.
  watcher.send({ kind: 'pause', paused: true });
  await page.evaluate(() => {
    const arm = document.querySelector('#arm');
    addEventListener('keydown', ({ key }) => {
      if (key === 'Enter') window.wasArming = arm.classList.contains('holding');
    });
  });
  for (const use of uses) {
    await use();
    await keyboard.press('Enter');
    expect(await page.evaluate(() => window.wasArming), String(use)).toBe(true);
    await use();
    await page.evaluate(() => (window.controls = []));
    await keyboard.press('ArrowDown');
    expect(await controls(), String(use)).toContainEqual(expect.objectContaining({ thrust: -1 }));
  }
  watcher.send({ kind: 'pause', paused: false });
  await setUp(() =>
    armIfDisarmed(
      () => keyboard.down('Enter'),
      () => keyboard.up('Enter'),
    ),
  );
  expect(watcher.scene).toBe(scene);
});

test('a keyboard alone works the lists, sliders, switches and dialogs', SLOW, async () => {
  const { page, watcher, shows } = await play('desktop');
  const { keyboard } = page;
  async function tabTo(selector) {
    const target = page.locator(selector);
    for (let count = 0; count < 5; count++) {
      await keyboard.press('Tab');
      if (await target.evaluate((element) => element === document.activeElement)) return;
    }
    throw new Error(`Tab never reaches ${selector}.`);
  }
  await shows('#mode', 'follow');
  await page.focus('#rig');
  await tabTo('#weather');
  for (const key of ['Enter', 'ArrowDown', 'Enter']) await keyboard.press(key);
  await soon(() => expect(watcher.scene.menu.weather).toBe(watcher.scene.menu.weathers[1]));
  await soon(() => expect(watcher.frame.telemetry.mode).toBe('follow'));

  await page.focus('#fault-card summary');
  await tabTo('#law-card summary');
  await keyboard.press('Enter');
  await tabTo('#laws-drawn');
  await keyboard.press('Enter');
  expect(await page.isChecked('#laws-drawn')).toBe(false);
  await tabTo('#speed_mps');
  await keyboard.press('ArrowLeft');
  await soon(() => expect(watcher.frame.homing.parameters.speedMps).toBeGreaterThan(0));
  expect(watcher.frame.telemetry.mode).toBe('follow');

  // Space is STOP even in an open list.
  await page.press('#scenario', 'Enter');
  await keyboard.press('Space');
  await soon(() => expect(watcher.frame.telemetry.armed).toBe(false));
});

test('while paused, STOP counts at once, and any other order is refused with the reason', SLOW, async () => {
  const { page, pointer, watcher, shows } = await play('desktop');
  const refusals = () =>
    watcher.events.filter(({ kind, text }) => kind === 'refused' && text.includes('paused'));
  async function playOn() {
    const { timeS } = watcher.frame.telemetry;
    await page.click('#pause');
    await soon(() => expect(watcher.frame.telemetry.timeS).toBeGreaterThan(timeS + 1));
  }
  async function pause() {
    await page.click('#pause');
    await page.waitForSelector('#paused');
  }
  await shows('#mode', 'follow');
  await pause();
  await page.click('#modes button:text-is("manual")');
  await soon(() => expect(refusals()).toHaveLength(1));
  await shows('#paused', 'Cannot do that');
  await playOn();
  expect(watcher.frame.telemetry.mode).toBe('follow');
  expect(await page.innerText('main')).not.toMatch(/paused/i);

  await pause();
  await page.click('#stop');
  await shows('#mode', 'disarmed');
  await pointer.press('#arm');
  await soon(() => expect(refusals()).toHaveLength(2));
  await pointer.release();
  await playOn();
  expect(watcher.frame.telemetry.armed).toBe(false);
});
