import { describe, expect, test } from 'vitest';
import { rigWith } from '../support/rigs.js';
import { simulateSetup } from './simulate-setup.js';

const BLIND = { 'tracker.type': 'none' };
const wired = (swapped, leftReversed, rightReversed) => ({
  'thrusters.left': { pin: swapped ? 10 : 9, reversed: leftReversed },
  'thrusters.right': { pin: swapped ? 9 : 10, reversed: rightReversed },
});
const WIRINGS = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [4, 2, 1].map((bit) => (bits & bit) !== 0));

/** No rig file can say that a forward-only motor is wired backwards, but a real one can be. */
function withReversed(rig, ...sides) {
  const escs = { ...rig.hardware.escs };
  for (const side of sides) escs[side] = { ...escs[side], reversed: true };
  return { ...rig, hardware: { ...rig.hardware, escs } };
}

describe('the thruster test', () => {
  describe.each(['boat', 'air-table'])('on the %s', (preset) => {
    test.each(WIRINGS)('swapped: %s, left reversed: %s, right reversed: %s', async (...wiring) => {
      const trueRig = rigWith({ ...BLIND, ...wired(...wiring) }, preset);
      const workbench = simulateSetup({
        rig: rigWith({ ...BLIND, ...wired(true, false, true) }, preset),
        trueRig,
      });
      const { rig } = await workbench.calibrate(['thrusters']);
      expect(rig.hardware.escs).toEqual(trueRig.hardware.escs);
      expect(Math.hypot(...Object.values(workbench.world.truth().positionM))).toBeLessThan(0.7);
    });
  });

  test.each([
    ['three times as heavy', { 'craft.mass_kg': 7.5, 'craft.inertia_kgm2': 0.24 }],
    ['five times as strong', { 'thrusters.max_forward_n': 20, 'thrusters.max_reverse_n': 15 }],
  ])('a boat %s as its file says, rocking, with an unknown gyro bias', async (_name, built) => {
    const trueRig = rigWith({ ...BLIND, ...built, ...wired(true, true, false) });
    const workbench = simulateSetup({
      rig: rigWith(BLIND),
      trueRig,
      flaws: { gyroBiasRadps: { x: 0.1, y: -0.3, z: 0.3 } },
    });
    workbench.world.swing('pitch', { amplitudeRad: 0.06, hz: 0.6 });
    const { rig } = await workbench.calibrate(['thrusters']);
    expect(rig.hardware.escs).toEqual(trueRig.hardware.escs);
    expect(Math.hypot(...Object.values(workbench.world.truth().positionM))).toBeLessThan(1);
  });

  test.each([
    [['left'], 'The one on pin 9 pushes backwards'],
    [['right'], 'The one on pin 10 pushes backwards'],
    [['left', 'right'], 'Each pushes backwards'],
  ])(
    'forward-only motors wired backwards (%s) are named, since no setting fixes them',
    async (sides, message) => {
      const rig = rigWith(BLIND, 'hovercraft');
      await expect(
        simulateSetup({ rig, trueRig: withReversed(rig, ...sides) }).calibrate(['thrusters']),
      ).rejects.toThrow(message);
    },
  );

  test('a thruster that does nothing is named', async () => {
    const workbench = simulateSetup();
    workbench.faults.set('right-fouled');
    await expect(workbench.calibrate(['thrusters'])).rejects.toThrow(
      'The thruster on pin 10 did not turn the craft',
    );
  });

  test.each([
    ['without leave', 'No motor was turned', { answers: { '--run-thrusters': false } }],
    ['on stock Firmata', 'cannot stop the motors if this computer crashes', { board: 'stock' }],
    ['with the IMU upside down', 'calibrate imu', { trueRig: rigWith({ 'imu.up': '-z' }) }],
    [
      'with the kill switch open',
      'kill switch is open',
      { rig: rigWith({ 'kill_switch.pin': 2 }), trueRig: rigWith() },
    ],
  ])('nothing turns %s', async (_name, message, options) => {
    const workbench = simulateSetup(options);
    const pulses = workbench.pins.record(9, 10);
    await expect(workbench.calibrate(['thrusters'], { allowStockFirmata: true })).rejects.toThrow(message);
    expect(new Set(pulses.map(({ widthUs }) => widthUs))).toEqual(new Set([1500]));
  });

  const fault = (name) => (workbench) => workbench.faults.set(name);
  const stall = (workbench) => {
    workbench.faults.set('host-frozen');
    workbench.clock.after(0.5, () => workbench.faults.set('host-frozen', false));
  };
  test.each([
    ['B', 0.025, /B was pressed on the gamepad/, (workbench) => workbench.pad.press('b')],
    ['a key', 0.025, /a key/, (workbench) => workbench.person.pressKey()],
    ['a signal', 0.025, /your request/, (_workbench, stopping) => stopping.abort()],
    ['losing the pad', 0.025, /disconnected/, fault('pad-unplugged')],
    ['the kill switch', 0.03, /kill switch/, fault('kill-switch')],
    ['a cut cable', 0.2, /fell silent/, fault('link-cut')],
    ['a stalled computer', 0.2, /stalled|too late|fell silent/, stall],
  ])('%s stops a running thruster within %d s, for good', async (_name, withinS, message, interrupt) => {
    const workbench = simulateSetup({ rig: rigWith({ ...BLIND, 'kill_switch.pin': 2 }) });
    const stopping = new AbortController();
    const pulses = workbench.pins.record(9, 10);
    let atS;
    const unwatch = workbench.pins.watch(({ pin, widthUs, timeS }) => {
      if (pin !== 9 || widthUs === 1500) return;
      unwatch();
      atS = timeS + 0.03;
      workbench.clock.after(0.03, () => interrupt(workbench, stopping));
    });
    await expect(workbench.calibrate(['thrusters'], { signal: stopping.signal })).rejects.toThrow(message);
    workbench.clock.advance(1);
    expect(pulses.findLast(({ widthUs }) => widthUs !== 1500).timeS).toBeLessThan(atS + withinS);
    expect(pulses.at(-1).timeS).toBeGreaterThan(atS + 0.5);
  });
});

describe('teaching the ESCs their range', () => {
  const rig = rigWith(BLIND, 'hovercraft');
  function watchThrottle({ pins, world }) {
    const seen = { max: 0 };
    pins.watch(() => (seen.max = Math.max(seen.max, world.left.esc.throttle, world.right.esc.throttle)));
    return seen;
  }

  test('they learn it, and no motor turns', async () => {
    const trueRig = rigWith({ ...BLIND, 'thrusters.min_us': 1148, 'thrusters.max_us': 1832 }, 'hovercraft');
    const workbench = simulateSetup({ rig, trueRig });
    const throttle = watchThrottle(workbench);
    workbench.person.onTask = ({ kind }) =>
      kind === 'connect-escs' && workbench.clock.after(3, workbench.person.pressKey);
    await workbench.calibrate(['escs']);
    for (const { esc } of [workbench.world.left, workbench.world.right]) {
      expect(esc).toMatchObject({ stopUs: 1000, maxUs: 2000, state: 'armed' });
    }
    expect(throttle.max).toBe(0);
    expect(workbench.clock.nowS()).toBeLessThan(20);
  });

  test('if they had power and propellers after all, the pulse gets nowhere near full', async () => {
    const workbench = simulateSetup({ rig, cooperates: false });
    const throttle = watchThrottle(workbench);
    await expect(workbench.calibrate(['escs'])).rejects.toThrow('may have power');
    expect(throttle.max).toBeGreaterThan(0);
    expect(throttle.max).toBeLessThan(0.5);
  });

  test.each(['--propellers-off', '--escs-unpowered'])(
    'no pulse is sent unless %s is confirmed',
    async (flag) => {
      const workbench = simulateSetup({ rig, answers: { [flag]: false } });
      const pulses = workbench.pins.record(9, 10);
      await expect(workbench.calibrate(['escs'])).rejects.toThrow('No motor was turned');
      expect(pulses).toEqual([]);
    },
  );

  test('reversible ESCs are refused', async () => {
    await expect(simulateSetup().calibrate(['escs'])).rejects.toThrow('only forward-only ESCs');
  });
});
