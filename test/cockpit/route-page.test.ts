// Routes in a browser. Where the boat goes is judged by the simulated world, and so is where things are drawn.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { setKeys } from '../../src/config/edit.js';
import { loadRig, parseRig } from '../../src/config/rig.js';
import { add, blend, distance, scale } from '../../src/control/math/vector.js';
import { cockpitOptions } from '../../src/run/settings.js';
import { startSidecar } from '../../src/sidecar/sidecar.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { testNeeding } from '../support/programs.js';
import { browse, look } from './browser.js';
import { watchLabels } from './labels.js';
import { openPage, serve, soon } from './support.js';

const test = testNeeding('chromium');
const SLOW = { timeout: 300_000 };
/** The GPS wanders, and a pixel is a good part of a metre. */
const NEAR_M = 2.5;

// The GPS has no origin, so the controller counts from its first fix, 25 m from where the world does.
// A page that a busy machine has starved leaves the craft to go on.
const RIG = setKeys(loadRig('boat').text, {
  position: { type: 'nmea', port: '/dev/ttyAMA1' },
  'safety.operator_lost': 'continue',
  'safety.unattended_s': 3600,
});
const BUOYS = { 77: { x: -45, y: -35 }, 88: { x: 10, y: 15 } };
const START = { x: -20, y: -15 };
const LAKE = `format = 1
duration_s = 3600
[craft]
at = [${START.x}, ${START.y}]
${Object.entries(BUOYS)
  .map(([id, { x, y }]) => `[[marker]]\nid = ${id}\nat = [${x}, ${y}]`)
  .join('\n')}
`;
/** The simulated world's origin, and the length of a degree there. */
const toDegrees = ({ x, y }) => ({ latDeg: 51.506 + y / 111_258, lonDeg: -0.1833 + x / 69_432 });
const toMetres = (latDeg, lonDeg) => ({ x: (lonDeg + 0.1833) * 69_432, y: (latDeg - 51.506) * 111_258 });

async function openMap(link, screen) {
  const { page, pointer, shows } = await browse(link, screen);
  const labels = await watchLabels(page);
  /** Finds places of the world on the screen, by two labels whose places are known. */
  async function rulerBy(known) {
    const drawn = await labels();
    const [[aPx, aM], [bPx, bM]] = Object.entries(known).map(([text, atM]) => [drawn[text], atM]);
    const pxPerM = distance(aPx, bPx) / distance(aM, bM);
    const toPx = ({ x, y }) => add(aPx, scale({ x: x - aM.x, y: aM.y - y }, pxPerM));
    return { pxPerM, toPx };
  }
  async function arm() {
    await page.waitForSelector('#arm[data-state="ready"]');
    await pointer.press('#arm');
    await shows('#arm-text', 'Armed');
    await pointer.release();
  }
  async function expectStopInView() {
    const onTop = await page.evaluate(() => {
      const { x, y, width, height } = document.querySelector('#stop').getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2)?.closest('#stop') != null;
    });
    expect(onTop).toBe(true);
  }
  const press = (selector) => page[screen === 'desktop' ? 'click' : 'tap'](selector);
  return { page, pointer, shows, labels, rulerBy, arm, press, expectStopInView };
}

async function atTheLake(screen, rigText = RIG) {
  const cwd = scratchDir();
  writeFileSync(join(cwd, 'rig.toml'), rigText);
  writeFileSync(join(cwd, 'lake.toml'), LAKE);
  const { link } = await serve(['sim', 'lake.toml', '--rig', 'rig.toml'], { cwd });
  const watcher = await openPage(link);
  const map = await openMap(link, screen);
  await map.shows('#driver', 'Demo');
  await soon(() => expect(watcher.frame.telemetry.home).not.toBeNull());
  return { ...map, watcher, cwd };
}

/** Waits for as long as a slow machine takes to simulate a voyage. */
const eventually = (check) => expect.poll(check, { timeout: 200_000, interval: 50 }).toBe(true);
const nearestM = (trail, atM) => Math.min(...trail.map((placeM) => distance(placeM, atM)));

describe.each(['desktop', 'phone'])('on a %s', (screen) => {
  test('a route is drawn, edited, saved and driven', SLOW, async () => {
    const { page, pointer, watcher, cwd, shows, labels, rulerBy, arm, press, expectStopInView } =
      await atTheLake(screen);
    await pointer.tap('#stop');
    await press('#route-open');
    await shows('#route-hint', 'first waypoint');
    for (let count = 0; count < 2; count++) await press('#zoom-in');
    const { toPx } = await rulerBy(BUOYS);
    const [first, slip, astray, third, inserted] = [
      [-24, -22],
      [-32, -12],
      [-8, -6],
      [-2, -22],
      [-13, -26],
    ].map(([x, y]) => ({ x, y }));
    for (const atM of [first, slip, astray]) await pointer.tapAt(toPx(atM));
    await pointer.drag(toPx(astray), toPx(third));
    await pointer.tapAt(toPx(slip));
    await press('#leg-delete');
    await labels();
    await pointer.drag(toPx(blend(first, third, 0.5)), toPx(inserted));
    await press('#leg-speed-more');
    for (let count = 0; count < 5; count++) await press('#leg-wait-more');
    await press('#route-clear');
    await press('#route-undo');
    await page.selectOption('#route-end', 'return');
    await shows('#route-hint', /^3 waypoints, 2\d m, not sent/);
    await pointer.tapAt(toPx(inserted));
    await expectStopInView();
    await look(page, `${screen}-route-editor`);

    const saving = page.waitForEvent('download');
    await press('#route-save');
    await (await saving).saveAs(join(cwd, 'route.csv'));
    const [header, ...rows] = readFileSync(join(cwd, 'route.csv'), 'utf8').trimEnd().split('\n');
    expect(header).toBe('lat,lon,speed_mps,wait_s');
    const wanted = [first, inserted, third];
    const cells = rows.map((row) => row.split(','));
    expect(cells.map((row) => row.slice(2))).toEqual([
      ['', ''],
      [expect.stringMatching(/^0\.\d+$/), '5'],
      ['', ''],
    ]);
    cells.forEach(([lat, lon], at) => expect(distance(toMetres(+lat, +lon), wanted[at])).toBeLessThan(0.7));
    const read = await inProcess(['mission', 'route.csv', '--json'], { cwd });
    expect(JSON.parse(read.stdout).lengthM).toBeCloseTo(2 * distance(first, inserted), -0.5);

    expect(await page.isDisabled('#route-start')).toBe(true);
    await arm();
    await press('#route-start');
    await shows('#mode', 'mission');
    await page.selectOption('#speed', '8');
    await eventually(() => nearestM(watcher.trail, inserted) < NEAR_M);
    await shows('#progress', /^Waypoint [23] of 3, \S+ m to go$/);
    await look(page, `${screen}-route-driven`);
    await eventually(() => nearestM(watcher.trail, third) < NEAR_M);
    expect(nearestM(watcher.trail, first)).toBeLessThan(NEAR_M);
    expect(nearestM(watcher.trail, slip)).toBeGreaterThan(5);
    await eventually(() => distance(watcher.frame.truth.positionM, START) < NEAR_M);
  });

  test('a tap drops a pin, and only its button sends the boat there', SLOW, async () => {
    const { page, pointer, watcher, shows, labels, rulerBy, press } = await atTheLake(
      screen,
      setKeys(RIG, {
        'fence.corners_m': [
          [-22, -18],
          [28, -18],
          [28, 22],
          [0, 22],
          [0, 8],
          [-22, 8],
        ],
      }),
    );
    expect(await page.locator('#modes button').allTextContents()).not.toContain('guided');
    // Moving the map keeps it still from then on.
    const { x, y, width, height } = await page.locator('#map').boundingBox();
    const middlePx = { x: x + width / 2, y: y + height / 2 };
    await pointer.drag(middlePx, add(middlePx, { x: 15, y: 0 }));
    const { toPx, pxPerM } = await rulerBy(BUOYS);
    const { home, fence } = await labels();
    expect(distance(add(home, { x: 0, y: 31 }), toPx(START)) / pxPerM).toBeLessThan(NEAR_M);
    expect(distance(add(fence, { x: 0, y: 13 }), toPx(add(START, { x: 28, y: 22 }))) / pxPerM).toBeLessThan(
      NEAR_M,
    );

    // A longer status moves the map, so each place is found on the screen anew.
    const doubleTap = async (atM) => {
      const atPx = (await rulerBy(BUOYS)).toPx(atM);
      for (let count = 0; count < 2; count++) await pointer.tapAt(atPx);
    };
    const goalM = { x: -8, y: -10 };
    await doubleTap(goalM);
    await shows('#pin-go', /^Go here, 1[234] m$/);
    await look(page, `${screen}-pin`);
    await page.waitForSelector('#pin-go', { state: 'hidden' });
    expect(watcher.events.filter(({ mode }) => mode === 'guided')).toEqual([]);

    await doubleTap({ x: -30, y: 2 });
    await press('#pin-go');
    await shows('#events', 'outside the fence');
    await doubleTap(goalM);
    await press('#pin-go');
    await shows('#progress', /m to go$/);
    await shows('#driver', 'You are driving');
    await look(page, `${screen}-goto`);
    await page.selectOption('#speed', '8');
    await eventually(() => distance(watcher.frame.truth.positionM, goalM) < NEAR_M);
    await shows('#mode', 'hold');
  });
});

test('under an overhead tracker, a route has typed values and is saved in metres', SLOW, async () => {
  const { link } = await serve(['sim', 'path', '--rig', 'air-table']);
  const watcher = await openPage(link);
  const { page, pointer, shows, press } = await openMap(link, 'desktop');
  await shows('#mode', 'path');
  await press('#route-open');
  const { x, y, width, height } = await page.locator('#map').boundingBox();
  await pointer.tapAt({ x: x + width / 2 + 40, y: y + height / 2 - 30 });
  await page.fill('#leg-speed', 'fast');
  // In a field, a driving key must not drive.
  await page.press('#leg-speed', 'ArrowUp');
  await page.press('#leg-speed', 'Enter');
  await shows('#route-hint', 'must be a number');
  await page.fill('#leg-speed', '0,12');
  await page.press('#leg-speed', 'Enter');
  expect(watcher.frame.telemetry.mode).toBe('path');

  const saving = page.waitForEvent('download');
  await press('#route-save');
  const [header, row] = readFileSync(await (await saving).path(), 'utf8').split('\n');
  expect([header, row]).toEqual(['x,y,speed_mps,wait_s', expect.stringMatching(/,0\.12,$/)]);
  await press('#route-start');
  const [xM, yM] = row.split(',').map(Number);
  await shows('#events', 'Now in mission');
  await page.selectOption('#speed', '4');
  await eventually(() => distance(watcher.frame.truth.positionM, { x: xM, y: yM }) < 0.05);
});

test(
  'on a phone on its side, Route gives a craft with no GPS one, and leaves STOP in view',
  SLOW,
  async () => {
    const { link } = await serve(['sim', 'return']);
    const { page, shows, press, expectStopInView } = await openMap(link, 'sideways');
    await shows('#mode', 'manual');
    await press('#route-open');
    await shows('#route-hint', /^\d+ waypoints/);
    await shows('#mode', 'mission');
    await expectStopInView();
    await look(page, 'sideways-route-editor');
    await press('#route-clear');
    await shows('#route-hint', 'first waypoint');
  },
);

/** The cockpit is given no simulator, so it knows only what it would of a real craft. */
async function onRealCraft(waypoints, rigText = RIG) {
  const said = [];
  const sidecar = startSidecar({
    cockpit: cockpitOptions({ cockpitPort: 0 }),
    log: null,
    say: (text) => said.push(text),
  });
  const sim = launchOnWorkbench({
    rig: parseRig(setKeys(rigText, { 'position.origin': { lat_deg: 51.506, lon_deg: -0.1833 } })),
    actions: [{ kind: 'mission', waypoints: waypoints.map(toDegrees) }],
    setting: { markers: [] },
    onTick: sidecar.onTick,
  });
  sidecar.attach(sim.craft);
  onTestFinished(() => sim.close().then(() => sidecar.close()));
  const pacer = sim.realTime();
  const link = await soon(() => /http:\S+/.exec(said.join('\n'))[0]);
  const map = await openMap(link, 'phone');
  await map.shows('#source', 'Real craft');
  await map.shows('#position', /^Position$/);
  return { ...map, sim, pacer, watcher: await openPage(link) };
}

test(
  "on a real craft, a file's 10,000 waypoints are zoomed into by finger, edited and driven",
  SLOW,
  async () => {
    const lanes = Array.from({ length: 9998 }, (_, at) => {
      const [lane, along] = [Math.floor(at / 200), at % 200];
      return { x: 60 + (lane % 2 ? 199 - along : along), y: 4 * lane };
    });
    const [first, second] = [
      { x: 5, y: 5 },
      { x: 25, y: 5 },
    ];
    const { page, pointer, sim, pacer, watcher, shows, labels, rulerBy, arm, press, expectStopInView } =
      await onRealCraft([first, second, ...lanes]);
    await press('#route-open');
    await shows('#route-hint', /^10000 waypoints.*Zoom in/);
    await look(page, 'phone-long-route');
    const whole = await rulerBy({ 1: first, 10000: lanes.at(-1) });

    const { x, y, width, height } = await page.locator('#map').boundingBox();
    const middlePx = { x: x + width / 2, y: y + height / 2 };
    await pointer.drag(middlePx, add(middlePx, { x: 0, y: -30 }));
    await pointer.pinch(add(whole.toPx(first), { x: 0, y: -30 }), middlePx, 6);
    const { toPx, pxPerM } = await rulerBy({ 1: first, 2: second });
    expect(pxPerM / whole.pxPerM).toBeCloseTo(6, 0);
    expect(distance(toPx(first), middlePx)).toBeLessThan(10);
    const moved = { x: -4, y: -9 };
    await pointer.drag(toPx(first), toPx(moved));
    await expectStopInView();
    await press('#zoom-fit');
    expect(await labels()).toHaveProperty('10000');

    await arm();
    await press('#route-start');
    await shows('#mode', 'mission');
    expect(watcher.routes.at(-1).rows.slice(1)).toEqual(watcher.routes[0].rows.slice(1));
    pacer.speed = 8;
    await eventually(() => distance(sim.truth().positionM, moved) < NEAR_M);
    await look(page, 'phone-real-craft');
    await pointer.tap('#stop');
    await soon(() => expect(sim.truth().escsNeutral).toBe(true));
  },
);

test('a route that leaves the fence is not started, and nor is the one before it', SLOW, async () => {
  const [first, second] = [
    { x: -10, y: 0 },
    { x: 10, y: 0 },
  ];
  const { page, pointer, sim, watcher, shows, rulerBy, arm, press } = await onRealCraft(
    [first, second],
    setKeys(RIG, {
      'fence.corners_m': [
        [-15, -5],
        [15, -5],
        [15, 4],
        [-15, 4],
      ],
    }),
  );
  await arm();
  await press('#route-open');
  await pointer.tapAt((await rulerBy({ 1: first, 2: second })).toPx({ x: 0, y: -8 }));
  await press('#route-start');
  await shows('#route-hint', 'Waypoint 3 is outside the fence');
  await look(page, 'phone-route-refused');
  expect(watcher.events.filter(({ mode }) => mode === 'mission')).toEqual([]);
  expect(sim.truth().escsNeutral).toBe(true);
});
