import { expect } from 'vitest';

export const SIZES = [
  { width: 390, height: 720 },
  { width: 844, height: 340 },
  { width: 320, height: 454 },
];

export async function centreOf(page, selector) {
  const { x, y, width, height } = await page.locator(selector).first().boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Fingers that come and go one at a time, each known by its number. */
export async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  const down = new Map();
  const send = (type, touchPoints = [...down.values()]) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints });
  return {
    session,
    async press(id, at) {
      down.set(id, { id, ...at });
      await send('touchStart');
    },
    async moveBy(moves) {
      for (let step = 0; step < 4; step++) {
        for (const [id, x, y] of moves)
          down.set(id, { id, x: down.get(id).x + x / 4, y: down.get(id).y + y / 4 });
        await send('touchMove');
      }
    },
    async lift(...ids) {
      for (const id of ids.filter((given) => down.has(given))) {
        await send('touchEnd', [down.get(id)]);
        down.delete(id);
      }
    },
    async cancel() {
      down.clear();
      await send('touchCancel');
    },
    async tap(id, selector) {
      await page
        .locator(selector)
        .first()
        .evaluate((element) => element.scrollIntoView({ block: 'nearest' }));
      await this.press(id, await centreOf(page, selector));
      await this.lift(id);
    },
  };
}

/** Each must lie wholly within what the user sees, with nothing over its middle or its edges. */
export async function expectInView(page, ...selectors) {
  const hidden = () =>
    page.evaluate(
      (all) =>
        all.filter((selector) => {
          const element = document.querySelector(selector);
          const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
          const seen = visualViewport;
          const [x, y] = [left + width / 2, top + height / 2];
          const points = [
            [x, y],
            [left + 3, y],
            [right - 3, y],
            [x, top + 3],
            [x, bottom - 3],
          ];
          return (
            left < seen.offsetLeft ||
            top < seen.offsetTop ||
            right > seen.offsetLeft + seen.width ||
            bottom > seen.offsetTop + seen.height ||
            points.some((point) => !element.contains(document.elementFromPoint(...point)))
          );
        }),
      selectors,
    );
  await expect.poll(hidden, { timeout: 30_000, message: JSON.stringify(page.viewportSize()) }).toEqual([]);
}

/** Gives a function for the controls that the page has sent, oldest first. Call it before they are touched. */
export async function recordControls(page) {
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    window.controls = [];
    WebSocket.prototype.send = function (text) {
      if (String(text).includes('"controls"')) window.controls.push(JSON.parse(text).controls);
      send.call(this, text);
    };
  });
  return () => page.evaluate(() => window.controls);
}
