// What the headline and the Arm button say of a disarmed craft.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { UNOBENCH_NEEDS } from '../../src/benchmarks/unobench/index.js';
import { setKeys } from '../../src/config/edit.js';
import { loadRig } from '../../src/config/rig.js';
import { onBench } from '../e2e/support.js';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { browse, look } from './browser.js';
import { openPage, serve, soon } from './support.js';

const test = testNeeding(...UNOBENCH_NEEDS, 'chromium');
const SLOW = { timeout: 180_000 };
const READY = /^Ready: hold to arm\.$/;

/** A real run with a battery and no gamepad. */
async function openRun(screen, batteryV) {
  const dir = scratchDir();
  const rig = join(dir, 'rig.toml');
  const battery = { 'battery.pin': 'A0', 'battery.divider': 4, 'battery.low_v': 10.5 };
  writeFileSync(rig, setKeys(loadRig('boat').text, battery));
  const bench = await onBench();
  const charge = (volts) => bench.send(`volts 0 ${volts / 4}`);
  await charge(batteryV);
  const flags = ['--port', bench.port, '--joystick', join(dir, 'no-pad'), '--log-dir', dir];
  const { link } = await serve(['run', '--rig', rig, ...flags]);
  const watcher = await openPage(link);
  const { page, pointer, shows } = await browse(link, screen);
  const armState = () => page.getAttribute('#arm', 'data-state');
  return { link, watcher, page, pointer, shows, armState, charge };
}

test('with no gamepad, the page names what really keeps it from arming', SLOW, async () => {
  const { watcher, page, shows, armState, charge } = await openRun('desktop', 8);
  await shows('#reason', /^The battery is critically low/);
  expect(await armState()).toBe('waiting');
  expect(await page.textContent('#arm-text')).toBe('Cannot arm');
  await look(page, 'desktop-flat-battery');

  await charge(12.4);
  await shows('#reason', READY);
  expect(await armState()).toBe('ready');
  expect(watcher.frame.telemetry.faults).toContain('operator');

  // Controls that somebody else holds are no obstacle, and this page's own are.
  const letGo = watcher.hold({ thrust: 1 });
  await soon(() => expect(watcher.frame.telemetry.reason).toMatch('Let go'));
  await shows('#reason', READY);
  letGo();
  await soon(async () => {
    await page.keyboard.up('w');
    await page.keyboard.down('w');
    await expect.poll(() => page.textContent('#reason')).toMatch(/^Let go/);
  });
  expect(await armState()).toBe('waiting');
  await page.keyboard.up('w');
  await shows('#reason', READY);
});

test('STOP on a fresh page blames nothing, and an old stop is not an obstacle', SLOW, async () => {
  const { link, watcher, page, pointer, shows, armState } = await openRun('phone', 12.4);
  await shows('#reason', READY);
  await pointer.tap('#stop');
  const { timeS } = watcher.frame.telemetry;
  await soon(() => expect(watcher.frame.telemetry.timeS).toBeGreaterThan(timeS + 1.5));
  expect(watcher.events.filter(({ text }) => /page/.test(text))).toEqual([]);
  await shows('#reason', READY);

  const driver = await openPage(link);
  await soon(() => expect(driver.frame).not.toBeNull());
  const letGo = driver.hold({});
  await soon(() => {
    driver.act({ kind: 'arm' });
    expect(driver.frame.telemetry.armed).toBe(true);
  });
  letGo();
  driver.socket.close();
  await shows('#headline', /^Ready: hold to arm.*driving page was closed/);
  expect(await armState()).toBe('ready');
  await soon(() => expect(watcher.frame.telemetry.reason).toMatch(/^Nobody is at the controls/));
  await look(page, 'phone-last-stop');
  await shows('#headline', READY);
});
