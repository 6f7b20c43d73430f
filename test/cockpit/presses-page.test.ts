// Every STOP counts, nothing acts without a fresh press, and what is said of a press is true.
import { describe, expect } from 'vitest';
import { testNeeding } from '../support/programs.js';
import { isDisarmed, playByProxy } from './play-by-proxy.js';
import { soon } from './support.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 180_000 };
const [A, B, START] = [0, 1, 9];

describe('a page', () => {
  test('sends Space and Pause before its first frame has come', SLOW, async () => {
    const { page, watcher } = await playByProxy('desktop');
    await page.addInitScript(() => {
      window.WebSocket = class extends WebSocket {
        constructor(url) {
          super(url);
          this.addEventListener('open', () => dispatchEvent(new KeyboardEvent('keydown', { code: 'Space' })));
        }
      };
      new MutationObserver(() => document.querySelector('#pause').click()).observe(document, {
        subtree: true,
        attributeFilter: ['data-kind'],
      });
    });
    await page.reload();
    await soon(() =>
      expect(watcher.frame).toMatchObject({ telemetry: { armed: false }, pace: { paused: true } }),
    );
  });

  test('does not report a press that nobody made when it reconnects', SLOW, async () => {
    const { proxy, page, watcher, shows } = await playByProxy('desktop');
    await page.click('#law-card summary');
    await page.selectOption('#law', 'turn-rate');
    await soon(() => expect(watcher.frame.homing.parameters.law).toBe('turn-rate'));
    proxy.reset();
    await shows('#mode', 'unknown');
    proxy.restore();
    await shows('#mode', 'follow');
    expect(await page.textContent('#reason')).not.toMatch('was not sent');
  });

  test('obeys a gamepad’s stop without the focus, and nothing else that was held then', SLOW, async () => {
    const { page, watcher, shows, always } = await playByProxy('desktop');
    /** Returns once the page has read the pad. */
    const hold = (focused, pressed, ahead = 0) =>
      page.evaluate(
        (state) =>
          new Promise((resolve) => {
            const buttons = Array.from({ length: 17 }, (_, at) => ({
              pressed: state.pressed.includes(at),
              value: 0,
            }));
            document.hasFocus = () => state.focused;
            navigator.getGamepads = () => {
              setTimeout(resolve, 50);
              return [{ mapping: 'standard', axes: [0, -state.ahead, 0, 0], buttons }];
            };
          }),
        { focused, pressed, ahead },
      );
    const isDemonstrating = ({ telemetry }) => expect(telemetry.operator).not.toMatch('browser');
    await hold(false, [A], 1);
    await hold(true, [A], 1);
    await always(isDemonstrating);

    await hold(false, [B]);
    await soon(() => isDisarmed(watcher.frame));
    await hold(false, [START]);
    await hold(true, [START]);
    await always(isDisarmed);

    await hold(true, []);
    await hold(true, [START]);
    await shows('#arm-text', 'Armed');
  });

  test('says what a pause or a stop rules out only for as long as it does', SLOW, async () => {
    const { page, pointer, shows } = await playByProxy('desktop');
    await page.click('#stop');
    await shows('#reason', 'Ready: hold to arm');
    await page.click('#path-open');
    const { x, y, width, height } = await page.locator('#map').boundingBox();
    const draw = async (...offsetsPx) => {
      for (const [across, down] of offsetsPx)
        await pointer.tapAt({ x: x + width / 2 + across, y: y + height / 2 + down });
    };
    await draw([-50, 50], [50, 50], [0, 0]);
    await page.click('#pause');
    await shows('#arm-text', 'Cannot arm');
    await shows('#reason', /^The simulation is paused/);
    await page.click('#path-go');
    await shows('#path-hint', 'paused');
    await page.click('#pause');
    await shows('#reason', 'Ready: hold to arm');
    await shows('#path-hint', 'press Go');

    // A preset has no rig file.
    await page.click('#route-open');
    await draw([-50, 0]);
    await page.selectOption('#route-end', 'repeat');
    await page.click('#route-save');
    await shows('#route-hint', /^Saved as route\.csv\. The file does not say "then repeat"\.$/);
  });
});
