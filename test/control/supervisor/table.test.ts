import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DRIVING_MODES } from '../../../src/control/inputs.js';
import { RESPONSES } from '../../../src/control/supervisor/failsafe.js';
import { packagePath } from '../../../src/package.js';
import { rigWith } from '../../support/rigs.js';
import { Desk } from '../harness.js';
import { FULLY_FITTED } from '../rigs.js';

const rig = rigWith({
  ...FULLY_FITTED,
  'follow.search_s': 2,
  'seek.max_distance_m': 100,
  'thrusters.arming_s': 0.5,
});
const board = (change) => (desk) => (desk.board = { ...desk.board, ...change });
const silence = (sensor) => (desk) => (desk[sensor] = null);
// These take minutes, or a hull that moves, to come about. whole-rig.test.ts brings them about for real.
const given = (part, change) => (desk) =>
  (desk.state = { ...desk.state, [part]: { ...desk.state[part], ...change } });

/** How to cause each fault, and the time within which it must be answered. */
const CAUSES = {
  link: [(desk) => (desk.board = { link: 'down', reason: 'The board is gone.' }), 0.02],
  'kill-switch': [board({ killSwitchOpen: true }), 0.02],
  'board-trip': [board({ trip: 'The board missed its deadline.' }), 0.02],
  'host-stall': [(desk) => (desk.timeS += 1.5), 0.02],
  operator: [(desk) => (desk.operator = { present: false, reason: 'The pad is gone.' }), 0.02],
  capsize: [(desk) => (desk.imu = { ...desk.imu, accelMps2: { x: 0, y: 0, z: -9.81 } }), 0.6],
  'battery-critical': [board({ batteryV: 9 }), 2.1],
  health: [given('reserves', { health: 0 }), 0.02],
  'fuel-empty': [given('reserves', { fuel: 0 }), 0.02],
  'esc-arming': [(desk) => board({ pulsesSinceS: desk.timeS })(desk), 0.02],
  'wrong-turn': [(desk) => given('watch', { turn: { ...desk.state.watch.turn, wrong: true } })(desk), 0.02],
  stuck: [(desk) => given('watch', { stuck: { ...desk.state.watch.stuck, forS: 9 } })(desk), 0.02],
  unattended: [quietFor(301), 0.02],
  'held-silence': [quietFor(16), 0.02],
  'imu-lost': [silence('imu'), 0.54],
  'imu-late': [silence('imu'), 0.18],
  'camera-lost': [silence('camera'), 2.04],
  'camera-late': [silence('camera'), 0.26],
  'position-lost': [silence('position'), 2.04],
  'position-late': [silence('position'), 0.54],
  'marker-lost': [(desk) => (desk.camera = { sightings: [] }), 0],
  impact: [
    (desk) => {
      const still = desk.imu;
      desk.imu = { ...still, accelMps2: { x: -20, y: 0, z: 9.81 } };
      desk.run(0.04);
      desk.imu = still;
    },
    0.06,
  ],
  fence: [(desk) => (desk.position = { ...desk.position, positionM: { x: 31, y: 0 } }), 3],
  'battery-low': [board({ batteryV: 10.2 }), 4.1],
  'fuel-reserve': [given('reserves', { fuel: 19 }), 0.02],
  'fuel-low': [given('reserves', { fuel: 29 }), 0.02],
};

function quietFor(quietS) {
  return (desk) => {
    const heardAtS = desk.timeS - quietS;
    desk.operator = { ...desk.operator, heardAtS };
    desk.state = { ...desk.state, heardAtS };
  };
}

const started = new Map();

/** State is never changed in place, so one start serves every fault of a mode. */
function underWay(mode, fault) {
  if (!started.has(mode)) {
    const first = new Desk(rig).start(mode);
    first.run(0.4);
    expect(first.status.mode).toBe(mode);
    started.set(mode, first);
  }
  const desk = Object.assign(new Desk(rig), started.get(mode), { events: [] });
  const byHand = mode === 'manual' || mode === 'stabilized';
  if (byHand && fault !== 'unattended') desk.move({ thrust: 0.2 });
  desk.run(0.06);
  return desk;
}

describe.each(Object.keys(RESPONSES).filter((fault) => fault !== 'marker-lost'))('%s', (fault) => {
  test.each(DRIVING_MODES)('in %s gets the response in the table, with a reason', (mode) => {
    const response = RESPONSES[fault][DRIVING_MODES.indexOf(mode)];
    const [cause, withinS] = CAUSES[fault];
    const desk = underWay(mode, fault);
    const told = () => desk.events.find((event) => event.kind === fault);
    cause(desk);
    desk.run(withinS, () => told() || desk.status.mode !== mode);

    const { status } = desk;
    const modeAfter = { disarm: 'disarmed', manual: 'manual', home: 'return' }[response] ?? mode;
    expect(status.mode, status.reason).toBe(modeAfter);
    expect(status.armed).toBe(response !== 'disarm');
    if (response === 'none') return expect(told()).toBeUndefined();

    const { text } = told();
    if (response === 'warn') expect(status.warnings).toContain(text);
    else expect(status.reason.toLowerCase()).toContain(text.slice(0, -1).toLowerCase());
    const goesOn =
      response === 'warn' || response === 'home' || (response === 'manual' && mode === 'stabilized');
    if (!goesOn) expect(desk.thrusting).toBe(false);
    else if (mode === 'manual') expect(desk.thrusting).toBe(true);
  });
});

test.each(DRIVING_MODES)('a lost marker in %s gets the response in the table, with a reason', (mode) => {
  const response = RESPONSES['marker-lost'][DRIVING_MODES.indexOf(mode)];
  const desk = underWay(mode);
  // Only a craft that has reached the place where home should be can miss the home marker.
  if (mode === 'return') desk.state = new Desk(rig).start('return').state;
  CAUSES['marker-lost'][0](desk);
  desk.run(7, () => desk.status.mode !== mode);
  expect(desk.status.mode, desk.status.reason).toBe(
    { manual: 'manual', home: 'return', none: mode }[response],
  );
  if (response !== 'none') expect(desk.status.reason).toMatch(/marker/);
  if (response === 'manual') expect(desk.thrusting).toBe(false);
});

test('the safety page shows this very table', () => {
  const rows = readFileSync(packagePath('docs/safety.md'), 'utf8')
    .split('\n')
    .map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim().replaceAll('`', '')),
    );
  const [header, , ...cells] = rows.filter((row) => row.length === DRIVING_MODES.length + 1);
  expect(header.slice(1)).toEqual(DRIVING_MODES);
  const shown = (response) => (response === 'none' ? '-' : response);
  expect(cells).toEqual(Object.entries(RESPONSES).map(([fault, row]) => [fault, ...row.map(shown)]));
  const explained = rows.filter((row) => row.length === 2).map(([name]) => name);
  expect(explained).toEqual(expect.arrayContaining(Object.keys(RESPONSES)));
});
