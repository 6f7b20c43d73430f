import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadRig } from '../../../src/config/rig.js';
import { toRad } from '../../../src/control/math/scalar.js';
import { derivedGainsOf } from '../../../src/control/model/derived-gains.js';
import { mix } from '../../../src/control/actuation/mixer.js';
import { rateToHeading } from '../../../src/control/guidance/heading.js';
import { rigWith } from '../../support/rigs.js';
import { fly, netForceN, onBench, TICK_S } from '../support.js';

const boat = loadRig('boat').control;
const hovercraft = loadRig('hovercraft').control;

/** The rig file's own definition of thrust, written apart from the mixer's. */
function deliver({ thrusters }, { left, right }) {
  const thrustN = (throttle) => {
    const u = Math.max(Math.abs(throttle) - thrusters.deadband, 0) / (1 - thrusters.deadband);
    const maxN = throttle > 0 ? thrusters.maxForwardN : -thrusters.maxReverseN;
    return maxN * ((1 - thrusters.expo) * u + thrusters.expo * u * u);
  };
  const leftN = thrustN(left) * (1 + thrusters.balance);
  const rightN = thrustN(right) * (1 - thrusters.balance);
  return { forceN: leftN + rightN, torqueNm: ((rightN - leftN) * thrusters.separationM) / 2 };
}

const byHand = (config, controls) =>
  deliver(config, onBench(config).run(0.5, { mode: 'manual', imu: null, controls }).at(-1));

describe('driving by hand, with no sensor', () => {
  test('thrust is in proportion to the stick, past the dead band and along the curve', () => {
    expect(byHand(boat, { thrust: 0.02 }).forceN).toBeCloseTo(0.16, 6);
    expect(byHand(boat, { thrust: 0.5 }).forceN).toBeCloseTo(4, 6);
    expect(byHand(boat, { thrust: -1 }).forceN).toBeCloseTo(-6, 6);
  });

  test('unequal thrusters still push straight', () => {
    const uneven = rigWith({ 'thrusters.balance': 0.1 }).control;
    for (const thrust of [0.3, 1, -1]) expect(byHand(uneven, { thrust }).torqueNm).toBeCloseTo(0, 6);
  });

  test('a turn is kept whole at full thrust, and the thrust gives way', () => {
    const { forceN, torqueNm } = byHand(boat, { thrust: 1, turn: 0.5 });
    expect(torqueNm).toBeCloseTo(byHand(boat, { turn: 0.5 }).torqueNm, 6);
    expect(forceN).toBeCloseTo(5, 6);
  });

  test.each([
    ['boat', boat],
    ['hovercraft', hovercraft],
  ])('right is clockwise on the %s while the thrust sweeps, or jumps, from ahead to astern', (_, config) => {
    const bench = onBench(config);
    const sweep = Array.from({ length: 41 }, (_, i) => 1 - i / 20);
    bench.run(TICK_S, { mode: 'manual' });
    for (const thrust of [...sweep, 1, -1, 0, 1]) {
      for (const command of bench.run(0.2, { mode: 'manual', controls: { thrust, turn: -0.3 } })) {
        expect(deliver(config, command).torqueNm).toBeLessThan(0);
      }
    }
  });

  test('with reverse half as strong, a pure turn adds no push, and braking plans on the weaker value', () => {
    const weak = rigWith({ 'thrusters.max_reverse_n': 2 }).control;
    for (const turn of [-1, 0.2, 0.7, 1]) expect(byHand(weak, { turn }).forceN).toBeCloseTo(0, 6);
    expect(derivedGainsOf(weak).brakeMps2 / derivedGainsOf(boat).brakeMps2).toBeCloseTo(2 / 3, 6);
  });

  test('the left key turns clockwise, the right key anticlockwise, and both push', () => {
    expect(byHand(boat, { leftKey: 1 })).toEqual({
      forceN: expect.closeTo(0, 6),
      torqueNm: expect.closeTo(-0.44, 6),
    });
    expect(byHand(boat, { rightKey: 0.5 }).torqueNm).toBeCloseTo(0.22, 6);
    expect(byHand(boat, { leftKey: 1, rightKey: 1 }).forceN).toBeCloseTo(8, 6);
    expect(byHand(hovercraft, { leftKey: 1 })).toEqual({
      forceN: expect.closeTo(0.8, 6),
      torqueNm: expect.closeTo(-0.08, 6),
    });
  });

  test('a rise is slewed, and a stop never is', () => {
    const bench = onBench(boat);
    bench.run(TICK_S, { mode: 'stabilized' });
    const rise = bench.run(0.5, { controls: { thrust: 1 } });
    rise.slice(1).forEach(({ left }, i) => expect(left - rise[i].left).toBeLessThanOrEqual(4 * TICK_S));
    expect(rise.at(-1).left).toBe(1);
    expect(bench.run(TICK_S)[0]).toMatchObject({ left: 0, right: 0 });
    bench.run(0.5, { controls: { thrust: 1 } });
    bench.harness.problems.imu = 'The IMU does not answer.';
    expect(bench.run(TICK_S, { controls: { thrust: 1 } })[0]).toMatchObject({
      left: 0,
      right: 0,
    });
  });

  test('an ESC that brakes first is given brake, neutral, and only then reverse', () => {
    const config = rigWith({ 'thrusters.kind': 'brake-first' }).control;
    const bench = onBench(config);
    const phases = (thrust) => {
      const runs = [];
      for (const { left } of bench.run(2, { mode: 'manual', controls: { thrust } })) {
        if (runs.at(-1)?.sign === Math.sign(left)) runs.at(-1).forS += TICK_S;
        else runs.push({ sign: Math.sign(left), forS: TICK_S });
      }
      return runs;
    };
    phases(0.6);
    const [brake, neutral, reverse] = phases(-0.6).slice(-3);
    expect([brake.sign, neutral.sign, reverse.sign]).toEqual([-1, 0, -1]);
    expect(Math.min(brake.forS, neutral.forS)).toBeGreaterThan(config.thrusters.brakeS - TICK_S);
    phases(0);
    expect(phases(-0.6).map(({ sign }) => sign)).toEqual([-1]);
  });

  test('no demand, however wild, leaves the range of the thrusters or reverses a forward-only one', () => {
    fc.assert(
      fc.property(fc.constantFrom(boat, hovercraft), fc.double(), fc.double(), (config, forceN, torqueNm) => {
        const efforts = mix(config.thrusters, derivedGainsOf(config), forceN, torqueNm);
        return Object.values(efforts).every((effort) => effort >= (config === boat ? -1 : 0) && effort <= 1);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('heading hold', () => {
  test('from 179 to -179 degrees is a turn of 2 degrees to the left', () => {
    const rateFor = (errorDeg) => rateToHeading(derivedGainsOf(boat).steering, boat.gains, toRad(errorDeg));
    expect(rateFor(-179 - 179)).toBeCloseTo(rateFor(2), 9);
    expect(rateFor(2)).toBeGreaterThan(0);
  });

  test('turns through south with no jump in the estimate, then runs straight on unequal thrusters', () => {
    const run = fly(loadRig('boat'), [], { trueRig: rigWith({ 'thrusters.balance': 0.1 }) });
    run.operator.choose('stabilized');
    run.advance(0.1);
    run.operator.move({ turn: 0.6 });
    let lastRad = run.craft.telemetry().estimate.headingRad;
    run.until(
      'past south',
      (world) => {
        const { headingRad } = run.craft.telemetry().estimate;
        expect(Math.abs(headingRad - lastRad)).toBeLessThan(0.1);
        lastRad = headingRad;
        return world.headingRad > 3.5;
      },
      { withinS: 6 },
    );
    run.operator.move({ thrust: 0.6 });
    run.advance(3);
    const { headingRad } = run.truth();
    run.always('on course', (world) => Math.abs(world.headingRad - headingRad) < toRad(2), { forS: 5 });
    expect(netForceN(run.truth())).toBeGreaterThan(3);
  });

  test('a hovercraft at rest does not creep', () => {
    const run = fly(loadRig('hovercraft'), []);
    run.operator.choose('stabilized');
    run.always('still', (world) => world.escsNeutral, { forS: 5 });
    expect(run.craft.telemetry().mode).toBe('stabilized');
  });
});
