// Fingers on a phone. The marker's handle shows where the map has put a place that does not move.
import { expect } from 'vitest';
import { testNeeding } from '../support/programs.js';
import { play } from './play.js';
import { soon } from './support.js';
import { centreOf, expectInView, fingersOn, recordControls, SIZES } from './touch.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 300_000 };

test('a finger pans the map and a pinch zooms it, with a stick held, and never the page', SLOW, async () => {
  const { page, shows, watcher } = await play('phone', ['arrive']);
  const fingers = await fingersOn(page);
  const controls = await recordControls(page);
  await shows('#lock', 'Locked');
  watcher.send({ kind: 'pause', paused: true });
  await shows('#pause', 'Play');
  const map = await centreOf(page, '#map');
  const marker = () => centreOf(page, '.handle');

  await fingers.press(0, await centreOf(page, '#aim-stick'));
  await fingers.moveBy([[0, 0, -30]]);
  // The first drag ends the view's own following, so that the second is all that moves it.
  await fingers.press(1, { x: map.x - 150, y: map.y });
  await fingers.moveBy([[1, 0, 60]]);
  await page.evaluate(() => new Promise((done) => setTimeout(() => requestAnimationFrame(done), 200)));
  const start = await marker();
  await fingers.moveBy([[1, map.x - 30 - start.x, map.y - start.y]]);
  await soon(async () => expect((await marker()).x).toBeCloseTo(map.x - 30, -1));
  await fingers.lift(1);

  // One finger lands on the marker, and must pinch rather than drag it.
  await fingers.press(1, await marker());
  await fingers.press(2, { x: map.x + 30, y: map.y });
  await fingers.moveBy([[2, 0, 1]]);
  await fingers.lift(1, 2);
  await fingers.press(1, { x: map.x + 20, y: map.y - 20 });
  await fingers.press(2, { x: map.x + 20, y: map.y + 20 });
  await fingers.moveBy([
    [1, 0, -20],
    [2, 0, 20],
  ]);
  await soon(async () => expect((await marker()).x).toBeCloseTo(map.x - 80, -1));
  await fingers.lift(1, 2);
  expect((await controls()).at(-1).aimTilt).toBeGreaterThan(0.5);
  await fingers.lift(0);

  for (const selector of ['#status', '#modes', '#map']) {
    const { x, y } = await centreOf(page, selector);
    await fingers.press(1, { x: x - 15, y });
    await fingers.press(2, { x: x + 15, y });
    await fingers.moveBy([
      [1, -100, 0],
      [2, 100, 0],
    ]);
    await fingers.lift(1, 2);
  }
  await fingers.session.send('Input.synthesizeTapGesture', {
    ...(await centreOf(page, '#reason')),
    tapCount: 2,
  });
  expect(await page.evaluate(() => visualViewport.scale)).toBe(1);

  // As in a browser that is set to allow every zoom.
  const markup = await (await page.request.get(page.url())).text();
  await page.route(page.url(), (route) =>
    route.fulfill({
      contentType: 'text/html',
      body: markup.replace('maximum-scale=1, user-scalable=no,', ''),
    }),
  );
  await page.reload();
  await soon(async () => {
    await fingers.session.send('Emulation.setPageScaleFactor', { pageScaleFactor: 3 });
    expect(await page.evaluate(() => visualViewport.scale)).toBe(3);
  });
  await expectInView(page, '#stop');
});

test('turning the phone, or any other interruption, releases a held stick', SLOW, async () => {
  const { page, watcher, world, setUp, expectStop, armIfDisarmed } = await play('phone', ['arrive']);
  const fingers = await fingersOn(page);
  const controls = await recordControls(page);
  await soon(() => expect(watcher.frame.telemetry.armed).toBe(true));
  const fire = (name) => page.evaluate((type) => dispatchEvent(new Event(type)), name);
  const interruptions = [
    () => page.setViewportSize(SIZES[1]),
    () => page.setViewportSize({ width: 844, height: 300 }),
    () => fire('orientationchange'),
    () => fire('blur'),
  ];

  const driveAhead = () =>
    setUp(async () => {
      await fingers.lift(0);
      await armIfDisarmed(
        async () => fingers.press(1, await centreOf(page, '#arm')),
        () => fingers.lift(1),
      );
      await fingers.press(0, await centreOf(page, '#drive-stick'));
      await fingers.moveBy([[0, 0, -18]]);
      await world(({ leftN, rightN }) => {
        expect(watcher.frame.telemetry.mode).toBe('manual');
        expect(Math.min(leftN, rightN)).toBeGreaterThan(0.3);
      });
    });
  for (const interrupt of interruptions) {
    await driveAhead();
    await expectStop(async () => {
      await interrupt();
      await fingers.moveBy([[0, 2, -4]]);
    });
    expect((await controls()).at(-1).thrust).toBe(0);
  }
  await driveAhead();
  await expectStop(() => fingers.cancel());
  expect((await controls()).filter(({ thrust }) => thrust < 0)).toEqual([]);
});

test('buttons, cards and lists answer a second finger, once', SLOW, async () => {
  const { page, watcher, shows, setUp, armIfDisarmed } = await play('phone');
  const fingers = await fingersOn(page);
  await shows('#mode', 'follow');
  await fingers.press(0, await centreOf(page, '#aim-stick'));
  await setUp(async () => {
    await armIfDisarmed(
      async () => fingers.press(1, await centreOf(page, '#arm')),
      () => fingers.lift(1),
    );
    await fingers.tap(1, '#modes button:text-is("stabilized")');
    await shows('#mode', 'stabilized');
  });
  await fingers.tap(1, '#stop');
  await soon(() => expect(watcher.frame.telemetry.armed).toBe(false));
  await fingers.tap(1, '#fault-card summary');
  await fingers.tap(1, '[data-fault="link-cut"]');
  await soon(() => expect(watcher.frame.pace.faults).toEqual(['link-cut']));
  await fingers.tap(1, '#speed');
  await fingers.tap(1, '#speed option[value="0.5"]');
  await soon(() => expect(watcher.frame.pace.speed).toBe(0.5));
  expect(await page.locator('select:open').count()).toBe(0);
  await fingers.tap(1, '#pause');
  await soon(() => expect(watcher.frame.pace.paused).toBe(true));
});
