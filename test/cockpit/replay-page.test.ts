import { copyFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { setKeys } from '../../src/config/edit.js';
import { loadRig } from '../../src/config/rig.js';
import { fly, ticksOf, writeLog } from '../recording/support.js';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { browse, look } from './browser.js';
import { serve, soon } from './support.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 180_000 };
const STOP_S = 6;
const KILL_S = 9;

const flight = await fly({ durationS: 30 });

/** The flight, with an early stop, an open kill switch, and then five refused requests in every tick. */
function eventfulLog() {
  const stop = ticksOf(flight.entries).find(({ inputs }) => inputs.timeS >= STOP_S);
  const entries = flight.entries.map((entry) => {
    if (entry.topic !== '/tick' || entry.inputs.timeS < STOP_S) return entry;
    const { inputs } = entry;
    const actions =
      entry === stop
        ? [{ kind: 'stop', reason: 'The <b>early</b> stop.' }]
        : Array(inputs.timeS > KILL_S + 1 ? 5 : 0).fill({ kind: 'mode', mode: 'hold' });
    const board = { ...inputs.board, killSwitchOpen: Math.floor(inputs.timeS) === KILL_S };
    return { ...entry, inputs: { ...inputs, actions, board } };
  });
  return writeLog({ ...flight, entries });
}

async function openReplay(screen, ...args) {
  const served = await serve(['replay', ...args, '--cockpit', '--cockpit-token']);
  const { page, pointer, shows } = await browse(served.link, screen);
  await shows('#event-count', /^all \d+/);
  return { ...served, page, pointer, shows };
}

test('all of 20,000 events are listed, and stops and faults are marked on the slider', SLOW, async () => {
  const { link, page, shows } = await openReplay('desktop', eventfulLog());
  const count = await page.evaluate(() => document.querySelectorAll('#events li').length);
  expect(count).toBeGreaterThan(19_000);
  await shows('#event-count', `all ${count}`);
  // It is quick because only the rows in view are laid out.
  const laidOut = await page.evaluate(
    () =>
      [...document.querySelectorAll('#events li')].filter((row) =>
        row.checkVisibility({ contentVisibilityAuto: true }),
      ).length,
  );
  expect(laidOut).toBeLessThan(1000);

  const slider = await page.locator('#time').boundingBox();
  for (const [kind, timeS] of [
    ['stop', STOP_S],
    ['fault', KILL_S],
  ]) {
    const { x, y, width, height } = await page.locator(`#marks .${kind}`).boundingBox();
    expect((x + width / 2 - slider.x) / slider.width).toBeCloseTo(timeS / 30, 1);
    await page.mouse.click(x + width / 2, y + height / 2);
    await shows('#clock', `0:0${timeS}.0 /`);
  }
  await look(page, 'desktop-replay-marks');

  await page.evaluate(() => document.querySelector('#events li button').click());
  await shows('#clock', /^0:(29|30)/);
  await page.evaluate(() =>
    [...document.querySelectorAll('#events button')]
      .find((row) => row.textContent.includes('<b>early</b>'))
      .click(),
  );
  await shows('#clock', `0:0${STOP_S}.0 /`);
  await shows('#mode', 'disarmed');

  await page.check('#events-filter');
  await shows('#event-count', new RegExp(`^\\d of ${count}$`));
  await shows('#events', 'The <b>early</b> stop.');
  expect((await fetch(new URL('/events.json', link))).status).toBe(403);
});

test.each(['desktop', 'phone'])('on a %s, a what-if replay says so, and what differs', async (screen) => {
  const rig = join(scratchDir(), 'closer.toml');
  writeFileSync(rig, setKeys(loadRig('boat').text, { 'follow.standoff_m': 2.5, health: {} }));
  const { page, shows } = await openReplay(screen, writeLog(flight), '--rig', rig);
  await shows('#source', 'What-if');
  await shows('#what-if', 'closer.toml');
  expect(await page.isVisible('#what-if-note')).toBe(true);
  expect((await page.locator('#what-if-differences li').allTextContents()).sort()).toEqual([
    '[health] is added',
    'follow.standoff_m is 2.5 (recorded: 1.5)',
  ]);
  await look(page, `${screen}-what-if`);
});

test('a replay goes on when its log is renamed or deleted', async () => {
  const path = writeLog(flight);
  const { child, page, pointer, shows } = await openReplay('desktop', path);
  await shows('#source', /^Replay$/);
  expect(await page.isVisible('#what-if-note')).toBe(false);
  const moved = join(scratchDir(), 'renamed.mcap');
  renameSync(path, moved);
  await pointer.tap('#time');
  await shows('#clock', /^0:1[45]/);
  await shows('#mode', 'follow');
  rmSync(moved);
  await pointer.tap('#events li:last-child button');
  await shows('#mode', 'disarmed');
  expect(child.exitCode).toBeNull();
});

test('a log that is overwritten ends its replay, so that two runs are never mixed', async () => {
  const path = writeLog(flight);
  const { exited, said, pointer } = await openReplay('desktop', path);
  copyFileSync(
    writeLog({ ...flight, header: { ...flight.header, startedAt: '2030-01-01T00:00:00.000Z' } }),
    path,
  );
  await pointer.tap('#time');
  expect((await exited)[0]).toBe(1);
  await soon(() => expect(said()).toMatch('overwritten'));
});
