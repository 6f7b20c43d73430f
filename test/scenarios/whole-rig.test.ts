import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchDir } from '../support/cli.js';
import { builtInScenarios, fly, library, loadRig, parseScenario, PRESETS, rigWith } from './built.js';

const [LEFT, RIGHT, PAN, TILT] = [9, 10, 5, 6];
const widths = (pulses) => [...new Set(pulses.map(({ widthUs }) => widthUs))];
const thrusting = (world) => !world.escsNeutral;
const stopped = (world) => world.escsNeutral;

describe('built-in scenarios', () => {
  const rigs = process.env.EVERY_CRAFT ? PRESETS : ['boat'];
  // docs/simulator.md says why.
  const knownToFail = { wander: 'hovercraft', 'gps-path': 'air-table' };
  const ownRigs = { track: ['desk-turret'], table: ['small-table'], 'table-path': ['small-table'] };
  const cases = builtInScenarios()
    .flatMap((scenario) => (ownRigs[scenario.name] ?? rigs).map((rig) => [scenario.name, rig, scenario]))
    .filter(
      ([name, rig]) =>
        knownToFail[name] !== rig && (!['out-of-range', 'radio-lost'].includes(name) || rig === 'boat'),
    );

  test.each(cases)('%s passes on the %s', (_, rig, scenario) => {
    const { checks, problem } = fly({ rig, scenario }).finish();
    expect(checks.length).toBeGreaterThan(0);
    expect({ problem, failed: checks.filter((check) => !check.passed) }).toEqual({
      problem: null,
      failed: [],
    });
  });

  test('a craft with crossed thrusters fails, because the world is the judge', () => {
    const trueRig = rigWith('boat', { 'thrusters.left.pin': RIGHT, 'thrusters.right.pin': LEFT });
    const run = fly({ rig: 'boat', trueRig, scenario: 'stabilized' });
    expect(run.finish().passed).toBe(false);
  });

  test('a craft that cannot arm fails with the reason', () => {
    const run = fly({ rig: 'boat', scenario: 'arrive' });
    run.faults.set('unplug');
    expect(run.finish()).toMatchObject({
      passed: false,
      problem: expect.stringMatching(/did not arm\. .*board/i),
    });
  });
});

test('the shipped firmware, in an emulated chip, drives the craft as its model does', () => {
  const scenario = parseScenario(`
    duration_s = 2.5
    rig.thrusters.arming_s = 0.2
    marker = [{ range = 3, bearing_deg = 25 }]
    step = [{ mode = "follow" }]`);
  const [real, model] = ['firmware', 'virtual'].map((board) =>
    fly({ rig: 'boat', scenario, board }).finish(),
  );
  expect(real.finalRangeM).toBeLessThan(2.2);
  expect(real.finalRangeM).toBeCloseTo(model.finalRangeM, 1);
});

describe('determinism', () => {
  const scenario = parseScenario(`
    duration_s = 4
    current.speed_mps = [0, 0.1]
    marker = [{ range = [3, 5], bearing_deg = [-20, 20], motion = "wander", box = [1, 1] }]
    step = [{ mode = "follow", fault = "link-corrupt", amount = 0.001 }]`);

  function fingerprint(seed, watch) {
    const run = fly({ rig: 'boat', scenario, seed });
    const pulses = run.pins.record();
    watch?.(run);
    return createHash('sha256')
      .update(JSON.stringify([run.finish(), pulses.slice(0, 1000)]))
      .digest('hex');
  }

  test('the same seed gives the same pulses, however the run is watched', () => {
    const watched = fingerprint(5, (run) => {
      run.telemetry$.subscribe(() => run.truth());
      for (let i = 0; i < 700; i++) run.advance(0.0071, run.truth());
    });
    expect(watched).toBe(fingerprint(5));
    expect(watched).not.toBe(fingerprint(6));
  });
});

describe('at the pins', () => {
  test.each(['power-on', 'a reconnection'])(
    'a stick held forward at %s gives only the stop pulse',
    (when) => {
      const run = fly({ rig: 'boat' });
      if (when === 'a reconnection') {
        run.operator.arm();
        run.operator.move({ thrust: 1 });
        run.until('under way', thrusting, { withinS: 1 });
        run.cable.unplug();
        run.until('stopped', stopped, { withinS: 0.2 });
        run.cable.plugIn('/dev/ttyACM1');
      }
      run.operator.move({ thrust: 1 });
      const pulses = run.pins.record(LEFT, RIGHT);
      for (let i = 0; i < 12; i++) {
        run.pad.press('start');
        run.advance(0.5);
      }
      expect(widths(pulses)).toEqual([1500]);
      expect(run.craft.telemetry()).toMatchObject({
        link: 'up',
        armed: false,
        reason: expect.stringMatching(/stick/),
      });

      run.operator.move();
      run.operator.arm();
      run.operator.move({ thrust: 1 });
      run.until('under way', thrusting, { withinS: 1 });
    },
  );

  test('the ESCs get the stop pulse for their whole arming time, however eager the operator', () => {
    const run = fly({ rig: 'hovercraft' });
    const pulses = run.pins.record(LEFT);
    run.operator.arm();
    run.operator.move({ thrust: 1 });
    run.until('under way', thrusting, { withinS: 1 });
    expect(pulses.find(({ widthUs }) => widthUs !== 1000).timeS - pulses[0].timeS).toBeGreaterThanOrEqual(2);
  });

  test('the first servo pulse is the park angle, and later ones keep to the limits and the speed', () => {
    const rig = rigWith('boat', { 'turret.pan.park_deg': 45, 'turret.tilt.park_deg': -15 });
    const run = fly({ rig, scenario: 'turn-rate', seed: 2 });
    const [pan, tilt] = [run.pins.record(PAN), run.pins.record(TILT)];
    run.advance(10);

    // Both servos turn a degree for each 10 us, at up to 350 degrees a second.
    for (const [pulses, parkUs, minUs, maxUs] of [
      [pan, 1950, 600, 2400],
      [tilt, 1350, 1200, 1950],
    ]) {
      expect(pulses[0].widthUs).toBe(parkUs);
      expect(widths(pulses).length).toBeGreaterThan(3);
      expect(widths(pulses).filter((us) => us < minUs || us > maxUs)).toEqual([]);
      const steps = pulses.slice(1).map((pulse, i) => Math.abs(pulse.widthUs - pulses[i].widthUs));
      // A 20 ms frame may take in one more 5 ms tick than its share.
      expect(Math.max(...steps)).toBeLessThanOrEqual(3500 * 0.025 + 1);
    }
  });

  test('of a thousand stick events a second on a slow link, the newest wins at once', () => {
    const run = fly({ rig: 'boat', board: 'stock' });
    run.operator.arm();
    for (let i = 0; i < 5000; i++) {
      run.operator.move({ thrust: 0.6 + 0.3 * Math.sin(i / 50), turn: 0.3 * Math.sin(i / 7) });
      run.advance(0.001);
    }
    expect(run.truth().escsNeutral).toBe(false);
    run.operator.move();
    run.until('stopped', stopped, { withinS: 0.06, forS: 1 });
  });

  test('a still marker with a pixel of noise leaves the servos still', () => {
    const run = fly({ rig: 'boat', flaws: { pixelNoisePx: 1 } });
    run.operator.arm();
    run.until('aimed', (world) => world.markers[0].aimErrorRad < 0.02, { withinS: 5, forS: 2 });
    for (const pulses of [run.pins.record(PAN), run.pins.record(TILT)]) {
      run.advance(5);
      const changes = pulses.filter((pulse, i) => i > 0 && pulse.widthUs !== pulses[i - 1].widthUs);
      expect(changes.length / pulses.length).toBeLessThan(0.02);
    }
  });

  function underWay() {
    const run = fly({ rig: 'boat' });
    run.operator.arm();
    run.operator.move({ thrust: 0.7 });
    run.until('under way', thrusting, { withinS: 1 });
    return run;
  }

  test('an unplugged pad stops the thrusters at the next pulse, and they stay stopped when it is back', () => {
    const run = underWay();
    run.faults.set('pad-unplugged');
    run.until('stopped', stopped, { withinS: 0.03 });
    run.faults.set('pad-unplugged', false);
    run.always('stopped', stopped, { forS: 3 });
  });

  test('a stick held still drives on for 10 s, and a silent pad stops it after the stated time', () => {
    const run = underWay();
    run.faults.set('pad-silent');
    const { heldSilenceS } = loadRig('boat').control.safety;
    run.always('under way', thrusting, { forS: heldSilenceS - 0.2 });
    run.until('stopped', stopped, { withinS: 0.3, forS: 1 });
  });
});

test('a person takes the controls from the scenario, which then keeps its hands off', () => {
  const scenario = parseScenario(`
    duration_s = 4
    marker = [{ range = 5 }]
    step = [{ mode = "follow" }, { at_s = 3, press = "stop" }]`);
  const run = fly({ rig: 'boat', scenario });
  run.until('under way', thrusting, { withinS: 5 });
  run.craft.addOperator('person').move({ thrust: -1 });
  expect(run.finish()).toMatchObject({ passed: false, problem: 'Somebody took the controls.' });
  expect(run.truth().left.forceN).toBeLessThan(-1);
});

test("a program's simulation travels the waypoint file that its rig names", async () => {
  const rig = join(scratchDir(), 'rig.toml');
  writeFileSync(join(rig, '../loop.csv'), 'x,y\n0,0\n2,0\n2,2\n0,2\n');
  const extras = '[position]\ntype = "json-lines"\nport = "/dev/ttyAMA1"\n[path]\nfile = "loop.csv"';
  writeFileSync(rig, loadRig('boat').text + extras);
  const run = library.launch({ rig });
  run.operator.arm();
  run.operator.choose('path');
  run.until('at the far corner', ({ positionM: { x, y } }) => Math.hypot(x - 2, y - 2) < 0.2, {
    withinS: 20,
  });
  await run.close();
  expect(run.truth().speedMps).toBeGreaterThan(0.2);
});

test('a wait that fails names the seed and what the craft said', () => {
  const run = fly({ rig: 'boat', seed: 9 });
  expect(() => run.until('under way', thrusting, { withinS: 0.1 })).toThrow(
    /Not under way.*seed 9.*disarmed/,
  );
  expect(() => run.always('under way', thrusting, { forS: 1 })).toThrow(/No longer under way/);
});
