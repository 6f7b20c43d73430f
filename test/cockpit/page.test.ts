import { describe, expect } from 'vitest';
import { distance } from '../../src/control/math/vector.js';
import { fly, writeLog } from '../recording/support.js';
import { testNeeding } from '../support/programs.js';
import { browse, look, seesVideo, showVideo } from './browser.js';
import { play } from './play.js';
import { serve, soon } from './support.js';

const test = testNeeding('chromium');
const WITH_SET_UPS = { timeout: 180_000 };

describe.each(['desktop', 'phone'])('on a %s', (screen) => {
  test('a newcomer drags the marker, stops, arms, drives and breaks something', WITH_SET_UPS, async () => {
    const { page, pointer, watcher, shows, world, setUp, expectStop, armIfDisarmed } = await play(screen);
    await shows('#driver', 'Demo');
    await shows('#lock', 'Locked');
    await showVideo(page, pointer);
    await seesVideo(page, /marker 1 at/);
    await look(page, `${screen}-follow`);

    // Paused, so that the marker cannot slip out from under the pointer.
    await pointer.tap('#pause');
    await shows('#pause', 'Play');
    const before = watcher.frame.truth.markers[0].positionM;
    await pointer.press('.handle');
    await pointer.moveBy(0, 60);
    await pointer.release();
    await pointer.tap('#pause');
    await world(({ markers }) => expect(markers[0].positionM.y).toBeLessThan(before.y - 0.5));

    await expectStop(() => pointer.tap('#stop'), 'Stop was pressed');
    await shows('#reason', 'Stop was pressed');

    const arm = () => armIfDisarmed(() => pointer.press('#arm'), pointer.release);
    const timesArmed = () => watcher.events.filter(({ text }) => text.startsWith('Armed')).length;
    await setUp(async () => {
      await pointer.release();
      const timesBefore = timesArmed();
      await arm();
      await shows('#driver', 'You are driving');
      expect(timesArmed()).toBe(timesBefore + 1);

      const start = watcher.frame.truth;
      await pointer.press('#drive-stick');
      await pointer.moveBy(-25, -35);
      await world(({ positionM, headingRad, leftN, rightN }) => {
        expect(rightN).toBeGreaterThan(leftN);
        expect(headingRad).toBeGreaterThan(start.headingRad + 0.3);
        expect(distance(positionM, start.positionM)).toBeGreaterThan(0.1);
      });
    });
    await expectStop(pointer.release);

    await pointer.tap('#fault-card summary');
    await setUp(arm);
    await pointer.tap('[data-fault="link-cut"]');
    await shows('#link', 'Link down');
    await shows('#mode', 'disarmed');
    await shows('#events', 'Fault: ');
    await look(page, `${screen}-fault`);
  });

  test('a replay is scrubbed and played, and its names stay text', async () => {
    const flight = await fly({ durationS: 8 });
    const rigName = '<img src="x"><b id="planted">boat</b>';
    const { link } = await serve([
      'replay',
      writeLog({ ...flight, header: { ...flight.header, rigName } }),
      '--cockpit',
    ]);
    const { page, pointer, shows } = await browse(link, screen);
    await shows('#verdict', 'no mismatch');
    await shows('#mode', 'disarmed');
    expect(await page.textContent('#craft-name')).toBe(rigName);
    expect(await page.locator('#planted, img').count()).toBe(0);
    expect(await page.isVisible('#stop')).toBe(false);

    await pointer.tap('#time');
    await shows('#clock', /^0:0[34]\.\d \/ 0:0[78]/);
    await shows('#mode', 'follow');
    const ticks = flight.entries.filter(({ topic }) => topic === '/tick');
    const timeS = Number(await page.inputValue('#time'));
    const { command } = ticks.find(({ inputs }) => inputs.timeS >= timeS);
    await shows('figure:nth-child(3) b', new RegExp(`^${(100 * command.left).toFixed(0)}$`));
    await look(page, `${screen}-replay`);

    await pointer.tap('#events li:last-child button');
    await shows('#mode', 'disarmed');
    await page.selectOption('#speed', '8');
    await pointer.tap('#pause');
    await shows('#clock', /^(\S+) \/ \1$/);
    await shows('#pause', 'Play');
  });
});

test('the keyboard and a gamepad drive, and hiding the page stops the craft', WITH_SET_UPS, async () => {
  const { page, watcher, shows, world, setUp, expectStop, armIfDisarmed } = await play('desktop');
  const hide = (hidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, hidden);

  // A page that only watches may come and go.
  await shows('#mode', 'follow');
  await hide(true);
  const { frames } = watcher;
  await soon(() => expect(watcher.frames).toBeGreaterThan(frames + 10));
  expect(watcher.frame.telemetry.armed).toBe(true);
  await hide(false);

  await setUp(async () => {
    await page.keyboard.up('ArrowLeft');
    await armIfDisarmed(
      () => page.keyboard.down('Enter'),
      () => page.keyboard.up('Enter'),
    );
    await page.keyboard.down('ArrowLeft');
    await world(({ leftN, rightN }) => expect(leftN - rightN).toBeGreaterThan(2));
    await shows('#driver', 'You are driving');
  });
  await page.focus('#zoom-in');
  await expectStop(() => page.keyboard.press('Space'), 'Stop was pressed');
  await page.keyboard.up('ArrowLeft');

  await page.evaluate(() => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
    window.pad = { mapping: 'standard', axes: [0, 0, 0, 0], buttons };
    navigator.getGamepads = () => [null, window.pad];
  });
  const pressStart = () => page.evaluate(() => (window.pad.buttons[9].pressed = true));
  const driveByPad = async () => {
    await page.evaluate(async () => {
      window.pad.axes[1] = 0;
      // Long enough for the page to poll the pad, and see that all was let go.
      await new Promise((resolve) => setTimeout(resolve, 100));
    });
    await armIfDisarmed(pressStart, () => page.evaluate(() => (window.pad.buttons[9].pressed = false)));
    await page.evaluate(() => (window.pad.axes[1] = -1));
    await world(({ leftN, rightN }) => expect(Math.min(leftN, rightN)).toBeGreaterThan(2));
  };
  const focus = (focused) => page.evaluate((value) => void (document.hasFocus = () => value), focused);
  await setUp(driveByPad);
  await expectStop(() => focus(false));
  await focus(true);

  await setUp(driveByPad);
  await expectStop(() => hide(true), 'hidden');
});

test('another craft is chosen, and sent round waypoints that are clicked', WITH_SET_UPS, async () => {
  const { page, pointer, watcher, shows, world, setUp, armIfDisarmed } = await play('desktop', [
    '--rig',
    'hovercraft',
  ]);
  await page.selectOption('#rig', 'boat');
  await soon(async () => expect(await page.title()).toMatch('boat'));
  await pointer.tap('#path-open');
  await page.selectOption('#speed', '4');
  await shows('#mode', 'follow');
  const { x, y, width, height } = await page.locator('#map').boundingBox();
  for (const [across, down] of [
    [-50, 50],
    [50, 50],
    [0, -30],
  ]) {
    await page.mouse.click(x + width / 2 + across, y + height / 2 + down);
  }
  await look(page, 'desktop-waypoints');
  await pointer.tap('#path-go');
  await soon(() => expect(watcher.path?.waypoints).toHaveLength(3));

  const passedM = (point) => Math.min(...watcher.trail.map((place) => distance(place, point)));
  watcher.trail.length = 0;
  await setUp(async () => {
    if (!watcher.frame.telemetry.armed) {
      await armIfDisarmed(() => pointer.press('#arm'), pointer.release);
      await page.click('#modes button:text-is("path")');
    }
    await world(() => expect(Math.max(...watcher.path.waypoints.map(passedM))).toBeLessThan(0.3));
  });
});

test('the page says how far off home is, and its button moves home to the craft', WITH_SET_UPS, async () => {
  const { page, pointer, watcher, shows } = await play('desktop', ['gps-path']);
  await shows('#home-text', /^Home is [3-9] m away$/);
  const { home: launch } = watcher.frame.telemetry;
  watcher.trail.length = 0;
  await pointer.tap('#set-home');
  await soon(() => expect(watcher.events.filter(({ kind }) => kind === 'home')).toHaveLength(1));
  await soon(() => expect(watcher.frame.telemetry.home).not.toEqual(launch));
  const { home } = watcher.frame.telemetry;
  // The craft has driven on since the press.
  const awayM = watcher.trail.map((placeM) => distance({ x: home.xM, y: home.yM }, placeM));
  expect(Math.min(...awayM)).toBeLessThan(1);
  await look(page, 'desktop-home');
});

describe.each(['desktop', 'phone'])('on a %s', (screen) => {
  test('a weather is chosen, and the map shows its wind', async () => {
    const { link } = await serve(['sim', 'arrive']);
    const { page } = await browse(link, screen);
    await page.evaluate(() => {
      const map = document.querySelector('#map').getContext('2d');
      const fillText = map.fillText.bind(map);
      window.written = new Set();
      map.fillText = (text, ...place) => {
        window.written.add(text);
        fillText(text, ...place);
      };
    });
    const written = () => page.evaluate(() => [...window.written]);
    await soon(async () => expect(await written()).toContain('current'));
    expect(await written()).not.toContain('wind');
    expect(await page.inputValue('#weather')).toBe('still');

    await page.selectOption('#weather', 'rough');
    await soon(async () =>
      expect(await written()).toEqual(
        expect.arrayContaining(['wind', expect.stringMatching(/^[4-8]\.\d m\/s$/)]),
      ),
    );
    await page.selectOption('#scenario', 'follow');
    await soon(async () => expect(await page.textContent('#description')).toMatch('figure of eight'));
    expect(await page.inputValue('#weather')).toBe('rough');
    await look(page, `${screen}-weather`);
  });
});
