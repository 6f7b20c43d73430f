import { describe, expect, test } from 'vitest';
import { loadRig } from '../../../src/config/rig.js';
import { GRAVITY_MPS2, toDeg, toRad } from '../../../src/control/math/scalar.js';
import { mean, spread } from '../../../src/control/math/statistics.js';
import { angleOf, length } from '../../../src/control/math/vector.js';
import { launch } from '../../../src/sim/index.js';
import { rigWith } from '../../support/rigs.js';
import { about, correlation, worldFor } from '../support.js';

const NEUTRAL = { left: 1500, right: 1500 };
const FULL = { left: 1900, right: 1900 };
const SEEDS = Array.from({ length: 12 }, (_, index) => index + 1);
const steadyWind = (towardDeg) =>
  `wind = { speed_mps = 3, toward_deg = ${towardDeg}, gusts = 0, wander_deg = 0 }`;

function armed(keys, options) {
  const made = worldFor(keys, options);
  made.run(NEUTRAL, 1.5);
  return made;
}

describe('a day', () => {
  test.each([
    ['calm', 1, 0.02],
    ['breeze', 3, 0.06],
    ['rough', 6, 0.12],
  ])('that is %s has %f m/s of wind and %f m/s of current', (weather, windMps, currentMps) => {
    const [truth] = worldFor(`weather = "${weather}"\nwind.gusts = 0`).run({}, 0.02);
    expect(length(truth.windMps)).toBeCloseTo(windMps, 6);
    expect(length(truth.currentMps)).toBeCloseTo(currentMps, 6);
  });

  test('can have its wind, chop and current switched off', () => {
    const keys = 'weather = "rough"\nwind.speed_mps = 0\nchop.height_m = 0\ncurrent.speed_mps = 0';
    expect(worldFor(keys).run({}, 3).at(-1)).toMatchObject({ speedMps: 0, rollRad: 0 });
  });

  test.each([
    ['still', false],
    ['breeze', true],
  ])('that is %s leaves the boat adrift for 6 s before it is armed: %s', async (weather, adrift) => {
    const sim = launch({ rig: 'boat', scenario: 'arrive', weather });
    sim.until('armed', () => sim.craft.telemetry().armed, { withinS: 6.5 });
    const { timeS, positionM } = sim.truth();
    expect([timeS >= 6, length(positionM) > 0.1]).toEqual([adrift, adrift]);
    await sim.close();
  });

  test('needs no scenario, and one that does not exist is refused', async () => {
    const sim = launch({ rig: 'boat', weather: 'rough' });
    expect(length(sim.truth().windMps)).toBeCloseTo(6, 6);
    await sim.close();
    expect(() => launch({ rig: 'boat', weather: 'gale' })).toThrow(/'gale'.*still.*calm.*breeze.*rough/);
  });
});

describe('the wind', () => {
  test.each([
    [0, 0.03],
    [90, 0.06],
  ])('toward %f degrees pushes on %f square metres of the boat', (towardDeg, areaM2) => {
    const [{ speedMps }] = worldFor(steadyWind(towardDeg)).run({}, 0.02);
    expect((2.5 * speedMps) / 0.02).toSatisfy(about(0.5 * 1.225 * areaM2 * 9, 0.03));
  });

  test('acts 8% of the length ahead of or behind the centre', () => {
    const armsM = SEEDS.map((seed) => {
      const [{ yawRateRadps, speedMps }] = worldFor(steadyWind(90), { seed }).run({}, 0.02);
      return (0.08 * yawRateRadps) / (2.5 * speedMps);
    });
    expect(Math.max(...armsM)).toSatisfy(about(0.08 * 0.6, 0.03));
    expect(Math.min(...armsM)).toSatisfy(about(-0.08 * 0.6, 0.03));
  });

  test('gusts by 25% over 2 s, and wanders 15 degrees over 8 s', () => {
    const winds = worldFor('wind = { speed_mps = 3, toward_deg = 0 }').run(
      {},
      1200,
      (truth) => truth.windMps,
    );
    const [speeds, angles] = [winds.map(length), winds.map(angleOf)];
    expect(mean(speeds)).toSatisfy(about(3, 0.05));
    expect(spread(speeds)).toSatisfy(about(0.75));
    expect(toDeg(spread(angles))).toSatisfy(about(15, 0.15));
    expect(correlation(speeds, 2 / 0.02)).toSatisfy(about(1 / Math.E, 0.3));
    expect(correlation(angles, 8 / 0.02)).toSatisfy(about(1 / Math.E, 0.3));
  });
});

describe('the chop', () => {
  const CHOP = 'chop = { height_m = 0.05, period_s = 0.9 }\nwind.toward_deg = 45';

  test('lifts the marker by its height, at its period', () => {
    // With the hull's heave, slope and turning taken out, only the marker's own lift is left in the picture.
    const rig = rigWith({ 'craft.inertia_kgm2': 1000 });
    const { world, run } = worldFor(CHOP, { rig });
    const heightsM = run({}, 60, () => world.view()[0].offsetM.z);
    const levelM = mean(heightsM);
    const crests = heightsM.filter((heightM, i) => heightM > levelM && heightsM[i - 1] <= levelM).length;
    expect(4 * spread(heightsM)).toSatisfy(about(0.05));
    expect(60 / crests).toSatisfy(about(0.9, 0.15));
  });

  test('rolls, pitches, heaves, yaws and carries the boat', () => {
    const { world, run } = worldFor(CHOP);
    const ride = run({}, 30, (truth) => ({ ...truth, upMps2: world.inertial().accelMps2.z }));
    const size = (read) => spread(ride.map(read));
    // By linear theory, for a surface that strays a quarter of the height.
    const radps = (2 * Math.PI) / 0.9;
    const slope = (0.0125 * radps ** 2) / GRAVITY_MPS2;
    expect(
      Math.hypot(
        size((t) => t.rollRad),
        size((t) => t.pitchRad),
      ),
    ).toSatisfy(about(slope, 0.3));
    expect(size((t) => t.upMps2)).toSatisfy(about(0.0125 * radps ** 2, 0.3));
    expect(
      Math.hypot(
        size((t) => t.velocityMps.x),
        size((t) => t.velocityMps.y),
      ),
    ).toSatisfy(about(0.0125 * radps, 0.3));
    expect(
      Math.min(
        size((t) => t.rollRad),
        size((t) => t.pitchRad),
      ),
    ).toBeGreaterThan(toRad(1));
    expect(size((t) => t.yawRateRadps)).toBeGreaterThan(toRad(2));
  });
});

describe('added mass', () => {
  const QUIET = 'weather = "calm"\nchop.height_m = 0\ncurrent.speed_mps = 0\n';

  test('is 0.2 kg ahead, 2.5 kg sideways and 0.06 kg m2 in yaw on the boat', () => {
    const after = (keys, towardDeg) => worldFor(`${keys}${steadyWind(towardDeg)}`).run({}, 0.02)[0];
    const ratio = (towardDeg, name) => after('', towardDeg)[name] / after(QUIET, towardDeg)[name];
    expect(ratio(0, 'speedMps')).toSatisfy(about(2.7 / 2.5, 0.01));
    expect(ratio(90, 'speedMps')).toSatisfy(about(5 / 2.5, 0.02));
    expect(ratio(90, 'yawRateRadps')).toSatisfy(about(0.14 / 0.08, 0.02));
  });

  test('turns a hull broadside to the flow', () => {
    const keys = 'craft.added_mass_kg = [0.2, 2.5]\ncurrent = { speed_mps = 0.1, toward_deg = 225 }';
    const [{ yawRateRadps }] = worldFor(keys).run({}, 0.02);
    expect((0.08 * yawRateRadps) / 0.02).toSatisfy(about(-2.3 * 0.005));
  });
});

test('a puck slides down a sloping table, and cannot feel it', () => {
  const { world, run } = worldFor('table.slope_deg = 0.3', { rig: loadRig('air-table') });
  expect(run({}, 1).at(-1).speedMps).toSatisfy(about(GRAVITY_MPS2 * toRad(0.3), 0.01));
  expect(length(world.inertial().accelMps2)).toBeLessThan(0.001);
});

describe('cheap parts', () => {
  const CHEAP = 'weather = "calm"';

  test('a servo is off by 10% and 3 degrees, with 1.5 degrees of backlash', () => {
    const { run } = worldFor(CHEAP);
    const panDeg = (us) => toDeg(run({ pan: us }, 1).at(-1).panRad);
    const [high, fromAbove, low, fromBelow] = [2100, 1500, 900, 1500].map(panDeg);
    expect(fromAbove - fromBelow).toBeCloseTo(1.5, 2);
    expect(Math.abs(fromAbove + fromBelow) / 2).toBeCloseTo(3, 2);
    expect(Math.abs((high - low + 1.5) / 120 - 1)).toBeCloseTo(0.1, 3);
  });

  test("an ESC's neutral is off by up to 12 us, and its dead band is up to 15 us wider", () => {
    const edges = SEEDS.map((seed) => {
      const { run } = armed(CHEAP, { seed });
      const edgeUs = (step) => {
        let us = 1500;
        while (run({ left: us }, 0.02)[0].left.throttle === 0) us += step;
        return us - step / 2;
      };
      return [edgeUs(-0.5), edgeUs(0.5)];
    });
    const offUs = Math.max(...edges.map(([low, high]) => Math.abs((low + high) / 2 - 1500)));
    const widerUs = Math.max(...edges.map(([low, high]) => (high - low) / 2 - 25));
    expect(offUs).toSatisfy(about(10.5, 0.17));
    expect(widerUs).toSatisfy(about(13, 0.17));
  });

  test('a motor takes 0.2 to 0.4 s to start, and as long to reverse', () => {
    const { run } = armed(CHEAP, { rig: rigWith({ 'thrusters.spin_up_s': 0 }) });
    const waitS = (us) => 0.02 * run({ left: us }, 1).filter(({ left }) => left.forceN === 0).length;
    const [startS, reverseS] = [waitS(1900), waitS(1100)];
    expect(startS).toSatisfy(about(0.3, 0.34));
    expect(reverseS).toBe(startS);
  });

  test('the supply is 8% low, and 8% lower still under load', () => {
    const weak = armed('actuators = { supply_low = 0.08, supply_sag = 0.08 }');
    const sound = armed('');
    expect(weak.world.truth().batteryV / sound.world.truth().batteryV).toBeCloseTo(0.92, 3);
    const [weakN, soundN] = [weak, sound].map(({ run }) => run(FULL, 2).at(-1).left.forceN);
    expect(weakN / soundN).toBeCloseTo(0.92 * 0.92, 3);
  });

  test('the thrusters are 7% unequal', async () => {
    const sim = launch({ rig: 'boat', weather: 'calm' });
    sim.operator.arm();
    sim.operator.move({ thrust: 1 });
    sim.advance(2);
    const { left, right } = sim.truth();
    // The ESCs' own errors are taken out by way of their throttles.
    const [leftN, rightN] = [left, right].map(
      ({ forceN, throttle }) => forceN / (throttle * (0.35 + 0.65 * throttle)),
    );
    expect(Math.abs(leftN - rightN) / ((leftN + rightN) / 2)).toBeCloseTo(0.07, 2);
    await sim.close();
  });
});
