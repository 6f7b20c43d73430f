import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { setKeys } from '../../src/config/edit.js';
import { loadRig } from '../../src/config/rig.js';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { look } from './browser.js';
import { play } from './play.js';
import { openPage, soon } from './support.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 180_000 };

const INTERNAL = /`|browser \d/;

function rigFile(keys) {
  const path = join(scratchDir(), 'rig.toml');
  writeFileSync(path, setKeys(loadRig('boat').text, keys));
  return path;
}

test('advice follows what the user holds: a finger, a keyboard or a gamepad', SLOW, async () => {
  const { page, pointer, shows, setUp, armIfDisarmed } = await play('phone', [
    '--rig',
    rigFile({ fuel: { capacity_s: 1, return_below_percent: 0 } }),
  ]);
  await shows('#reason', /fuel is used up\. Press Reset/);
  await look(page, 'phone-advice');
  await pointer.tap('#more');
  await pointer.tap('#reset');
  await pointer.tap('#more');
  await shows('#reason', /^Ready/);

  await setUp(async () => {
    await armIfDisarmed(() => pointer.press('#arm'), pointer.release);
    await shows('#reason', /Drag the Drive stick/);
    await page.keyboard.press('Shift');
    await shows('#reason', /Hold W, A, S, D/);
  });
  await page.evaluate(() => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
    navigator.getGamepads = () => [{ mapping: 'standard', axes: [0, -1, 0, 0], buttons }];
  });
  await shows('#reason', /Hold B for 3 s|left stick/);
  expect(await page.textContent('#reason')).not.toMatch(/calibrate/);
});

test('a refusal goes with its cause, and no message shows an internal name', SLOW, async () => {
  const { page, pointer, watcher, shows, setUp, armIfDisarmed } = await play('desktop');
  const arm = () => armIfDisarmed(() => pointer.press('#arm'), pointer.release);
  const onScreen = () => page.locator('#status, #warnings').allTextContents().then(String);
  await shows('#mode', 'follow');
  // A refusal is shown for 5 s of the craft's time at most, which is then 20 s.
  await page.selectOption('#speed', '0.25');
  await page.click('#stop');
  await shows('#reason', /Stop was pressed in the cockpit/);

  await setUp(async () => {
    await page.keyboard.up('w');
    if (!watcher.frame.telemetry.armed) {
      await page.click('#modes button:text-is("follow")');
      await shows('#reason', /Cannot start follow: arm first/);
    }
    await arm();
    expect(await onScreen()).not.toMatch(/Cannot/);

    await page.keyboard.down('w');
    await page.click('#modes button:text-is("follow")');
    await shows('#reason', /Cannot start follow: let go of the driving keys first/);
    const refusedAtS = watcher.events.findLast(({ kind }) => kind === 'refused').timeS;
    await page.keyboard.up('w');
    await soon(async () => expect(await onScreen()).not.toMatch(/Cannot/));
    expect(watcher.frame.telemetry.timeS - refusedAtS).toBeLessThan(4);
  });

  await page.click('#stop');
  await shows('#mode', 'disarmed');
  const other = await openPage(page.url());
  await soon(() => expect(other.frame).not.toBeNull());
  other.hold({});
  await soon(() => {
    if (!other.frame.telemetry.armed) other.act({ kind: 'arm' });
    expect(other.frame.telemetry.armed).toBe(true);
  });
  await shows('#driver', 'Watching: another page is driving');
  await page.click('#modes button:text-is("follow")');
  await shows('#warnings', /A cockpit page is driving\. To take over with another one, stop the craft/);
  await page.click('#stop');
  await shows('#mode', 'disarmed');
  expect(await page.textContent('#warnings')).toBe('');
  expect(await page.textContent('body')).not.toMatch(INTERNAL);
});

for (const [what, flags, words] of [
  ['says so when there is no log', () => [], /keeps no log/],
  ['asks for the log when there is one', () => ['--record', join(scratchDir(), 'run.mcap')], /give the log/],
])
  test(`with the user's own rig, the Tune dialog ${what}`, SLOW, async () => {
    const { page, shows } = await play('desktop', ['--rig', rigFile({}), ...flags()]);
    await shows('#mode', 'follow');
    await page.click('#modes button:text-is("tune")');
    await shows('#tune-dialog', words);
  });
