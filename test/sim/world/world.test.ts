import { describe, expect, test } from 'vitest';
import { setKeys } from '../../../src/config/edit.js';
import { loadRig, parseRig } from '../../../src/config/rig.js';
import { GRAVITY_MPS2, toDeg, toRad } from '../../../src/control/math/scalar.js';
import { distance } from '../../../src/control/math/vector.js';
import { SimClock } from '../../../src/sim/clock.js';
import { Random } from '../../../src/sim/random.js';
import { asBuilt } from '../../../src/sim/world/as-built.js';
import { figureOfEight, wander } from '../../../src/sim/world/routes.js';
import { markerAt } from '../../../src/sim/world/setting.js';
import { World } from '../../../src/sim/world/world.js';

const [LEFT, RIGHT, PAN, TILT] = [9, 10, 5, 6];
const both = (us) => ({ [LEFT]: us, [RIGHT]: us });

/** `hold` sends pulses at 200 Hz for a time, and returns the truth at its end. */
function build(preset, changes = {}, setting = {}, { armed = true } = {}) {
  const rig = parseRig(setKeys(loadRig(preset).text, changes));
  const clock = new SimClock();
  const world = new World(clock, rig, { markers: [markerAt(rig, { x: 3, y: 0 })], ...setting });
  function hold(pulses, forS, each) {
    for (let i = 0; i < Math.round(forS / 0.005); i++) {
      for (const [pin, us] of Object.entries(pulses)) world.pulse(Number(pin), us);
      clock.advance(0.005);
      each?.();
    }
    return world.truth();
  }
  if (armed) hold(both(rig.hardware.escs.stopUs), 2);
  return { world, hold };
}

describe('the hull', () => {
  test('settles at the speed where drag equals thrust', () => {
    // 3 v^2 + v = 8 N, less a little for the battery's use.
    expect(build('boat').hold(both(1900), 6).speedMps).toBeCloseTo((Math.sqrt(97) - 1) / 6, 2);
  });

  test('turns right on the left thruster, at torque over inertia', () => {
    const { hold } = build('air-table', { 'thrusters.spin_up_s': 0, 'craft.yaw_drag.linear': 0 });
    expect(hold({ [LEFT]: 1900, [RIGHT]: 1500 }, 0.2).yawRateRadps).toBeCloseTo(
      (-0.25 * 0.09 * 0.2) / 0.004,
      2,
    );
  });

  test('of a puck keeps its course while it turns, and that of a boat does not', () => {
    const courseDeg = (preset) => {
      const { hold } = build(preset, { 'thrusters.max_reverse_n': preset === 'boat' ? 4 : 0.25 });
      hold(both(1900), 2);
      hold(both(1500), 0.5);
      const { velocityMps } = hold({ [LEFT]: 1300, [RIGHT]: 1700 }, 0.8);
      return toDeg(Math.atan2(velocityMps.y, velocityMps.x));
    };
    expect(Math.abs(courseDeg('air-table'))).toBeLessThan(0.5);
    expect(courseDeg('boat')).toBeGreaterThan(10);
  });

  test('drifts with the current once it is cast off', () => {
    const { world, hold } = build('boat', {}, { currentMps: { x: 0, y: 0.1 }, moored: true });
    expect(world.truth().speedMps).toBe(0);
    world.castOff();
    expect(hold({}, 5).velocityMps.y).toBeCloseTo(0.1, 3);
  });

  test('bounces off a wall over some tens of milliseconds, which the accelerometer feels', () => {
    const { world, hold } = build(
      'air-table',
      {},
      { walls: [{ fromM: { x: 1, y: -1 }, toM: { x: 1, y: 1 } }] },
    );
    const felt = [];
    hold(both(1900), 1);
    const after = hold(
      both(1500),
      1,
      () => world.truth().touching && felt.push(world.inertial().accelMps2.x),
    );
    expect(after).toMatchObject({ collisions: 1, touching: false });
    expect(after.velocityMps.x).toBeLessThan(0);
    expect(felt.length * 5).toBeGreaterThan(25);
    expect(felt.length * 5).toBeLessThan(80);
    const changeMps = felt.reduce((sum, mps2) => sum + mps2 * 0.005, 0);
    expect(changeMps / (after.velocityMps.x - after.hardestHitMps)).toBeCloseTo(1, 0.7);
  });

  test('is spun by a glancing blow', () => {
    const { hold } = build('air-table', {}, { obstacles: [{ centreM: { x: 1, y: 0.2 }, radiusM: 0.2 }] });
    hold(both(1900), 1);
    const after = hold(both(1500), 1);
    expect(after.velocityMps.y).toBeLessThan(0);
    expect(after.yawRateRadps).toBeGreaterThan(0.3);
  });
});

describe('a thruster', () => {
  test.each([
    [1525, 0],
    [1475, 0],
    [1712.5, 4 * (0.35 * 0.5 + 0.65 * 0.25)],
    [1900, 4],
    [2100, 4],
    [1100, -3],
  ])('at %d us gives %d N', (us, forceN) => {
    expect(build('boat').hold(both(us), 1.5).left.forceN).toBeCloseTo(forceN, 2);
  });

  test('lags, and can be stronger than the other, or wired backwards', () => {
    const { hold } = build('boat', { 'thrusters.balance': 0.1, 'thrusters.right.reversed': true });
    const { left, right } = hold(both(1900), 0.12);
    expect(left.forceN).toBeCloseTo(4.4 * (1 - 1 / Math.E), 2);
    expect(right.forceN).toBeCloseTo(-2.7 * (1 - 1 / Math.E), 2);
  });

  test('does nothing until its ESC has had the stop pulse for a while', () => {
    const { hold } = build('boat', {}, {}, { armed: false });
    expect(hold(both(1900), 3).escsNeutral).toBe(true);
    hold(both(1500), 0.5);
    expect(hold(both(1900), 0.1).escsNeutral).toBe(true);
    hold(both(1500), 2);
    expect(hold(both(1900), 0.1).escsNeutral).toBe(false);
  });

  test.each([
    ['cease', {}],
    ['are out of range', both(76)],
  ])('holds its throttle for 320 ms when pulses %s, and must then arm again', (_, pulses) => {
    const { hold } = build('boat');
    hold(both(1900), 1);
    expect(hold(pulses, 0.3).escsNeutral).toBe(false);
    expect(hold(pulses, 0.03).escsNeutral).toBe(true);
    expect(hold(both(1900), 1).escsNeutral).toBe(true);
  });

  test('that brakes first reverses only after brake and neutral', () => {
    const { hold } = build('boat', { 'thrusters.kind': 'brake-first' });
    hold(both(1900), 0.5);
    hold(both(1500), 0.5);
    expect(hold(both(1100), 1).escsNeutral).toBe(true);
    hold(both(1500), 0.5);
    expect(hold(both(1100), 1).left.forceN).toBeCloseTo(-3, 2);
  });

  test('that is forward-only runs at 1500 us, and learns its range if it wakes to a high pulse', () => {
    const { world, hold } = build('hovercraft');
    expect(hold(both(1500), 1).left.forceN).toBeGreaterThan(0.2);
    world.powerEscs(false);
    world.powerEscs(true);
    expect(hold(both(1900), 1.5).escsNeutral).toBe(true);
    hold(both(1100), 5);
    expect(world.left.esc).toMatchObject({ state: 'armed', stopUs: 1100, maxUs: 1900 });
  });

  test('pulls the battery down', () => {
    const { world, hold } = build('boat');
    const restingV = world.truth().batteryV;
    expect(hold(both(1900), 1).batteryV).toBeLessThan(restingV - 0.3);
  });
});

describe('the turret and the deck', () => {
  test('a servo keeps to its speed, its stops and its dead band', () => {
    const { hold } = build('boat', { 'turret.pan.deadband_deg': 1 });
    expect(hold({ [PAN]: 1505 }, 0.5).panRad).toBe(0);
    expect(toDeg(hold({ [PAN]: 2600 }, 0.1).panRad)).toBeCloseTo(35, 1);
    expect(toDeg(hold({}, 1).panRad)).toBeCloseTo(90, 3);
  });

  test('panning left and tilting up move a marker right and down', () => {
    const { world, hold } = build('boat');
    const [marker] = hold({ [PAN]: 1900, [TILT]: 1700 }, 1).markers;
    const [{ offsetM }] = world.view();
    expect(offsetM.y).toBeCloseTo(-3 * Math.sin(toRad(40)), 6);
    expect(offsetM.z).toBeLessThan(0);
    expect(marker.inView).toBe(false);
  });

  test('with the bow up, gravity shows on +x and the marker sinks', () => {
    const { world, hold } = build('boat');
    world.lean(0, toRad(-30));
    hold({}, 4);
    expect(world.inertial().accelMps2.x).toBeCloseTo(GRAVITY_MPS2 / 2, 4);
    expect(world.view()[0].offsetM.z).toBeLessThan(-1);
  });

  test('the gyro agrees with how gravity turns, while the hull rolls, pitches and yaws', () => {
    const { world, hold } = build('boat');
    for (const [axis, hz] of Object.entries({ roll: 0.7, pitch: 0.4, yaw: 0.5 })) {
      world.swing(axis, { amplitudeRad: 0.4, hz });
    }
    let up = world.inertial().accelMps2;
    hold({}, 2.3, () => {
      const { x, y, z } = world.inertial().gyroRadps;
      const turned = { x: up.y * z - up.z * y, y: up.z * x - up.x * z, z: up.x * y - up.y * x };
      up = { x: up.x + 0.005 * turned.x, y: up.y + 0.005 * turned.y, z: up.z + 0.005 * turned.z };
    });
    expect(distance(up, { x: 0, y: 0 })).toBeGreaterThan(2);
    expect(distance(up, world.inertial().accelMps2)).toBeLessThan(0.2);
  });
});

describe('markers', () => {
  test('are hidden by walls and obstacles in the way, and by no others', () => {
    const seen = (setting) => build('boat', {}, setting).world.view().length;
    expect(seen({ walls: [{ fromM: { x: 2, y: -1 }, toM: { x: 2, y: 1 } }] })).toBe(0);
    expect(seen({ walls: [{ fromM: { x: 4, y: -1 }, toM: { x: 4, y: 1 } }] })).toBe(1);
    expect(seen({ obstacles: [{ centreM: { x: 2, y: 0.1 }, radiusM: 0.2 }] })).toBe(0);
    expect(seen({ obstacles: [{ centreM: { x: 2, y: 0.3 }, radiusM: 0.2 }] })).toBe(1);
  });

  test('leave the crossing of a figure of eight along the heading, and are back after a lap', () => {
    const route = figureOfEight({ x: 1, y: 2 }, Math.PI / 2, 6, 0.36);
    expect(route(0.01).x).toBeCloseTo(1, 6);
    expect((route(0.01).y - 2) / 0.01).toBeCloseTo(0.36 * Math.SQRT2, 4);
    expect(distance(route((2 * Math.PI * 6) / 0.36), route(0))).toBeLessThan(1e-9);
  });

  test('wander inside their box at their speed', () => {
    const route = wander({ x: 5, y: 0 }, { x: 2, y: 4 }, 0.5, new Random(3));
    const points = Array.from({ length: 1000 }, (_, i) => route(i / 10));
    expect(points.filter(({ x, y }) => Math.abs(x - 5) > 1 || Math.abs(y) > 2)).toEqual([]);
    const lengthM = points.slice(1).reduce((sum, point, i) => sum + distance(point, points[i]), 0);
    expect(lengthM / 99.9).toBeCloseTo(0.5, 1);
  });

  test('can be dragged', () => {
    const { world, hold } = build('boat');
    world.moveMarker(0, { x: 5, y: 0 }, 1);
    expect(hold({}, 1).rangeM).toBeCloseTo(4, 2);
    expect(hold({}, 2).rangeM).toBe(5);
  });
});

test('a craft as built differs from its file by up to the stated shares', () => {
  const rig = loadRig('boat');
  const built = Array.from({ length: 200 }, (_, seed) =>
    asBuilt(rig, { parameters: 0.2, leftToRight: 0.05 }, new Random(seed)),
  );
  const parameters = [
    ({ craft }) => craft.massKg,
    ({ craft }) => craft.inertiaKgm2,
    ({ craft }) => craft.swayDrag.quadratic,
    ({ thrusters }) => thrusters.maxReverseN,
    ({ turret }) => turret.pan.lagS,
  ];
  for (const parameter of parameters) {
    const ratios = built.map(({ control }) => parameter(control) / parameter(rig.control));
    expect(Math.min(...ratios)).toBeCloseTo(0.8, 1.5);
    expect(Math.max(...ratios)).toBeCloseTo(1.2, 1.5);
  }
  expect(new Set(built.map(({ control }) => control.thrusters.balance))).toEqual(new Set([0.025, -0.025]));
});
