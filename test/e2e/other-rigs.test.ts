// The built command with a rig that lacks a part: on an emulated Uno, and in a browser.
import { expect } from 'vitest';
import { UNOBENCH_NEEDS } from '../../src/benchmarks/unobench/index.js';
import { look } from '../cockpit/browser.js';
import { play } from '../cockpit/play.js';
import { testNeeding } from '../support/programs.js';
import { comesToStop, drive, LEFT, onBench, PAN, RIGHT, steerUntil, widthUsOn } from './support.js';

const onUno = testNeeding(...UNOBENCH_NEEDS, 'mkfifo');
const SLOW = { timeout: 180_000 };

onUno('a desk turret turns to the marker, and no ESC pin is pulsed', SLOW, async () => {
  const bench = await onBench();
  const run = drive(['--rig', 'desk-turret', '--port', bench.port]);
  await bench.send('blocks 1 60 104 30 30 1');
  const looksLeft = ({ mode, marker }) => mode === 'follow' && marker && widthUsOn(bench, PAN) > 1650;
  await steerUntil(run, 'looking left', { follow: true }, looksLeft);
  expect([...bench.pulsesOn(LEFT), ...bench.pulsesOn(RIGHT)]).toEqual([]);
});

onUno('a fixed camera searches with the hull, and no servo pin is pulsed', SLOW, async () => {
  const bench = await onBench();
  const run = drive(['--rig', 'fixed-camera', '--port', bench.port]);
  const turning = () => widthUsOn(bench, LEFT) < 1450 && widthUsOn(bench, RIGHT) > 1550;
  await steerUntil(run, 'turning left', { follow: true }, turning);
  run.press('b');
  await comesToStop(bench);
  expect(bench.pulsesOn(PAN)).toEqual([]);
});

testNeeding('chromium')('the cockpit gives each rig its own scenario and controls', SLOW, async () => {
  const { page, shows } = await play('desktop', ['--rig', 'fixed-camera']);
  const visible = (selector) => page.locator(`${selector}:visible`).allTextContents();
  await shows('#lock', 'Locked');
  expect(await visible('.stick')).toEqual(['Drive']);
  await look(page, 'fixed-camera');

  await page.selectOption('#rig', 'desk-turret');
  await shows('#reason', 'Keeping the camera on the marker');
  expect(await page.inputValue('#scenario')).toBe('track');
  expect(await visible('.stick')).toEqual(['Turret']);
  expect(await visible('#modes button')).toEqual(['manual', 'follow']);
  expect(await page.locator('#scenario option').allTextContents()).not.toContain('arrive');
  await look(page, 'desk-turret');

  await page.selectOption('#rig', 'small-table');
  await shows('#description', 'air table');
  await shows('#reason', 'Holding the standoff');
  await look(page, 'small-table');
});
