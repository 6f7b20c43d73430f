import { expect, vi } from 'vitest';
import { ALL_PRESETS } from '../../src/config/rig.js';
import { testNeeding } from '../support/programs.js';
import { look } from './browser.js';
import { play } from './play.js';
import { soon } from './support.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 600_000 };

const MAX_ATTEMPTS = 6;
const ANSWER = { timeout: 10_000, interval: 20 };
/** They happen once, so their switches do not stay on. */
const MOMENTARY = /^board-reset$|brown-out$/;

test('every mode button works on every craft that plain sim offers', SLOW, async () => {
  const { page, watcher, shows } = await play('phone');
  const press = (selector) => page.dispatchEvent(selector, 'click');
  const choose = (list, value) =>
    page.$eval(
      list,
      (select, chosen) => {
        select.value = chosen;
        select.dispatchEvent(new Event('change'));
      },
      value,
    );

  async function startAfresh(cause) {
    const { scene } = watcher;
    await cause();
    await soon(() => expect(watcher.scene).not.toBe(scene));
    const from = watcher.events.length;
    await soon(() =>
      expect(watcher.events.slice(from).some(({ mode }) => mode === 'follow' || mode === 'tune')).toBe(true),
    );
  }

  /** A page that a busy machine has starved loses the craft, as it should. Only that is tried again. */
  async function enters(mode) {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      if (!watcher.frame.telemetry.armed) await startAfresh(() => press('#restart'));
      const from = watcher.events.length;
      await press(`#modes button:text-is("${mode}")`);
      const answer = await vi
        .waitUntil(
          () => watcher.events.slice(from).find(({ kind, code }) => kind === 'refused' || code === 'chosen'),
          ANSWER,
        )
        .catch(() => null);
      if (answer && !/arm first/.test(answer.text)) return answer;
    }
    return null;
  }

  await shows('#mode', 'follow');
  for (const rig of ALL_PRESETS) {
    await startAfresh(() => choose('#rig', rig));
    await soon(async () => expect(await page.title()).toMatch(rig));
    const usual = watcher.scene.menu.scenario;
    const modes = await page.locator('#modes button:not([hidden])').allTextContents();
    expect(modes).toHaveLength(rig === 'desk-turret' ? 2 : 9);
    for (const mode of modes.filter((name) => name !== 'tune'))
      expect(await enters(mode), `${mode} on the ${rig}`).toMatchObject({ kind: 'mode', mode });
    if (!modes.includes('tune')) continue;

    await press('#modes button:text-is("tune")');
    expect(await page.textContent('#tune-dialog')).toMatch(/restarts the simulator/);
    expect(await page.textContent('#tune-dialog')).not.toMatch(/\blog\b/);
    if (rig === 'boat') await look(page, 'phone-tune');
    await startAfresh(() => press('#tune-start'));
    await shows('#reason', 'Making the tuning manoeuvres');
    // The page would keep `tune` for the next craft.
    const { scene } = watcher;
    await choose('#scenario', usual);
    await soon(() => expect(watcher.scene).not.toBe(scene));
  }
});

test(
  "every fault switch works from the first screen, the battery's and the kill switch's too",
  SLOW,
  async () => {
    const { page, watcher, shows, world } = await play('desktop');
    const flip = (name) => page.dispatchEvent(`[data-fault="${name}"]`, 'click');
    const isPressed = (name, pressed) =>
      page.waitForSelector(`[data-fault="${name}"][aria-pressed="${pressed}"]`);
    await shows('#mode', 'follow');
    await page.click('#fault-card summary');

    await flip('battery-low');
    await shows('#mode', /return|hold/);
    await flip('battery-flat');
    await shows('#reason', /battery is critically low/);
    await world(({ leftN, rightN }) => expect(Math.abs(leftN) + Math.abs(rightN)).toBeLessThan(0.05));
    await flip('battery-flat');
    await shows('#reason', /^Ready/);
    await flip('kill-switch');
    await shows('#reason', /kill switch is open/);
    await flip('kill-switch');
    await shows('#reason', /^Ready/);
    await flip('board-reset');
    await shows('#events', /board was reset/);

    for (const { name } of watcher.scene.menu.faults) {
      await flip(name);
      if (MOMENTARY.test(name)) continue;
      await isPressed(name, true);
      await flip(name);
      await isPressed(name, false);
    }
    expect(watcher.events.filter(({ kind }) => kind === 'cockpit')).toEqual([]);
    expect(await page.textContent('#events')).not.toMatch(/rig file|twinhelm [a-z]|`/);
  },
);
