import { describe, expect, test } from 'vitest';
import { DRIVING_MODES } from '../../../src/control/inputs.js';
import { FAULT_CODES } from '../../../src/control/faults/fault.js';
import { rigWith } from '../../support/rigs.js';
import { ControlHarness } from '../harness.js';
import { FULLY_FITTED } from '../rigs.js';
import { DOCUMENTED_MODES, PAGE_ROWS, RESPONSES } from './documented-table.js';

const rig = rigWith({
  ...FULLY_FITTED,
  'compass.type': 'qmc5883l',
  'follow.search_s': 2,
  'seek.max_distance_m': 100,
  'thrusters.arming_s': 0.5,
});
const board = (change) => (harness) => (harness.board = { ...harness.board, ...change });
const silence = (sensor) => (harness) => (harness[sensor] = null);
// These take minutes, or a hull that moves, to come about. whole-rig.test.ts brings them about for real.
const given = (path, value) => (harness) =>
  (harness.state = withValue(harness.state, path.split('.'), value));
const withValue = (state, [key, ...rest], value) => ({
  ...state,
  [key]: rest.length > 0 ? withValue(state[key], rest, value) : value,
});

const COURSE = { turnRad: 0, scale: 1, deviation: 0.01, driftMps: { x: 0, y: 0 }, isMirrored: false };
const course = (monitor, findings) => (harness) => {
  given('estimator.measured.fit', { ...harness.state.estimator.measured.fit, ...findings })(harness);
  given(`monitors.course.${monitor}`, { on: true, changingS: 0 })(harness);
};
const APPROACH = {
  gapM: 9,
  bestM: 9,
  stalledS: 0,
  span: { forS: 0, fromM: 9 },
  growingSpans: 0,
  growthMps: 0,
};

/** How to cause each fault, and the time within which it must be answered. */
const CAUSES = {
  link: [(harness) => (harness.board = { link: 'down', reason: 'The board is gone.' }), 0.02],
  'kill-switch': [board({ killSwitchOpen: true }), 0.02],
  'board-trip': [board({ trip: 'The board missed its deadline.' }), 0.02],
  'host-stall': [(harness) => (harness.timeS += 1.5), 0.02],
  'not-finite': [given('estimator.thrustN.left', NaN), 0.02],
  operator: [(harness) => (harness.operator = { present: false, reason: 'The pad is gone.' }), 0.02],
  capsize: [(harness) => (harness.imu = { ...harness.imu, accelMps2: { x: 0, y: 0, z: -9.81 } }), 0.6],
  'battery-critical': [board({ batteryV: 9 }), 2.1],
  health: [given('monitors.gauges.health', 0), 0.02],
  'fuel-empty': [given('monitors.gauges.fuel', 0), 0.02],
  'esc-arming': [(harness) => board({ pulsesSinceS: harness.timeS })(harness), 0.02],
  'position-mirrored': [course('mirrored', { turnRatio: -1 }), 0.02],
  'position-turned': [course('turned', { course: { ...COURSE, turnRad: Math.PI } }), 0.02],
  'position-jump': [given('estimator.measured.track.jumpShare', 1), 0.02],
  'fence-breach': [
    (harness) => {
      given('estimator.home.launchM', { x: 60, y: 0 })(harness);
      given('monitors.breach.nearestM', 0)(harness);
    },
    0.02,
  ],
  runaway: [given('monitors.progress.place', { ...APPROACH, gapM: 99, growingSpans: 1 }), 0.02],
  'no-headway': [given('monitors.progress.place', { ...APPROACH, stalledS: 121 }), 0.02],
  'no-heading': [
    (harness) => {
      given('active.objective', { kind: 'heading' })(harness);
      given('monitors.progress.headingRun.forS', 99)(harness);
    },
    0.02,
  ],
  'wrong-turn': [
    (harness) => {
      harness.imu = { ...harness.imu, gyroRadps: { x: 0, y: 0, z: -1 } };
      given('monitors.thrust.shares.torqueShare', 1)(harness);
      given('monitors.thrust.turn.opposedS', 3)(harness);
    },
    0.02,
  ],
  stuck: [
    (harness) =>
      given('monitors.thrust.stuck', {
        forS: 9,
        from: { headingRad: 0, marker: null, fix: harness.state.sensing.fix },
      })(harness),
    0.02,
  ],
  unattended: [quietFor(301), 0.02],
  'held-silence': [quietFor(16), 0.02],
  'imu-lost': [silence('imu'), 0.54],
  'imu-late': [silence('imu'), 0.18],
  'camera-lost': [silence('camera'), 2.04],
  'camera-frozen': [given('monitors.frozen.sighting.frozen', true), 0.02],
  'camera-late': [silence('camera'), 0.26],
  'position-lost': [silence('position'), 2.04],
  'position-frozen': [
    (harness) => {
      harness.position = { ...harness.position, frozen: true };
      harness.tick();
      given('monitors.frozen.position.thrustS', 99)(harness);
    },
    0.02,
  ],
  'position-late': [silence('position'), 0.54],
  'marker-lost': [(harness) => (harness.camera = { sightings: [] }), 0],
  'no-fence': [
    (harness) =>
      given('estimator.home', { ...harness.state.estimator.home, launchM: null, unfixed: 'missed' })(harness),
    0.02,
  ],
  impact: [
    (harness) => {
      const still = harness.imu;
      harness.imu = { ...still, accelMps2: { x: -20, y: 0, z: 9.81 } };
      harness.run(0.04);
      harness.imu = still;
    },
    0.06,
  ],
  fence: [given('estimator.home.launchM', { x: 31, y: 0 }), 0.3],
  'position-scale': [course('scaled', { course: { ...COURSE, scale: 10 } }), 0.02],
  'battery-low': [
    (harness) => {
      board({ batteryV: 10.2 })(harness);
      // No pack runs down in an instant, and this step must not be learnt as a dip under load.
      given('monitors.battery.from', null)(harness);
    },
    4.1,
  ],
  'fuel-reserve': [given('monitors.gauges.fuel', 19), 0.02],
  'battery-sag': [board({ batteryV: 10.2 }), 0.6],
  'compass-lost': [silence('compass'), 2.04],
  'compass-disturbed': [given('estimator.navigation.compass.dropped', { why: 'strength', soundS: 0 }), 0.02],
  'compass-wrong': [given('estimator.navigation.compass.dropped', { why: 'heading', soundS: 0 }), 0.02],
  'heading-relearnt': [
    (harness) => given('estimator.navigation.map.relearntAtS', harness.timeS)(harness),
    0.02,
  ],
  'fuel-low': [given('monitors.gauges.fuel', 29), 0.02],
};

function quietFor(quietS) {
  return (harness) => {
    const heardAtS = harness.timeS - quietS;
    harness.operator = { ...harness.operator, heardAtS };
    given('sensing.heardAtS', heardAtS)(harness);
  };
}

const started = new Map();

/** State is never changed in place, so one start serves every fault of a mode. */
function underWay(mode, fault) {
  if (!started.has(mode)) {
    const first = new ControlHarness(rig).start(mode);
    first.run(0.4);
    expect(first.status.mode).toBe(mode);
    started.set(mode, first);
  }
  const harness = Object.assign(new ControlHarness(rig), started.get(mode), { events: [] });
  const byHand = mode === 'manual' || mode === 'stabilized';
  if (byHand && fault !== 'unattended') harness.move({ thrust: 0.2 });
  harness.run(0.06);
  return harness;
}

describe.each(FAULT_CODES.filter((fault) => fault !== 'marker-lost'))('%s', (fault) => {
  test.each(DRIVING_MODES)('in %s gets the response in the table, with a reason', (mode) => {
    const response = RESPONSES[fault][mode];
    const [cause, withinS] = CAUSES[fault];
    const harness = underWay(mode, fault);
    const told = () => harness.events.find((event) => event.kind === fault);
    cause(harness);
    harness.run(withinS, () => told() || harness.status.mode !== mode);

    const { status } = harness;
    const modeAfter = { disarm: 'disarmed', manual: 'manual', home: 'return' }[response] ?? mode;
    expect(status.mode, status.reason).toBe(modeAfter);
    expect(status.armed).toBe(response !== 'disarm');
    if (response === 'none') return expect(told()).toBeUndefined();

    const { text } = told();
    if (response === 'warn') expect(status.warnings).toContain(text);
    else expect(status.reason.toLowerCase()).toContain(text.slice(0, -1).toLowerCase());
    const goesOn =
      response === 'warn' || response === 'home' || (response === 'manual' && mode === 'stabilized');
    if (!goesOn) expect(harness.thrusting).toBe(false);
    else if (mode === 'manual') expect(harness.thrusting).toBe(true);
  });
});

test.each(DRIVING_MODES)('a lost marker in %s gets the response in the table, with a reason', (mode) => {
  const response = RESPONSES['marker-lost'][mode];
  const harness = underWay(mode);
  // Only a craft that has reached the place where home should be can miss the home marker.
  if (mode === 'return') harness.state = new ControlHarness(rig).start('return').state;
  CAUSES['marker-lost'][0](harness);
  // Tuning waits 10 s. This hull never moves, so a mode that goes on would be stuck after 8.
  harness.run(response === 'none' ? 6 : 11, () => harness.status.mode !== mode);
  expect(harness.status.mode, harness.status.reason).toBe(
    { manual: 'manual', home: 'return', none: mode }[response],
  );
  if (response !== 'none') expect(harness.status.reason).toMatch(/marker/);
  if (response === 'manual') expect(harness.thrusting).toBe(false);
});

test('the safety page has every mode and every fault, in order, and explains each fault', () => {
  expect(DOCUMENTED_MODES).toEqual(DRIVING_MODES);
  expect(Object.keys(RESPONSES)).toEqual(FAULT_CODES);
  const explained = PAGE_ROWS.filter((row) => row.length === 2).map(([name]) => name);
  expect(explained).toEqual(expect.arrayContaining(FAULT_CODES));
});
