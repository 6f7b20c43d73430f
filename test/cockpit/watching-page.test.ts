import { describe, expect } from 'vitest';
import { testNeeding } from '../support/programs.js';
import { look } from './browser.js';
import { isDisarmed, playByProxy } from './play-by-proxy.js';
import { soon } from './support.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 180_000 };

describe('a watching page', () => {
  test('says what became of its STOP', SLOW, async () => {
    const { proxy, page, pointer, watcher, shows, claimsNothing } = await playByProxy('phone');
    proxy.reset();
    await claimsNothing();
    await shows('#offline', 'The craft may still be moving');
    await pointer.tap('#stop');
    await shows('#reason', /^STOP was not sent/);
    await look(page, 'phone-stop-not-sent');
    proxy.restore();
    await shows('#reason', /^STOP was not sent\. Press it again/);
    expect(watcher.frame.telemetry.armed).toBe(true);

    // Pressed before the page can know of the stall, and obeyed however late it comes.
    proxy.stall();
    await pointer.tap('#stop');
    await shows('#reason', /^STOP (is not confirmed|may not have reached)/);
    expect(watcher.frame.telemetry.armed).toBe(true);
    proxy.restore();
    await soon(() => isDisarmed(watcher.frame));
    await shows('#reason', /^Ready: hold to arm/);
  });

  test('says that an order came too late, that twinhelm has hung, and that it has ended', SLOW, async () => {
    const { child, proxy, page, watcher, shows, claimsNothing } = await playByProxy('desktop');
    await shows('#mode', 'follow');
    proxy.stall(['up']);
    await page.dispatchEvent('#modes button:text-is("stabilized")', 'click');
    const { timeS } = watcher.frame.telemetry;
    await soon(() => expect(watcher.frame.telemetry.timeS).toBeGreaterThan(timeS + 1.2));
    proxy.restore();
    await shows('#reason', /^Your last press (arrived too late|was not sent)/);
    expect(watcher.frame.telemetry.mode).not.toBe('stabilized');

    child.kill('SIGSTOP');
    try {
      await shows('#reason', 'twinhelm is not answering');
      await claimsNothing();
    } finally {
      child.kill('SIGCONT');
    }
    await shows('#mode', /follow|manual|disarmed/);

    child.kill('SIGTERM');
    await shows('#reason', 'twinhelm has been closed');
    await claimsNothing();
  });
});
