// The built command on an emulated Uno, and a phone that reaches it over a network of their own.
import { join } from 'node:path';
import { expect } from 'vitest';
import { UNOBENCH_NEEDS } from '../../src/benchmarks/unobench/index.js';
import { browse, look } from '../cockpit/browser.js';
import { serve } from '../cockpit/support.js';
import { scratchDir } from '../support/cli.js';
import { makeNetwork, testOnNetwork } from '../support/network.js';
import { comesToStop, expectStopped, LEFT, onBench, RIGHT, widthUsOn } from './support.js';

const test = testOnNetwork(...UNOBENCH_NEEDS, 'chromium');

test('a phone needs the token, drives, goes out of range and comes back', { timeout: 240_000 }, async () => {
  const network = makeNetwork();
  const bench = await onBench();
  const dir = scratchDir();
  const flags = ['--port', bench.port, '--joystick', join(dir, 'no-pad'), '--log-dir', dir];
  const { link } = await serve(['run', '--rig', 'boat', '--cockpit-host', '0.0.0.0', ...flags], {
    under: network.onCraft,
  });
  expect(new URL(link).hostname).toBe(network.craftAddress);
  const { page, pointer, shows } = await browse(link, 'phone', network.phoneChromium);
  await shows('#reason', /^Ready: hold to arm/);

  const stranger = await page.context().newPage();
  for (const wrong of [link.split('?')[0], `${link}A`])
    expect((await stranger.goto(wrong)).status()).toBe(403);
  await stranger.close();

  // A machine that stalls rightly disarms the craft, so getting under way may be repeated.
  const pushes = () => [LEFT, RIGHT].every((pin) => widthUsOn(bench, pin) > 1600);
  const isDriving = async () => (await page.textContent('#driver')) === 'You are driving';
  await expect
    .poll(
      async () => {
        await pointer.release();
        await pointer.press('#arm');
        await expect.poll(isDriving, { timeout: 5000 }).toBe(true);
        await pointer.release();
        await pointer.press('#drive-stick');
        await pointer.moveBy(0, -40);
        await expect.poll(pushes, { timeout: 5000 }).toBe(true);
        return isDriving();
      },
      { timeout: 120_000 },
    )
    .toBe(true);

  network.cut();
  await comesToStop(bench);
  const stoppedMs = bench.pulses.at(-1).timeMs;
  await shows('#reason', 'No contact');
  expect(await page.textContent('#driver')).toBe('');
  expect(await page.textContent('#arm-text')).toBe('No contact');
  await look(page, 'phone-out-of-range');

  // The finger is still on the stick.
  network.restore();
  await shows('#headline', /^Ready: hold to arm.*went silent/);
  await pointer.moveBy(0, -3);
  await bench.wait(500);
  expectStopped(bench, stoppedMs);
});
