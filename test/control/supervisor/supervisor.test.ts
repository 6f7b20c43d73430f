import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DRIVING_MODES } from '../../../src/control/inputs.js';
import { wordedFor } from '../../../src/control/phrases.js';
import { AT_REST } from '../../../src/control/sensing/controls.js';
import { rigWith } from '../../support/rigs.js';
import { ControlHarness, sighting } from '../harness.js';
import { FULLY_FITTED } from '../rigs.js';

const boat = rigWith({});
const fitted = rigWith(FULLY_FITTED);

describe('arming', () => {
  test('waits out the ESC arming time, and needs no sensor', () => {
    const harness = new ControlHarness(fitted);
    harness.imu = harness.camera = harness.position = null;
    harness.run(1.9);
    harness.press('arm');
    expect(harness.status).toMatchObject({
      armed: false,
      ready: false,
      reason: expect.stringMatching(/ESCs/),
    });
    harness.run(0.2);
    expect(harness.status).toMatchObject({ armed: false, ready: true });
    harness.press('arm');
    harness.move({ thrust: 1 });
    harness.run(5);
    expect(harness.thrusting).toBe(true);
    expect(harness.status.faults).toEqual(['imu-lost', 'camera-lost', 'position-lost', 'no-fence']);
    expect(harness.status.warnings).toHaveLength(4);
  });

  test.each([
    ['thrust', /throttle/],
    ['turn', /steering/],
    ['leftKey', /left thruster key/],
    ['rightKey', /right thruster key/],
    ['aimTilt', /turret/],
  ])('is refused while %s is held, and names it', (control, name) => {
    const harness = new ControlHarness(boat);
    harness.move({ [control]: 0.7 });
    expect(harness.run(3, () => harness.press('arm').command.armed || harness.thrusting)).toBe(false);
    expect(harness.status.reason).toMatch(name);
    expect(wordedFor('gamepad', harness.status.reason)).toMatch(/twinhelm calibrate/);
    harness.move();
    harness.run(1);
    expect(harness.status).toMatchObject({ armed: false, ready: true });
  });

  test('is blocked by an open kill switch, but not by the trip that it left', () => {
    const harness = new ControlHarness(fitted).start();
    harness.board = { ...harness.board, killSwitchOpen: true, trip: 'The kill switch opened.' };
    harness.tick();
    expect(harness.press('arm').command.armed).toBe(false);
    harness.board = { ...harness.board, killSwitchOpen: false };
    harness.run(1);
    expect(harness.status).toMatchObject({
      armed: false,
      ready: true,
      reason: expect.stringMatching(/kill switch/),
    });
    expect(harness.press('arm').command.armed).toBe(true);
  });

  test.each([
    [['arm', 'follow'], 'follow'],
    [['follow', 'arm'], 'manual'],
    [['arm', 'follow', 'stop'], 'disarmed'],
    [['stop', 'arm', 'follow'], 'disarmed'],
  ])('with %j in one tick ends in %s', (buttons, mode) => {
    const harness = new ControlHarness(boat);
    harness.run(3);
    harness.press(...buttons);
    expect(harness.status.mode).toBe(mode);
  });
});

describe('choosing a mode', () => {
  test.each([
    ['seek', {}, /no home/],
    ['return', {}, /no home/],
    ['path', {}, /no position source/],
    ['path', { ...FULLY_FITTED, 'path.waypoints_m': null }, /no path/],
    ['follow', { 'tracker.type': 'none' }, /no camera/],
    ['hold', { 'tracker.type': 'none' }, /no camera/],
    ['stabilized', { 'imu.type': 'none' }, /no IMU/],
  ])('%s is refused by a rig that cannot do it', (mode, changes, why) => {
    const harness = new ControlHarness(rigWith(changes)).start();
    harness.camera = null;
    expect(harness.press(mode).events[0]).toMatchObject({
      kind: 'refused',
      text: expect.stringMatching(why),
    });
    expect(harness.status).toMatchObject({ mode: 'manual', reason: expect.stringMatching(why) });
  });

  test('is refused while a fault would end it, or a stick would take over', () => {
    const harness = new ControlHarness(boat).start();
    harness.move({ turn: 0.5 });
    harness.press('follow');
    expect(harness.status).toMatchObject({ mode: 'manual', reason: expect.stringMatching(/let go/) });
    harness.move();
    harness.problems.camera = 'The Pixy2 does not answer.';
    harness.run(3);
    harness.press('follow');
    expect(harness.status.reason).toBe('Cannot start follow: the Pixy2 does not answer.');
  });

  test('a thrust control takes over at once, and the aim does not', () => {
    const harness = new ControlHarness(boat).start('follow');
    harness.move({ aimPan: 1 });
    harness.run(0.2);
    expect(harness.status.mode).toBe('follow');
    harness.move({ leftKey: 1 });
    harness.tick();
    expect(harness.status.mode).toBe('manual');
  });

  test('a path or gains that make no sense are refused, and change nothing', () => {
    const harness = new ControlHarness(fitted).start('path');
    const { events } = harness.press(
      { kind: 'path', shape: { kind: 'waypoints', waypoints: [], origin: null } },
      { kind: 'path', shape: { kind: 'spiral' } },
      { kind: 'gains', gains: { yawRate: -1, heading: 1, position: 1 } },
    );
    expect(events.filter((event) => event.kind === 'refused')).toHaveLength(3);
    expect(harness.state.modeState).toMatchObject({ mode: 'path', path: null, gains: fitted.control.gains });
  });
});

describe('a silent operator', () => {
  test('may hold a stick still for 10 s, but thrust stops at 15 s until it is let go', () => {
    const harness = new ControlHarness(boat).start();
    harness.move({ thrust: 0.7 });
    harness.run(0.1);
    expect(harness.run(14.8, () => !harness.thrusting)).toBe(false);
    expect(harness.run(0.2, () => !harness.thrusting)).toBe(true);
    harness.move({ thrust: 0.8 });
    expect(harness.run(1, () => harness.thrusting)).toBe(false);
    expect(harness.status.reason).toMatch(/silent/);
    harness.move();
    harness.tick();
    harness.move({ thrust: 0.8 });
    expect(harness.run(0.1, () => harness.thrusting)).toBe(true);
  });

  test('ends an automatic mode after the set time, counted from the last sign', () => {
    const harness = new ControlHarness(rigWith({ 'safety.unattended_s': 4 })).start('hold');
    harness.run(3);
    harness.move();
    expect(harness.run(3.9, () => !harness.status.armed)).toBe(false);
    expect(harness.run(0.2, () => !harness.status.armed)).toBe(true);
  });
});

describe('sensors', () => {
  test('frames that arrive late are dropped, and thrust waits for fresh ones', () => {
    const harness = new ControlHarness(boat).start('follow');
    harness.run(1);
    const frame = harness.camera;
    harness.camera = null;
    harness.run(1);
    const backlog = [0.9, 0.8, 0.7].map((ageS) => ({ ...frame, capturedAtS: harness.timeS - ageS }));
    harness.tick({ camera: { problem: null, samples: backlog } });
    expect(harness.thrusting).toBe(false);
    expect(harness.status.sensors.camera.state).toBe('fault');
    harness.camera = frame;
    expect(harness.run(1, () => harness.thrusting)).toBe(true);
  });

  test.each([
    [0.15, 0.32, true],
    [0.25, 0.44, true],
    [0.15, 0.36, false],
  ])('with a delay of %d s, frames that are %d s old either lock or are a fault', (delayS, ageS, locks) => {
    const harness = new ControlHarness(rigWith({ 'tracker.delay_s': delayS }));
    for (let i = 0; i < 50; i++) {
      const samples = [{ ...harness.camera, capturedAtS: harness.timeS + harness.tickS - ageS }];
      harness.tick({ camera: { problem: null, samples } });
    }
    expect(harness.status.sensors.camera.state).toBe(locks ? 'ok' : 'fault');
    expect(harness.status.lock).toBe(locks ? 'green' : 'off');
  });

  test('a mode goes on without a sensor that it does not use', () => {
    const harness = new ControlHarness(rigWith({ ...FULLY_FITTED, fence: null })).start('follow');
    harness.position = null;
    harness.run(3);
    expect(harness.status).toMatchObject({ mode: 'follow', warnings: [expect.stringMatching(/position/)] });
  });

  test('hold needs the sensor that it began with', () => {
    const harness = new ControlHarness(rigWith({ ...FULLY_FITTED, fence: null }));
    harness.camera = { sightings: [] };
    harness.start('hold').camera = null;
    harness.run(3);
    expect(harness.status.mode).toBe('hold');
    harness.position = null;
    harness.run(3);
    expect(harness.status.mode).toBe('manual');
  });
});

describe('the battery', () => {
  test('may sag for a second, again and again', () => {
    const harness = new ControlHarness(fitted).start('hold');
    for (const batteryV of [9, 12, 9, 12, 9, 12, 9, 12]) {
      harness.board = { ...harness.board, batteryV };
      harness.run(1.2);
    }
    expect(harness.status).toMatchObject({ mode: 'hold', warnings: [] });
  });

  test('stops a craft that has no home, and stays low when the load comes off', () => {
    const harness = new ControlHarness(rigWith({ ...FULLY_FITTED, home: null })).start('follow');
    harness.run(1.5);
    harness.board = { ...harness.board, batteryV: 10.3 };
    harness.run(4.1);
    expect(harness.status).toMatchObject({
      mode: 'manual',
      reason: expect.stringMatching(/battery is low.*no home/),
    });
    expect(harness.thrusting).toBe(false);
    harness.board = { ...harness.board, batteryV: 10.6 };
    harness.run(3);
    harness.press('follow');
    expect(harness.status.mode).toBe('manual');
  });
});

describe('fuel', () => {
  const tank = rigWith({ 'fuel.capacity_s': 10, 'thrusters.slew_per_s': 100 });

  test.each([
    [{ leftKey: 1 }, 10],
    [{ leftKey: 1, rightKey: 1 }, 5],
  ])('with %j held lasts %d s, and only a reset while disarmed refills it', (keys, lastsS) => {
    const harness = new ControlHarness(tank).start();
    harness.move(keys);
    harness.run(lastsS - 0.2);
    harness.press('reset');
    expect(harness.status.fuel).toBeLessThan(10);
    expect(harness.thrusting).toBe(true);
    harness.run(0.5);
    harness.move();
    harness.press('arm');
    expect(harness.status).toMatchObject({ armed: false, fuel: 0, reason: expect.stringMatching(/fuel/) });
    harness.press('reset');
    expect(harness.status.ready).toBe(true);
    expect(harness.status.fuel).toBeCloseTo(100);
  });
});

describe('on a desk, where thrust changes nothing', () => {
  test('manual goes on with a warning', () => {
    const harness = new ControlHarness(boat).start();
    harness.move({ turn: 1 });
    harness.run(12);
    expect(harness.thrusting).toBe(true);
    expect(harness.status.warnings).toEqual([expect.stringMatching(/stuck/)]);
    harness.press('stabilized');
    expect(harness.run(5, () => harness.status.mode !== 'stabilized')).toBe(false);
  });

  test.each([
    ['stabilized', { turn: 0.5 }],
    ['follow', {}],
  ])('%s works for several seconds before it ends', (mode, controls) => {
    const harness = new ControlHarness(boat).start(mode);
    harness.move(controls);
    expect(harness.run(7, () => harness.status.mode !== mode)).toBe(false);
    expect(harness.thrusting).toBe(true);
    harness.run(6);
    expect(harness.status).toMatchObject({ armed: false, reason: expect.stringMatching(/stuck/) });
  });
});

test('a slow craft with a poor GPS is not taken for stuck', () => {
  const harness = new ControlHarness(
    rigWith({ 'position.type': 'nmea', 'position.port': '/dev/ttyUSB1', 'position.noise_m': 3 }),
  );
  const northOf = (metres) => ({
    kind: 'earth',
    place: { latRad: metres / 6.4e6, lonRad: 0 },
    velocityMps: null,
  });
  harness.position = northOf(0);
  harness.start('stabilized');
  for (let s = 0; s < 40; s++) {
    harness.move({ thrust: 1 });
    harness.position = northOf(0.3 * s);
    harness.run(1);
  }
  expect(harness.status.mode).toBe('stabilized');
});

test('a steady state makes no events', () => {
  const harness = new ControlHarness(fitted).start('follow');
  harness.run(1);
  harness.events = [];
  harness.run(4);
  expect(harness.events).toEqual([]);
});

test('whatever comes in, the state stays plain and finite, and each change is an event', () => {
  const wild = fc.oneof(fc.double(), fc.double({ min: -2, max: 2 }), fc.constant(0));
  const vector = fc.record({ x: wild, y: wild, z: wild });
  const set = (field, values) => values.map((value) => (harness) => (harness[field] = value));
  const happening = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom('arm', 'arm', 'stop', 'reset', ...DRIVING_MODES) },
    { weight: 3, arbitrary: fc.constant((harness) => Object.assign(harness, healthy(harness))) },
    set('imu', fc.option(fc.record({ gyroRadps: vector, accelMps2: vector }))),
    set(
      'camera',
      fc.option(
        fc
          .tuple(wild, wild)
          .map(([range, bearingRad]) => ({ sightings: [{ ...sighting(1, range), bearingRad }] })),
      ),
    ),
    set(
      'position',
      fc.option(fc.record({ kind: fc.constant('metres'), positionM: vector, headingRad: wild })),
    ),
    fc.tuple(fc.constantFrom(...Object.keys(AT_REST)), wild).map(
      ([name, value]) =>
        (harness) =>
          harness.move({ [name]: value }),
    ),
    wild.map((batteryV) => (harness) => (harness.board = { ...harness.board, batteryV })),
    fc.constantFrom(-0.02, -1, 3).map((jumpS) => (harness) => (harness.timeS += jumpS)),
  );
  const healthy = () => {
    const { imu, camera, position, board, operator } = new ControlHarness(fitted);
    return { imu, camera, position, board, operator };
  };
  const shown = ({ link, ready, armed, mode, reason, marker }) =>
    [link, ready, armed, mode, reason, !marker].join();

  fc.assert(
    fc.property(fc.array(happening, { minLength: 15, maxLength: 30 }), (happenings) => {
      const harness = new ControlHarness(fitted).start();
      for (const next of happenings) {
        if (typeof next !== 'string') next(harness);
        for (let i = 0; i < 6; i++) {
          const before = harness.status;
          const { command, events } =
            typeof next === 'string' && i === 0 ? harness.press(next) : harness.tick();
          if (command.armed && !before.armed && next !== 'arm') throw new Error('It armed by itself');
          if (!command.armed && harness.thrusting) throw new Error('Thrust while disarmed');
          if (events.length === 0 && shown(harness.status) !== shown(before))
            throw new Error('An untold change');
          if (/not a number/.test(harness.status.reason)) throw new Error('The estimator was upset');
        }
        JSON.stringify(harness.state, (key, value) => {
          const plain = typeof value === 'number' ? Number.isFinite(value) : value !== undefined;
          if (!plain) throw new Error(`${key} is ${value}`);
          return value;
        });
      }
    }),
    { seed: 3, numRuns: Number(process.env.SAFETY_RUNS ?? 40) },
  );
});

test('an estimator whose values are no longer numbers is started afresh, disarmed, and home is kept', () => {
  const harness = new ControlHarness(rigWith({ ...FULLY_FITTED, home: { type: 'arming-position' } }));
  harness.position = { ...harness.position, positionM: { x: 3, y: 4 } };
  harness.start('stabilized');
  const { homeM, fence } = harness.status.estimate;
  expect(homeM.x).toBeCloseTo(3);
  harness.state = {
    ...harness.state,
    estimator: { ...harness.state.estimator, thrustN: { left: NaN, right: 0 } },
  };
  const { command, events } = harness.tick();
  expect(command).toMatchObject({ armed: false, left: 0, right: 0 });
  expect(events[0]).toMatchObject({ kind: 'mode', mode: 'disarmed', code: 'not-finite' });
  expect(harness.status).toMatchObject({
    reason: expect.stringMatching(/not a number/),
    estimate: { homeM, fence },
  });
  harness.start('follow').run(1);
  expect(harness.thrusting).toBe(true);
});

test('each change of mode carries a code', () => {
  const harness = new ControlHarness(boat).start('follow');
  harness.move({ thrust: 1 });
  harness.tick();
  harness.press('stop');
  expect(harness.events.filter(({ kind }) => kind === 'mode').map(({ mode, code }) => [mode, code])).toEqual([
    ['manual', 'chosen'],
    ['follow', 'chosen'],
    ['manual', 'takeover'],
    ['disarmed', 'stopped'],
  ]);
});

test('a mode is judged by the estimate of the tick in which it is chosen', () => {
  const harness = new ControlHarness(rigWith({ ...FULLY_FITTED, fence: null }));
  harness.position = null;
  harness.camera = { sightings: [] };
  harness.start().camera = { sightings: [sighting(1, 4)] };
  harness.run(0.04);
  // With no fix, hold needs a lock, and this tick's frame is the one that gives it.
  expect(harness.status.marker).toBeNull();
  harness.press('hold');
  expect(harness.status.mode).toBe('hold');
});
