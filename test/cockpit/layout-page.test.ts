import { join } from 'node:path';
import { expect } from 'vitest';
import { fly, writeLog } from '../recording/support.js';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { browse, SCREENS } from './browser.js';
import { openPage, serve, soon } from './support.js';
import { expectInView, SIZES } from './touch.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 300_000 };
const ALL_SIZES = [...SIZES, SCREENS.desktop.viewport];
const DRIVING = ['#stop', '#arm', '#status', '#drive-stick', '#aim-stick'];

const click = (page, selector) => page.dispatchEvent(selector, 'click');

async function expectStopBesideMap(page) {
  const [a, b] = await Promise.all(['#stop', '#map'].map((id) => page.locator(id).boundingBox()));
  expect(a.x >= b.x + b.width || a.y >= b.y + b.height).toBe(true);
}

test('STOP, the sticks and the status stay in view, whatever is scrolled or opened', SLOW, async () => {
  const { link } = await serve(['sim', 'mission']);
  const { page } = await browse(link, 'phone');
  await page.waitForSelector('#route-open');
  for (const size of ALL_SIZES) {
    await page.setViewportSize(size);
    await expectInView(page, ...DRIVING);
    await expectStopBesideMap(page);
    await page.evaluate(() => {
      document.querySelector('#plots').scrollIntoView();
      scrollTo(0, 9999);
    });
    await expectInView(page, ...DRIVING);

    for (const list of ['#scenario', '#weather', '#speed']) {
      await page.click(list);
      await expectInView(page, '#stop');
      await page.keyboard.press('Escape');
    }
    for (const opener of ['#modes button:text-is("tune")', '#manual-open']) {
      await click(page, opener);
      await page.waitForSelector('dialog[open]');
      await expectInView(page, '#stop', '#mode');
      await page.keyboard.press('Escape');
    }
    await click(page, '#route-open');
    await expectInView(page, '#stop', '#status', '#route-start', '#route-open');
    await expectStopBesideMap(page);
    await click(page, '#route-open');
    await click(page, '#more');
    await expectInView(page, '#stop', '#status');
    await click(page, '#more');
  }
});

test("a real craft's long message leaves the controls in view", SLOW, async () => {
  const missing = (name) => join(scratchDir(), name.repeat(12));
  const { link } = await serve(
    ['run', '--rig', 'boat', '--port', missing('board'), '--joystick', missing('pad')],
    {
      cwd: scratchDir(),
    },
  );
  const { page } = await browse(link, 'phone');
  await soon(async () => expect(await page.textContent('#reason')).toContain('boardboard'));
  for (const size of ALL_SIZES) {
    await page.setViewportSize(size);
    await expectInView(page, ...DRIVING);
  }
});

test("a replay's status, slider and Play are in view", SLOW, async () => {
  const { link } = await serve(['replay', writeLog(await fly({ durationS: 2 })), '--cockpit']);
  const { page } = await browse(link, 'phone');
  for (const size of ALL_SIZES) {
    await page.setViewportSize(size);
    await expectInView(page, '#status', '#timeline', '#pause');
  }
});

test(
  'error pages and the manual are readable on a phone, and the manual leaves STOP working',
  SLOW,
  async () => {
    const { link } = await serve(['sim', '--cockpit-token']);
    const watcher = await openPage(link);
    const { page } = await browse(link, 'phone');
    await page.setViewportSize(SIZES[2]);
    await soon(() => expect(watcher.frame.telemetry.mode).toBe('follow'));

    await page.tap('#manual-open');
    const manual = page.frameLocator('#manual iframe');
    await manual.getByRole('link', { name: 'Glossary' }).click();
    await manual.getByRole('heading', { name: 'Glossary' }).click();
    expect(
      page
        .context()
        .pages()
        .map((open) => open.url()),
    ).toEqual([link]);
    expect(watcher.frame.telemetry.armed).toBe(true);
    await page.keyboard.press('Space');
    await soon(() => expect(watcher.frame.telemetry.armed).toBe(false));

    const { origin, search } = new URL(link);
    const pages = {
      '/?token=wrong': 'token',
      [`/nothing${search}`]: 'no such page',
      '/manual/docs/getting-started.html': 'Getting started',
      '/manual/docs/rig-reference.html': 'rig',
    };
    for (const [path, words] of Object.entries(pages)) {
      await page.goto(origin + path);
      expect(await page.innerText('body')).toContain(words);
      const seen = await page.evaluate(() => ({
        widthPx: document.documentElement.scrollWidth,
        textPx: parseFloat(getComputedStyle(document.querySelector('p')).fontSize) * visualViewport.scale,
      }));
      expect(seen, path).toEqual({ widthPx: 320, textPx: 16 });
    }
  },
);
