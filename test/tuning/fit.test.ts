import { describe, expect, test } from 'vitest';
import { setKeys } from '../../src/config/edit.js';
import { loadRig, parseRig } from '../../src/config/rig.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { Random } from '../../src/sim/random.js';
import { SegmentCollector } from '../../src/tuning/collector.js';
import { findingsOf } from '../../src/tuning/findings.js';
import { fitCraft } from '../../src/tuning/fit.js';
import { leastSquares } from '../../src/tuning/least-squares.js';

const boat = loadRig('boat');
const changed = (keys, rig = boat) => parseRig(setKeys(rig.text, keys));

/** Runs the boat's rig file on a true craft, and returns a function that fits the run. */
async function record(options, drive) {
  const collector = new SegmentCollector(boat.control);
  const run = launchOnWorkbench({ rig: boat, seed: 5, ...options, onTick: (tick) => collector.add(tick) });
  drive(run);
  await run.close();
  return () => findingsOf(fitCraft(boat, collector.segments()), boat, options.trueRig ?? boat);
}

/** Somebody playing with the stick. */
const byHand =
  (durationS, { minThrust = -0.8, each = () => undefined } = {}) =>
  (run) => {
    const random = new Random(1);
    run.operator.arm();
    for (let timeS = 0; timeS < durationS; timeS++) {
      run.operator.move({ thrust: random.between(minThrust, 0.9), turn: random.between(-0.5, 0.5) });
      each(run, timeS);
      run.advance(1);
    }
  };

const missing = ({ figures }) => figures.filter(({ found }) => !found).map(({ name }) => name);
const wrong = ({ figures }) =>
  figures.filter(({ found, value, truth, uncertainty }) => found && Math.abs(value - truth) > uncertainty);

const UNLIKE = changed({
  'craft.inertia_kgm2': 0.15,
  'craft.surge_drag': { linear: 2, quadratic: 2 },
  'craft.sway_drag': { linear: 4, quadratic: 10 },
  'craft.yaw_drag': { linear: 0.07, quadratic: 0.1 },
  'thrusters.max_forward_n': 6,
  'thrusters.max_reverse_n': 3,
  'thrusters.balance': -0.08,
  'thrusters.deadband_us': 45,
  'thrusters.expo': 0.4,
  'thrusters.spin_up_s': 0.22,
  'turret.pan.lag_s': 0.05,
  'tracker.delay_s': 0.07,
});

describe('the fit', () => {
  test('finds every parameter of a craft that is unlike its file, in waves and with a biased gyro', async () => {
    const flaws = { gyroBiasRadps: { x: 0.05, y: -0.1, z: 0.15 } };
    const fit = await record({ trueRig: UNLIKE, scenario: 'tune', flaws }, (run) => {
      run.advance(4);
      run.world.swing('pitch', { amplitudeRad: 0.05, hz: 0.5 });
      run.world.swing('roll', { amplitudeRad: 0.08, hz: 0.8 });
      run.finish();
    });
    const findings = fit();
    expect(missing(findings)).toEqual([]);
    expect(wrong(findings)).toEqual([]);

    const { control, hardware } = changed(findings.changes);
    expect(control.craft.inertiaKgm2).toBeCloseTo(0.15, 1.8);
    expect(control.craft.yawDrag.quadratic).toBeCloseTo(0.1, 1.8);
    expect(control.craft.surgeDrag.linear).toBeCloseTo(2, 0);
    expect(control.thrusters.maxForwardN).toBeCloseTo(6, 0.3);
    expect(control.thrusters.maxReverseN).toBeCloseTo(3, 0.6);
    expect(hardware.tracker.delayS).toBeCloseTo(0.07, 1.7);
  });

  test('takes what it can from a drive by hand with no marker, and leaves the rest alone', async () => {
    const fit = await record({ trueRig: UNLIKE, setting: { markers: [] } }, byHand(30));
    const findings = fit();
    expect(missing(findings)).toEqual(['cameraDelay', 'servoLag']);
    expect(wrong(findings)).toEqual([]);
    expect(Object.keys(findings.changes).filter((key) => /^(turret|tracker)/.test(key))).toEqual([]);
  });

  test('is not misled by a crash or a dropout of the IMU', async () => {
    const setting = { markers: [], walls: [{ fromM: { x: 1.5, y: -50 }, toM: { x: 1.5, y: 50 } }] };
    let collisions = 0;
    const each = (run, timeS) => {
      run.faults.set('imu-absent', timeS === 20);
      collisions = run.truth().collisions;
    };
    const fit = await record({ trueRig: UNLIKE, setting }, byHand(40, { each }));
    expect(collisions).toBeGreaterThan(0);
    expect(missing(fit())).not.toContain('thrustPerInertia');
    expect(wrong(fit())).toEqual([]);
  });

  const wired = (side) => ({ [`thrusters.${side}.reversed`]: true });
  test.each([
    ['a few seconds of driving', {}, byHand(5), /tuning needs 10 s/],
    ['a craft that is held', {}, byHand(14, { each: (run) => run.world.hold(true) }), /Nothing was tuned/],
    [
      'a craft that waves turn',
      {},
      byHand(14, { each: (run, timeS) => timeS || run.world.swing('yaw', { amplitudeRad: 0.5, hz: 0.4 }) }),
      /account for only/,
    ],
    [
      'a dead thruster',
      {},
      byHand(14, { each: (run) => run.faults.set('left-fouled', true) }),
      /left thruster gave little/,
    ],
    [
      'both thrusters reversed',
      { trueRig: changed({ ...wired('left'), ...wired('right') }) },
      byHand(14),
      /twinhelm calibrate/,
    ],
    [
      'one steady throttle',
      {},
      byHand(14, { each: (run) => run.operator.move({ thrust: 0.5 }) }),
      /Try again with turns both ways|short turns/,
    ],
  ])('refuses %s', async (_name, options, drive, message) => {
    expect(await record(options, drive)).toThrow(message);
  });
});

test('an uncertainty allows for errors that last', () => {
  // The mean of 20 windows of 30 readings, each window with one shared error, is no surer than that of 20 readings.
  const random = new Random(2);
  const windows = Array.from({ length: 600 }, (_, row) => Math.floor(row / 30));
  let covered = 0;
  for (let trial = 0; trial < 100; trial++) {
    const shared = Array.from({ length: 20 }, () => random.normal());
    const readings = Float64Array.from(windows, (window) => 7 + shared[window] + random.normal(0.3));
    const { values, deviations } = leastSquares({
      unknowns: [{ guess: 0, priorStdDev: 100 }],
      windows,
      sensors: windows.map(() => 0),
      minNoise: [0.01],
      errors: ([mean]) => readings.map((reading) => reading - mean),
    });
    expect(deviations[0]).toBeLessThan(0.5);
    covered += Number(Math.abs(values[0] - 7) < 2 * deviations[0]);
  }
  expect(covered).toBeGreaterThanOrEqual(90);
});
