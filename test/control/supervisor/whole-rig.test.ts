import { describe, expect, onTestFinished, test } from 'vitest';
import { DRIVING_MODES } from '../../../src/control/inputs.js';
import { launchOnWorkbench } from '../../../src/sim/launch.js';
import { markerAt } from '../../../src/sim/world/setting.js';
import { rigWith } from '../../support/rigs.js';
import { FULLY_FITTED } from '../rigs.js';
import { RESPONSES } from './documented-table.js';

// Faults are caused in the simulated world, and judged at the pins. Each is tried in one mode, or in all of them
// with SAFETY_MODES=all, which also adds the other presets to the one with the least margin.

const PRESETS = process.env.SAFETY_MODES === 'all' ? ['boat', 'air-table', 'hovercraft'] : ['air-table'];

function start(rig, options = {}) {
  const run = launchOnWorkbench({ rig, ...options });
  onTestFinished(() => run.close());
  return run;
}

const fault = (name) => (run) => run.faults.set(name);
const wait = () => undefined;
// The stop pulse has left the pin by then, at the boat's 50 Hz.
const PULSE_S = 0.03;

const CAUSES = {
  link: { mode: 'follow', cause: fault('link-cut'), withinS: 0.3, undo: 'link-cut' },
  'kill-switch': { mode: 'seek', cause: fault('kill-switch'), withinS: 0.05, undo: 'kill-switch' },
  'board-trip': {
    mode: 'manual',
    cause(run) {
      run.faults.set('host-frozen');
      run.advance(0.2);
      run.faults.set('host-frozen', false);
    },
    withinS: 0.1,
  },
  operator: { mode: 'path', cause: (run, driver) => driver.leave('The driver left.'), withinS: 0.01 },
  capsize: { mode: 'stabilized', cause: fault('capsize'), withinS: 1.2, undo: 'capsize' },
  'battery-critical': { mode: 'manual', cause: fault('battery-flat'), withinS: 2.5, undo: 'battery-flat' },
  'fuel-empty': {
    mode: 'manual',
    changes: { 'fuel.capacity_s': 1 },
    only: ['manual', 'stabilized'],
    cause: wait,
    withinS: 9,
  },
  stuck: {
    mode: 'follow',
    changes: { 'safety.stuck_s': 2 },
    cause: fault('snag'),
    withinS: 6,
    undo: 'snag',
    // Holding takes no thrust once the craft is snagged, and so is no fault.
    only: ['manual', 'stabilized', 'follow', 'seek', 'return', 'path'],
  },
  unattended: { mode: 'seek', changes: { 'safety.unattended_s': 2 }, cause: wait, withinS: 2 },
  'held-silence': { mode: 'stabilized', changes: { 'safety.held_silence_s': 2 }, cause: wait, withinS: 2 },
  'imu-lost': { mode: 'follow', cause: fault('imu-frozen'), withinS: 1 },
  'imu-late': { mode: 'path', cause: fault('imu-absent'), withinS: 0.2 },
  'camera-lost': { mode: 'return', cause: fault('camera-absent'), withinS: 2.1 },
  'camera-late': { mode: 'follow', cause: fault('camera-stopped'), withinS: 0.3 - PULSE_S },
  'position-lost': { mode: 'path', cause: fault('position-absent'), withinS: 2.1 },
  'position-late': { mode: 'seek', cause: fault('position-stopped'), withinS: 0.6 },
  fence: {
    mode: 'follow',
    cause: (run) => run.world.setCurrent({ x: 0, y: 2 }),
    changes: { 'fence.radius_m': 2 },
    withinS: 4,
  },
  'battery-low': { mode: 'path', cause: fault('battery-low'), withinS: 4.5 },
  'fuel-reserve': {
    mode: 'seek',
    changes: { 'fuel.capacity_s': 200, 'fuel.warn_below_percent': 100, 'fuel.return_below_percent': 99.2 },
    cause: wait,
    withinS: 9,
    only: ['manual', 'stabilized', 'follow', 'seek', 'return', 'path'],
  },
};

describe.each(Object.entries(CAUSES))(
  '%s',
  (name, { mode: usual, only = DRIVING_MODES, changes, cause, withinS, undo }) => {
    test.each(process.env.SAFETY_MODES === 'all' ? only : [usual])(
      'in %s does what the table says',
      (mode) => {
        const response = RESPONSES[name][mode];
        const rig = rigWith({ ...FULLY_FITTED, 'thrusters.arming_s': 1.3, ...changes });
        const rangeM = mode === 'tune' ? 4 : 9;
        const markers = [markerAt(rig, { x: rangeM, y: 0.5 }), markerAt(rig, { x: 8, y: -1 }, 2)];
        const run = start(rig, { setting: { markers } });
        const told = [];
        run.craft.events$.subscribe((event) => told.push(event.kind));
        const driver = run.craft.addOperator('program');
        run.until('ready', () => run.craft.telemetry().ready, { withinS: 8 });
        driver.act({ kind: 'arm' });
        driver.act({ kind: 'mode', mode });
        run.advance(0.05);
        const byHand = mode === 'manual' || mode === 'stabilized';
        if (byHand) driver.move({ thrust: 0.5 });
        run.advance(0.6);
        expect(run.craft.telemetry().mode).toBe(mode);

        told.length = 0;
        cause(run, driver);
        if (response === 'none') {
          run.advance(withinS);
          expect(told).not.toContain(name);
        } else {
          run.until('told', () => told.includes(name), { withinS });
        }
        const modeAfter = { disarm: 'disarmed', manual: 'manual', home: 'return' }[response] ?? mode;
        expect(run.craft.telemetry().mode, run.craft.telemetry().reason).toBe(modeAfter);

        run.advance(PULSE_S);
        if (response === 'disarm' || response === 'pause' || (response === 'manual' && !byHand)) {
          run.always('stopped', (truth) => truth.escsNeutral, { forS: 0.3 });
        } else if (byHand) {
          run.always('driving', (truth) => !truth.escsNeutral, { forS: 0.3 });
        }
        if (undo && response === 'disarm') {
          run.faults.set(undo, false);
          driver.move();
          run.until('ready again', (truth) => !truth.escsNeutral || run.craft.telemetry().ready, {
            withinS: 8,
          });
          run.always('stopped until armed', (truth) => truth.escsNeutral, { forS: 0.3 });
        }
      },
    );
  },
);

test('with the stick held through power-on and a reconnection, only the stop pulse is sent', () => {
  const rig = rigWith({});
  const run = start(rig);
  const pulses = run.pins.record(9, 10);
  run.operator.move({ thrust: 1 });
  for (let i = 0; i < 20; i++) {
    if (i === 8 || i === 9) run.faults.set('unplug', i === 8);
    run.pad.press('start');
    run.advance(0.5);
  }
  expect(run.craft.telemetry().reason).toMatch(/left stick/);
  expect(new Set(pulses.map((pulse) => pulse.widthUs))).toEqual(new Set([1500]));
});

test('an unplugged pad stops the craft at once', () => {
  const run = start(rigWith({}));
  run.operator.arm();
  run.operator.move({ thrust: 0.7 });
  run.until('driving', (truth) => !truth.escsNeutral, { withinS: 0.5 });
  run.faults.set('pad-unplugged');
  run.until('stopped', (truth) => truth.escsNeutral, { withinS: 0.05, forS: 1 });
});

test.each(PRESETS)('the %s with its thrusters swapped stops before it spins up', (preset) => {
  const trueRig = rigWith({ 'thrusters.left.pin': 10, 'thrusters.right.pin': 9 }, preset);
  const run = start(rigWith({}, preset), { trueRig });
  run.operator.arm();
  run.operator.choose('stabilized');
  run.operator.move({ turn: 0.3 });
  run.until('driving', (truth) => !truth.escsNeutral, { withinS: 0.5 });
  run.until('stopped', (truth) => truth.escsNeutral, { withinS: 4, forS: 0.5 });
  expect(run.craft.telemetry().reason).toMatch(/turned against the command/);
});

test('a boat that rocks, with 20 degrees/s of gyro bias, arms on time and holds its heading', () => {
  const run = start(rigWith({}), { flaws: { gyroBiasRadps: { x: 0.349, y: -0.349, z: 0.349 } } });
  run.world.swing('roll', { amplitudeRad: 0.1, hz: 0.6 });
  run.world.swing('pitch', { amplitudeRad: 0.06, hz: 0.43 });
  run.until('ready', () => run.craft.telemetry().ready, { withinS: 8 });
  run.operator.arm();
  run.operator.choose('stabilized');
  run.operator.move({ thrust: 0.4 });
  run.always('on course', (truth) => Math.abs(truth.headingRad) < 0.07, { forS: 6 });
  expect(run.truth().positionM.x).toBeGreaterThan(1);
});

describe('a wall', () => {
  function driveInto(preset, thrust, distanceM, changes = { 'health.threshold': 0.3 }) {
    const walls = [{ fromM: { x: distanceM, y: -9 }, toM: { x: distanceM, y: 9 } }];
    const run = start(rigWith(changes, preset), { setting: { walls, markers: [] } });
    run.operator.arm();
    run.operator.move({ thrust });
    run.until('at the wall', (truth) => truth.collisions > 0, { withinS: 20 });
    run.operator.move();
    run.advance(0.5);
    return { hitMps: run.truth().hardestHitMps, ...run.craft.telemetry() };
  }

  test.each(PRESETS)('hit head-on by the %s costs health in step with the speed', (preset) => {
    const { hitMps, health } = driveInto(preset, 1, 1.5);
    // The change of speed is the speed of the hit, and some rebound.
    expect((100 - health) / (25 * 0.8 * hitMps)).toBeGreaterThan(0.9);
    expect((100 - health) / (25 * 0.8 * hitMps)).toBeLessThan(1.5);
  });

  test.each(PRESETS)('bumped by the %s costs nothing', (preset) => {
    const { hitMps, health } = driveInto(preset, 0.15, 0.35);
    expect(hitMps).toBeGreaterThan(0.08);
    expect(health).toBe(100);
  });

  test('that takes the last of the health disarms', () => {
    const status = driveInto('boat', 1, 1.5, { 'health.multiplier': 500 });
    expect(status).toMatchObject({
      health: 0,
      armed: false,
      ready: false,
      reason: expect.stringMatching(/Health/),
    });
  });

  test.each(PRESETS)('sends the seeking %s home, with no health in its rig', (preset) => {
    const rig = rigWith({ 'home.marker_id': 2 }, preset);
    const walls = [{ fromM: { x: 2, y: -9 }, toM: { x: 2, y: 9 } }];
    const run = start(rig, { setting: { walls, markers: [markerAt(rig, { x: -3, y: 0 }, 2)] } });
    run.operator.arm();
    run.operator.choose('seek');
    run.until('at the wall', (truth) => truth.collisions > 0, { withinS: 20 });
    run.until('returning', () => run.craft.telemetry().mode === 'return', { withinS: 0.3 });
  });
});

test.each([0, 0.002])(
  'a Start that was pressed while the computer hung does not arm when it wakes (%d s)',
  (offsetS) => {
    const run = start(rigWith({}));
    run.until('ready', () => run.craft.telemetry().ready, { withinS: 8 });
    // Which of the waiting timers and devices is served first depends on the instant.
    run.advance(offsetS);
    run.faults.set('host-frozen');
    run.pad.press('start');
    run.pad.press('a');
    run.advance(3);
    run.faults.set('host-frozen', false);
    run.always('stopped', (truth) => truth.escsNeutral && !run.craft.telemetry().armed, { forS: 1 });
    run.operator.arm();
  },
);
