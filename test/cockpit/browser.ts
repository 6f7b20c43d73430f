import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { findProgram } from '../support/programs.js';
import { soon } from './support.js';

export const SCREENS = {
  desktop: { viewport: { width: 1280, height: 760 }, colorScheme: 'dark' },
  phone: { viewport: { width: 375, height: 700 }, colorScheme: 'light', hasTouch: true, isMobile: true },
  sideways: { viewport: { width: 740, height: 340 }, colorScheme: 'light', hasTouch: true, isMobile: true },
};

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** Opens the cockpit. The test fails if the page throws, or asks for anything from elsewhere. */
export async function browse(link, screen, executablePath = findProgram('chromium')) {
  const browser = await chromium.launch({ executablePath, args: QUIET });
  // With less motion the map is drawn once a frame, which spares a small machine.
  const context = await browser.newContext({ ...SCREENS[screen], reducedMotion: 'reduce' });
  const page = await context.newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('request', (request) => {
    if (!request.url().startsWith(new URL(link).origin)) problems.push(request.url());
  });
  onTestFinished(async () => {
    await browser.close();
    expect(problems).toEqual([]);
  });
  await page.goto(link);
  // Video would double what each test costs, so those that want it call `showVideo`.
  await page.dispatchEvent('#video-hide', 'click');
  const textOf = async (selector) => (await page.textContent(selector)).replace(/\s+/g, ' ').trim();
  const shows = (selector, text) => soon(async () => expect(await textOf(selector)).toMatch(text));
  return { page, pointer: await pointerOf(page, screen), shows };
}

/** A mouse at a desk, and a finger on a phone. */
async function pointerOf(page, screen) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  const byMouse = screen === 'desktop';
  let at;
  return {
    async press(selector) {
      await page.evaluate(
        (found) => document.querySelector(found).scrollIntoView({ block: 'center' }),
        selector,
      );
      const { x, y, width, height } = await page.locator(selector).first().boundingBox();
      await this.pressAt({ x: x + width / 2, y: y + height / 2 });
    },
    async pressAt(point) {
      at = point;
      if (!byMouse) return touch('touchStart', at);
      await page.mouse.move(at.x, at.y);
      await page.mouse.down();
    },
    async moveBy(x, y) {
      for (let step = 0; step < 3; step++) {
        at = { x: at.x + x / 3, y: at.y + y / 3 };
        await (byMouse ? page.mouse.move(at.x, at.y) : touch('touchMove', at));
      }
      // A finger that is lifted while moving is a fling, and the next tap only ends that.
      if (!byMouse) await page.waitForTimeout(200);
    },
    async release() {
      if (!at) return;
      at = undefined;
      await (byMouse ? page.mouse.up() : touch('touchEnd'));
    },
    async tap(selector) {
      await this.press(selector);
      await this.release();
    },
    async tapAt(point) {
      await this.pressAt(point);
      await this.release();
    },
    async drag(from, to) {
      await this.pressAt(from);
      await this.moveBy(to.x - from.x, to.y - from.y);
      await this.release();
    },
    /** Two fingers spread by this factor, while the point between them moves. */
    async pinch(from, to, factor) {
      const fingers = (share) =>
        [-1, 1].map((side, id) => ({
          id,
          x: from.x + (to.x - from.x) * share + side * 12 * factor ** share,
          y: from.y + (to.y - from.y) * share,
        }));
      await touch('touchStart', ...fingers(0));
      for (let step = 1; step <= 8; step++) await touch('touchMove', ...fingers(step / 8));
      await page.waitForTimeout(200);
      await touch('touchEnd');
    },
  };
}

/** Checks that nothing sticks out sideways. TWINHELM_SCREENSHOTS=DIR keeps a picture. */
export async function look(page, name) {
  const { width } = page.viewportSize();
  const dir = process.env.TWINHELM_SCREENSHOTS;
  if (dir) {
    mkdirSync(dir, { recursive: true });
    await page.evaluate(() => scrollTo(0, 0));
    await page.screenshot({ path: join(dir, `${name}.png`) });
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
}

export async function showVideo(page, pointer) {
  await page.waitForSelector('#video-show');
  await pointer.tap('#video-show');
  await page.waitForSelector('#picture');
}

/** Waits for a picture with these markers outlined in it, and for another after it. STOP must be in view too. */
export async function seesVideo(page, found) {
  const shown = () =>
    page.evaluate(() => {
      const canvas = document.querySelector('#picture');
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      const pixels = new Uint32Array(data.buffer);
      return {
        label: canvas.getAttribute('aria-label'),
        colours: new Set(pixels).size,
        isOutlined: pixels.includes(0xffa8f05f),
        sum: pixels.reduce((sum, pixel) => sum + pixel, 0),
      };
    });
  const first = await soon(async () => {
    const picture = await shown();
    expect(picture).toMatchObject({ label: expect.stringMatching(found), isOutlined: true });
    return picture;
  });
  expect(first.colours).toBeGreaterThan(500);
  await soon(async () => expect((await shown()).sum).not.toBe(first.sum));
  for (const selector of ['#picture', '#stop']) {
    const { y, height } = await page.locator(selector).boundingBox();
    expect(y >= 0 && y + height <= page.viewportSize().height, `${selector} is in view`).toBe(true);
  }
}
