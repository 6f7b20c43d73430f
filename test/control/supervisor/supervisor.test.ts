import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DRIVING_MODES } from '../../../src/control/inputs.js';
import { AT_REST } from '../../../src/control/sensing/controls.js';
import { rigWith } from '../../support/rigs.js';
import { Desk, sighting } from '../harness.js';
import { FULLY_FITTED } from '../rigs.js';

const boat = rigWith({});
const fitted = rigWith(FULLY_FITTED);

describe('arming', () => {
  test('waits out the ESC arming time, and needs no sensor', () => {
    const desk = new Desk(fitted);
    desk.imu = desk.camera = desk.position = null;
    desk.run(1.9);
    desk.press('arm');
    expect(desk.status).toMatchObject({ armed: false, ready: false, reason: expect.stringMatching(/ESCs/) });
    desk.run(0.2);
    expect(desk.status).toMatchObject({ armed: false, ready: true });
    desk.press('arm');
    desk.move({ thrust: 1 });
    desk.run(5);
    expect(desk.thrusting).toBe(true);
    expect(desk.status.warnings).toHaveLength(3);
  });

  test.each([
    ['thrust', /throttle \(left stick\)/],
    ['turn', /left stick/],
    ['leftKey', /left thruster key/],
    ['rightKey', /right thruster key/],
    ['aimTilt', /right stick/],
  ])('is refused while %s is held, and names it', (control, name) => {
    const desk = new Desk(boat);
    desk.move({ [control]: 0.7 });
    expect(desk.run(3, () => desk.press('arm').command.armed || desk.thrusting)).toBe(false);
    expect(desk.status.reason).toMatch(name);
    expect(desk.status.reason).toMatch(/twinhelm calibrate/);
    desk.move();
    desk.run(1);
    expect(desk.status).toMatchObject({ armed: false, ready: true });
  });

  test('is blocked by an open kill switch, but not by the trip that it left', () => {
    const desk = new Desk(fitted).start();
    desk.board = { ...desk.board, killSwitchOpen: true, trip: 'The kill switch opened.' };
    desk.tick();
    expect(desk.press('arm').command.armed).toBe(false);
    desk.board = { ...desk.board, killSwitchOpen: false };
    desk.run(1);
    expect(desk.status).toMatchObject({
      armed: false,
      ready: true,
      reason: expect.stringMatching(/kill switch/),
    });
    expect(desk.press('arm').command.armed).toBe(true);
  });

  test.each([
    [['arm', 'follow'], 'follow'],
    [['follow', 'arm'], 'manual'],
    [['arm', 'follow', 'stop'], 'disarmed'],
    [['stop', 'arm', 'follow'], 'disarmed'],
  ])('with %j in one tick ends in %s', (buttons, mode) => {
    const desk = new Desk(boat);
    desk.run(3);
    desk.press(...buttons);
    expect(desk.status.mode).toBe(mode);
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
    const desk = new Desk(rigWith(changes)).start();
    desk.camera = null;
    expect(desk.press(mode).events[0]).toMatchObject({ kind: 'refused', text: expect.stringMatching(why) });
    expect(desk.status).toMatchObject({ mode: 'manual', reason: expect.stringMatching(why) });
  });

  test('is refused while a fault would end it, or a stick would take over', () => {
    const desk = new Desk(boat).start();
    desk.move({ turn: 0.5 });
    desk.press('follow');
    expect(desk.status).toMatchObject({ mode: 'manual', reason: expect.stringMatching(/let go/) });
    desk.move();
    desk.problems.camera = 'The Pixy2 does not answer.';
    desk.run(3);
    desk.press('follow');
    expect(desk.status.reason).toBe('Cannot start follow: the Pixy2 does not answer.');
  });

  test('a thrust control takes over at once, and the aim does not', () => {
    const desk = new Desk(boat).start('follow');
    desk.move({ aimPan: 1 });
    desk.run(0.2);
    expect(desk.status.mode).toBe('follow');
    desk.move({ leftKey: 1 });
    desk.tick();
    expect(desk.status.mode).toBe('manual');
  });

  test('a path or gains that make no sense are refused, and change nothing', () => {
    const desk = new Desk(fitted).start('path');
    const { events } = desk.press(
      { kind: 'path', shape: { kind: 'waypoints', waypoints: [], origin: null } },
      { kind: 'path', shape: { kind: 'spiral' } },
      { kind: 'gains', gains: { yawRate: -1, heading: 1, position: 1 } },
    );
    expect(events.filter((event) => event.kind === 'refused')).toHaveLength(3);
    expect(desk.state.course).toMatchObject({ mode: 'path', path: null, gains: fitted.control.gains });
  });
});

describe('a silent operator', () => {
  test('may hold a stick still for 10 s, but thrust stops at 15 s until it is let go', () => {
    const desk = new Desk(boat).start();
    desk.move({ thrust: 0.7 });
    desk.run(0.1);
    expect(desk.run(14.8, () => !desk.thrusting)).toBe(false);
    expect(desk.run(0.2, () => !desk.thrusting)).toBe(true);
    desk.move({ thrust: 0.8 });
    expect(desk.run(1, () => desk.thrusting)).toBe(false);
    expect(desk.status.reason).toMatch(/silent/);
    desk.move();
    desk.tick();
    desk.move({ thrust: 0.8 });
    expect(desk.run(0.1, () => desk.thrusting)).toBe(true);
  });

  test('ends an automatic mode after the set time, counted from the last sign', () => {
    const desk = new Desk(rigWith({ 'safety.unattended_s': 4 })).start('hold');
    desk.run(3);
    desk.move();
    expect(desk.run(3.9, () => !desk.status.armed)).toBe(false);
    expect(desk.run(0.2, () => !desk.status.armed)).toBe(true);
  });
});

describe('sensors', () => {
  test('frames that arrive late are dropped, and thrust waits for fresh ones', () => {
    const desk = new Desk(boat).start('follow');
    desk.run(1);
    const frame = desk.camera;
    desk.camera = null;
    desk.run(1);
    const backlog = [0.9, 0.8, 0.7].map((ageS) => ({ ...frame, capturedAtS: desk.timeS - ageS }));
    desk.tick({ camera: { problem: null, samples: backlog } });
    expect(desk.thrusting).toBe(false);
    expect(desk.status.sensors.camera.state).toBe('fault');
    desk.camera = frame;
    expect(desk.run(1, () => desk.thrusting)).toBe(true);
  });

  test('a camera that the rig file says is slow is believed', () => {
    const desk = new Desk(rigWith({ 'tracker.delay_s': 0.25 }));
    desk.tick({ camera: { problem: null, samples: [{ ...desk.camera, capturedAtS: -0.5 }] } });
    expect(desk.status.sensors.camera.state).toBe('ok');
  });

  test('a mode goes on without a sensor that it does not use', () => {
    const desk = new Desk(rigWith({ ...FULLY_FITTED, fence: null })).start('follow');
    desk.position = null;
    desk.run(3);
    expect(desk.status).toMatchObject({ mode: 'follow', warnings: [expect.stringMatching(/position/)] });
  });

  test('hold needs the sensor that it began with', () => {
    const desk = new Desk(rigWith({ ...FULLY_FITTED, fence: null }));
    desk.camera = { sightings: [] };
    desk.start('hold').camera = null;
    desk.run(3);
    expect(desk.status.mode).toBe('hold');
    desk.position = null;
    desk.run(3);
    expect(desk.status.mode).toBe('manual');
  });
});

describe('the battery', () => {
  test('may sag for a second, again and again', () => {
    const desk = new Desk(fitted).start('hold');
    for (const batteryV of [9, 12, 9, 12, 9, 12, 9, 12]) {
      desk.board = { ...desk.board, batteryV };
      desk.run(1.2);
    }
    expect(desk.status).toMatchObject({ mode: 'hold', warnings: [] });
  });

  test('stops a craft that has no home, and stays low when the load comes off', () => {
    const desk = new Desk(rigWith({ ...FULLY_FITTED, home: null })).start('follow');
    desk.board = { ...desk.board, batteryV: 10.3 };
    desk.run(4.1);
    expect(desk.status).toMatchObject({
      mode: 'manual',
      reason: expect.stringMatching(/battery is low.*no home/),
    });
    expect(desk.thrusting).toBe(false);
    desk.board = { ...desk.board, batteryV: 10.6 };
    desk.run(3);
    desk.press('follow');
    expect(desk.status.mode).toBe('manual');
  });
});

describe('fuel', () => {
  const tank = rigWith({ 'fuel.capacity_s': 10, 'thrusters.slew_per_s': 100 });

  test.each([
    [{ leftKey: 1 }, 10],
    [{ leftKey: 1, rightKey: 1 }, 5],
  ])('with %j held lasts %d s, and only a reset while disarmed refills it', (keys, lastsS) => {
    const desk = new Desk(tank).start();
    desk.move(keys);
    desk.run(lastsS - 0.2);
    desk.press('reset');
    expect(desk.status.fuel).toBeLessThan(10);
    expect(desk.thrusting).toBe(true);
    desk.run(0.5);
    desk.move();
    desk.press('arm');
    expect(desk.status).toMatchObject({ armed: false, fuel: 0, reason: expect.stringMatching(/fuel/) });
    desk.press('reset');
    expect(desk.status.ready).toBe(true);
    expect(desk.status.fuel).toBeCloseTo(100);
  });
});

describe('on a desk, where thrust changes nothing', () => {
  test('manual goes on with a warning', () => {
    const desk = new Desk(boat).start();
    desk.move({ turn: 1 });
    desk.run(12);
    expect(desk.thrusting).toBe(true);
    expect(desk.status.warnings).toEqual([expect.stringMatching(/stuck/)]);
    desk.press('stabilized');
    expect(desk.run(5, () => desk.status.mode !== 'stabilized')).toBe(false);
  });

  test.each([
    ['stabilized', { turn: 0.5 }],
    ['follow', {}],
  ])('%s works for several seconds before it ends', (mode, controls) => {
    const desk = new Desk(boat).start(mode);
    desk.move(controls);
    expect(desk.run(7, () => desk.status.mode !== mode)).toBe(false);
    expect(desk.thrusting).toBe(true);
    desk.run(6);
    expect(desk.status).toMatchObject({ armed: false, reason: expect.stringMatching(/stuck/) });
  });
});

test('a slow craft with a poor GPS is not taken for stuck', () => {
  const desk = new Desk(
    rigWith({ 'position.type': 'nmea', 'position.port': '/dev/ttyUSB1', 'position.noise_m': 3 }),
  );
  const northOf = (metres) => ({
    kind: 'earth',
    place: { latRad: metres / 6.4e6, lonRad: 0 },
    velocityMps: null,
  });
  desk.position = northOf(0);
  desk.start('stabilized');
  for (let s = 0; s < 40; s++) {
    desk.move({ thrust: 1 });
    desk.position = northOf(0.3 * s);
    desk.run(1);
  }
  expect(desk.status.mode).toBe('stabilized');
});

test('a steady state makes no events', () => {
  const desk = new Desk(fitted).start('follow');
  desk.run(1);
  desk.events = [];
  desk.run(4);
  expect(desk.events).toEqual([]);
});

test('whatever comes in, the state stays plain and finite, and each change is an event', () => {
  const wild = fc.oneof(fc.double(), fc.double({ min: -2, max: 2 }), fc.constant(0));
  const vector = fc.record({ x: wild, y: wild, z: wild });
  const set = (field, values) => values.map((value) => (desk) => (desk[field] = value));
  const happening = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom('arm', 'arm', 'stop', 'reset', ...DRIVING_MODES) },
    { weight: 3, arbitrary: fc.constant((desk) => Object.assign(desk, healthy(desk))) },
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
        (desk) =>
          desk.move({ [name]: value }),
    ),
    wild.map((batteryV) => (desk) => (desk.board = { ...desk.board, batteryV })),
    fc.constantFrom(-0.02, -1, 3).map((jumpS) => (desk) => (desk.timeS += jumpS)),
  );
  const healthy = () => {
    const { imu, camera, position, board, operator } = new Desk(fitted);
    return { imu, camera, position, board, operator };
  };
  const shown = ({ link, ready, armed, mode, reason, marker }) =>
    [link, ready, armed, mode, reason, !marker].join();

  fc.assert(
    fc.property(fc.array(happening, { minLength: 15, maxLength: 30 }), (happenings) => {
      const desk = new Desk(fitted).start();
      for (const next of happenings) {
        if (typeof next !== 'string') next(desk);
        for (let i = 0; i < 6; i++) {
          const before = desk.status;
          const { command, events } = typeof next === 'string' && i === 0 ? desk.press(next) : desk.tick();
          if (command.armed && !before.armed && next !== 'arm') throw new Error('It armed by itself');
          if (!command.armed && desk.thrusting) throw new Error('Thrust while disarmed');
          if (events.length === 0 && shown(desk.status) !== shown(before))
            throw new Error('An untold change');
          if (/not a number/.test(desk.status.reason)) throw new Error('The pilot was upset');
        }
        JSON.stringify(desk.state, (key, value) => {
          const plain = typeof value === 'number' ? Number.isFinite(value) : value !== undefined;
          if (!plain) throw new Error(`${key} is ${value}`);
          return value;
        });
      }
    }),
    { seed: 3, numRuns: Number(process.env.SAFETY_RUNS ?? 40) },
  );
});

test('a pilot whose figures are no longer numbers is started afresh, disarmed', () => {
  const desk = new Desk(boat).start('stabilized');
  const { pilot } = desk.state;
  desk.state = { ...desk.state, pilot: { ...pilot, thrustN: { left: NaN, right: 0 } } };
  expect(desk.tick().command).toMatchObject({ armed: false, left: 0, right: 0 });
  expect(desk.status.reason).toMatch(/not a number/);
  desk.start('follow').run(1);
  expect(desk.thrusting).toBe(true);
});
