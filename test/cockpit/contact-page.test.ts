import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { look } from './browser.js';
import { isDisarmed, playByProxy } from './play-by-proxy.js';
import { soon } from './support.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 180_000 };

describe('a driving page', () => {
  test('says what became of its connection, which the log names too', SLOW, async () => {
    const { proxy, page, pointer, watcher, shows, drive, always, claimsNothing, expectStop } =
      await playByProxy('phone');
    const faults = [
      ['reset', () => proxy.reset(), 'connection was reset'],
      ['stalled', () => proxy.stall(), 'went silent'],
      ['deaf', () => proxy.stall(['down']), 'stalled or became too slow'],
    ];
    for (const [name, cause, logged] of faults) {
      await drive();
      await expectStop(cause, logged);
      await claimsNothing();
      await shows('#offline', 'This page has lost the controls. The craft is set to stop');
      await look(page, `phone-${name}`);

      // A hold that begins with no contact, and lasts until there is.
      await pointer.release();
      await pointer.press('#arm');
      await shows('#reason', 'Your last press was not sent');
      proxy.restore();
      await shows('#reason', 'Ready: hold to arm');
      await always(isDisarmed);
    }
    expect(watcher.events.filter(({ text }) => text.includes('was closed'))).toEqual([]);

    await drive();
    await expectStop(() => page.close({ runBeforeUnload: true }), 'was closed');
  });

  test('says that it is too slow to drive, or is not being heard', SLOW, async () => {
    const { proxy, page, pointer, watcher, shows, drive, always, expectStop } = await playByProxy('desktop');
    await drive();
    await expectStop(() => proxy.stall(['up']), 'went silent');
    await shows('#reason', /too slow to drive|No contact/);
    proxy.restore();
    await shows('#reason', /^Ready: hold to arm/);
    await pointer.release();

    proxy.delay(600);
    await shows('#reason', /too slow to drive, with a delay of 1\.[2-9] s/);
    await shows('#arm-text', 'Too slow');
    await pointer.press('#arm');
    await shows('#reason', /Your last press was not sent.*too slow/);
    await look(page, 'desktop-too-slow');
    await always(isDisarmed);
    await pointer.release();

    proxy.delay(200);
    await shows('#reason', /^Ready: hold to arm.*connection is slow, with a delay of 0\.[4-8] s/);
    await drive();
    expect(watcher.frame.telemetry.mode).toBe('manual');
  });

  test(
    'does not claim a stop that the rig file has ruled out, and takes nothing back by itself',
    SLOW,
    async () => {
      const scenario = join(scratchDir(), 'holds.toml');
      const rig = 'position = { type = "json-lines", port = "/dev/ttyAMA1" }\nsafety.operator_lost = "hold"';
      writeFileSync(scenario, `format = 1\nduration_s = 600\n[rig]\n${rig}\n[[step]]\nmode = "hold"\n`);
      const { proxy, page, watcher, shows, always, setUp } = await playByProxy('desktop', [scenario]);
      await page.evaluate(() => {
        const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
        window.pad = { mapping: 'standard', axes: [0, 0, 0, 0], buttons };
        navigator.getGamepads = () => [window.pad];
      });
      const pushStick = (share) => page.evaluate((axis) => (window.pad.axes[1] = axis), -share);
      await setUp(async () => {
        await pushStick(1);
        await shows('#driver', 'You are driving');
      });

      proxy.reset();
      await shows('#offline', /set to hold its position.*may still be moving/);
      await soon(() => expect(watcher.frame.telemetry.mode).toBe('hold'));
      proxy.restore();
      await shows('#mode', 'hold');
      await always(({ telemetry }) => expect(telemetry).toMatchObject({ mode: 'hold', operator: null }));

      await soon(async () => {
        await pushStick(0);
        await page.waitForTimeout(100);
        await pushStick(1);
        await expect.poll(() => watcher.frame.telemetry.mode).toBe('manual');
      });
    },
  );
});
