import { describe, expect, test } from 'vitest';
import { toLatLon } from '../../src/control/math/geo.js';
import { toDeg, toRad } from '../../src/control/math/scalar.js';
import { distance } from '../../src/control/math/vector.js';
import { insideM, polygonThrough } from '../../src/control/paths/polygon.js';
import { distanceToSegment } from '../../src/control/paths/segment.js';
import { markerAt } from '../../src/sim/world/setting.js';
import { rigWith } from '../support/rigs.js';
import { GPS, HOME, launchAt, outM, OVERHEAD } from './lake.js';

const point = ([x, y]) => ({ x, y });
const waypoints = (...pairs) => pairs.map(([xM, yM, more]) => ({ xM, yM, ...more }));
const L_SHAPE = [
  [-2, -2],
  [10, -2],
  [10, 10],
  [6, 10],
  [6, 2],
  [-2, 2],
];

/** An armed craft with a program at its controls, and a record of where it truly goes. */
function armed(keys = {}, options = {}) {
  const lake = launchAt({ ...OVERHEAD, ...HOME, 'mission.speed_mps': 0.6, ...keys }, options);
  const { run, status, waitFor } = lake;
  const program = run.craft.addOperator('program');
  waitFor('ready', () => status().ready && status().place, 10);
  program.act({ kind: 'arm' });
  run.advance(0.05);
  const track = [];
  const look = () => {
    track.push(run.truth());
    run.clock.after(0.1, look);
  };
  look();
  const act = (...actions) => {
    for (const action of actions) program.act(action);
    run.advance(0.05);
  };
  return {
    ...lake,
    program,
    track,
    act,
    start: (points, end) =>
      act({ kind: 'mission', waypoints: points, end }, { kind: 'mode', mode: 'mission' }),
    untilMode: (mode, withinS) => waitFor(`in ${mode}`, () => status().mode === mode, withinS),
    offM: (pair) => distance(run.truth().positionM, point(pair)),
    nearestTo: (pair) =>
      track.reduce((a, b) =>
        distance(b.positionM, point(pair)) < distance(a.positionM, point(pair)) ? b : a,
      ),
  };
}

describe('mission', () => {
  test.each([
    ['boat', 4, 0.25],
    ['air-table', 1.2, 0.25],
    ['hovercraft', 4, 0.8],
  ])('the %s keeps to straight legs, and holds at the last waypoint', (preset, sideM, limitM) => {
    const { start, untilMode, track, run, offM, status } = armed({ 'mission.speed_mps': null }, { preset });
    const corners = [
      [0, 0],
      [sideM, 0],
      [sideM, sideM],
    ];
    start(waypoints(...corners));
    untilMode('hold', 40);
    run.advance(5);
    const [a, b, c] = corners.map(point);
    const strayedM = track.map(({ positionM }) =>
      Math.min(distanceToSegment(a, b, positionM), distanceToSegment(b, c, positionM)),
    );
    expect(Math.max(...strayedM)).toBeLessThan(limitM);
    expect(offM(corners[2])).toBeLessThan(limitM);
    expect(status().mission).toEqual({ index: 2, count: 3 });
  });

  test('keeps the speed of each leg, slows for a corner, waits, and comes home', () => {
    const { start, untilMode, track, nearestTo, offM } = armed();
    start(waypoints([5, 0, { speedMps: 0.8 }], [5, 3, { speedMps: 0.3, waitS: 4 }]), 'return');
    untilMode('return', 30);
    expect(nearestTo([3, 0]).speedMps).toBeCloseTo(0.8, 1);
    expect(nearestTo([5, 0]).speedMps).toBeLessThan(0.25);
    expect(nearestTo([5, 2]).speedMps).toBeCloseTo(0.3, 1);
    const waitedS = track.filter(({ positionM }) => distance(positionM, point([5, 3])) < 0.3).length / 10;
    expect(waitedS).toBeGreaterThan(4);
    expect(waitedS).toBeLessThan(6);
    untilMode('hold', 20);
    expect(offM([0, 0])).toBeLessThan(0.3);
  });

  test('rejoins the same leg after a takeover', () => {
    const { start, waitFor, program, run, act, status, untilMode, nearestTo } = armed();
    start(waypoints([2, 0], [12, 0]));
    waitFor('on the leg', ({ positionM }) => positionM.x > 3, 15);
    program.move({ thrust: 0.6, turn: 0.2 });
    waitFor('off the leg', ({ positionM }) => positionM.y > 1, 5);
    program.move();
    run.advance(1);
    expect(status()).toMatchObject({ mode: 'manual', mission: { index: 1, count: 2 } });
    const leftAtM = run.truth().positionM.x;
    act({ kind: 'mode', mode: 'mission' });
    waitFor('back', ({ positionM }) => positionM.y < 0.2, 15);
    expect(Math.abs(run.truth().positionM.x - leftAtM)).toBeLessThan(1);
    untilMode('hold', 30);
    expect(Math.abs(nearestTo([9, 0]).positionM.y)).toBeLessThan(0.1);
  });

  test('goes back to where it left its leg after a trip home', () => {
    const { start, waitFor, act, untilMode, offM } = armed({
      'follow.standoff_m': 0.4,
      'mission.speed_mps': 0.9,
    });
    start(waypoints([6, 1], [-2, 1]));
    waitFor('out', ({ positionM }) => positionM.x > 5.8, 15);
    waitFor('on the leg', ({ positionM }) => positionM.x < 5, 15);
    act({ kind: 'mode', mode: 'return' });
    untilMode('hold', 20);
    act({ kind: 'mode', mode: 'mission' });
    waitFor('back', () => offM([5, 1]) < 0.3, 15);
  });

  test('holds on a route that repeats on one spot', () => {
    const { start, untilMode, offM } = armed({ 'mission.speed_mps': null }, { preset: 'air-table' });
    start(waypoints([0.5, 0], [0.5, 0]), 'repeat');
    untilMode('hold', 10);
    expect(offM([0.5, 0])).toBeLessThan(0.2);
  });

  test('repeats, and finishes its round before it comes home if the operator is lost', () => {
    const { start, waitFor, status, program, untilMode, offM } = armed({
      'safety.operator_lost': 'continue',
    });
    start(waypoints([2, 0], [2, 2], [4, 2]), 'repeat');
    for (const index of [2, 0, 1]) waitFor(`for ${index}`, () => status().mission.index === index, 20);
    program.leave();
    untilMode('return', 20);
    expect(offM([4, 2])).toBeLessThan(0.3);
  });

  test('drives 10,000 points as the line that they make, without crawling', () => {
    const { start, waitFor, nearestTo } = armed();
    start(Array.from({ length: 10_000 }, (_, at) => ({ xM: at / 50, yM: 0.005 * (at % 2) })));
    waitFor('on', ({ positionM }) => positionM.x > 5, 12);
    expect(Math.abs(nearestTo([4, 0]).positionM.y)).toBeLessThan(0.1);
  });

  test('finds a waypoint by its latitude and longitude, south and west', () => {
    const origin = { lat_deg: -33.45, lon_deg: -70.66 };
    const { start, untilMode, offM } = armed({ position: { ...GPS.position, origin } });
    const place = toLatLon({ latRad: toRad(origin.lat_deg), lonRad: toRad(origin.lon_deg) }, point([6, -6]));
    start([{ latDeg: toDeg(place.latRad), lonDeg: toDeg(place.lonRad) }]);
    untilMode('hold', 40);
    expect(offM([6, -6])).toBeLessThan(2);
  });

  const late = [...Array.from({ length: 5000 }, (_, at) => ({ xM: at / 1000, yM: 0 })), { xM: 5, yM: 5 }];
  test.each([
    [
      'a waypoint outside a circle',
      { 'fence.radius_m': 5 },
      waypoints([1, 0], [6, 0]),
      /waypoint 2 is outside/i,
    ],
    ['a leg across a corner', { 'fence.corners_m': L_SHAPE }, waypoints([0, 0], [8, 8]), /leg to waypoint 2/],
    [
      'a leg back across it',
      { 'fence.corners_m': L_SHAPE },
      waypoints([0, 0], [8, 0], [8, 8]),
      /leg to waypoint 1/,
      'repeat',
    ],
    ['a stray point late in a long route', { 'fence.corners_m': L_SHAPE }, late, /waypoint 5001 is outside/i],
    ['a far start', {}, waypoints([3000, 0]), /waypoint 1 is 3\.0 km from the craft/i],
    ['a far leg', {}, waypoints([1, 0], [901, 0]), /waypoint 2 is 900 m from the one before/i],
    ['latitude with no GPS', {}, [{ latDeg: 51, lonDeg: 0 }], /need a GPS/],
    ['a return with no home', { home: null }, waypoints([1, 0]), /no home/, 'return'],
  ])('refuses %s before any thrust', (_, keys, points, why, end?) => {
    const { start, run, status, track } = armed(keys);
    start(points, end);
    run.advance(1);
    expect(status()).toMatchObject({ mode: 'manual', reason: expect.stringMatching(why) });
    expect(track.every(({ escsNeutral }) => escsNeutral)).toBe(true);
  });

  test('is stopped by a current that it cannot beat', () => {
    const { start, run, untilMode, status } = armed();
    start(Array.from({ length: 100 }, (_, at) => ({ xM: at, yM: 0 })));
    run.advance(5);
    run.faults.set('current', true, 1.5);
    untilMode('disarmed', 60);
    expect(status().reason).toMatch(/farther from its goal/);
    expect(outM(run.truth())).toBeLessThan(40);
  });
});

describe('guided', () => {
  test('goto drives there and holds, and a later one replaces it', () => {
    const { act, run, status, untilMode, offM } = armed();
    act({ kind: 'goto', xM: 20, yM: 0 });
    run.advance(2);
    expect(status().mode).toBe('guided');
    act({ kind: 'goto', xM: 1, yM: -3 });
    untilMode('hold', 20);
    run.advance(3);
    expect(offM([1, -3])).toBeLessThan(0.25);
  });

  test('a goto that is repeated, or that creeps along, is one journey', () => {
    const { act, run, said, offM } = armed({ 'fence.corners_m': L_SHAPE, 'mission.speed_mps': 0.9 });
    for (let times = 0; times < 130; times++) {
      act({ kind: 'goto', xM: 8, yM: 4 + Math.min(times, 50) / 100 });
      run.advance(0.1);
    }
    expect(offM([8, 4.5])).toBeLessThan(0.3);
    expect(said('mode').slice(1)).toEqual(['Now in guided.', 'Now in hold. The craft has arrived.']);
  });

  test('ground that was steered away is not held against the next goto', () => {
    const { act, run, status } = armed();
    act({ kind: 'goto', xM: -5, yM: 0 });
    for (let times = 0; times < 50; times++) {
      act({ kind: 'steer', speedMps: 0.9, yawRateRadps: 0 });
      run.advance(0.35);
    }
    act({ kind: 'goto', xM: 40, yM: 0 });
    run.advance(5);
    expect(status()).toMatchObject({ mode: 'guided', faults: [] });
  });

  test('steer keeps its speed and turn, within the top speed, and lasts half a second', () => {
    const { act, run } = armed();
    const keep = (speedMps, yawRateRadps) => {
      for (let times = 0; times < 16; times++) {
        act({ kind: 'steer', speedMps, yawRateRadps });
        run.advance(0.2);
      }
    };
    keep(0.4, 0.3);
    expect(run.truth().speedMps).toBeCloseTo(0.4, 1);
    expect(run.truth().yawRateRadps).toBeCloseTo(0.3, 1);
    keep(50, 0);
    expect(run.truth().speedMps).toBeCloseTo(0.9, 1);
    expect(run.truth().escsNeutral).toBe(false);
    run.advance(0.3);
    expect(run.truth().escsNeutral).toBe(true);
  });

  test('a program that keeps steering out is held back at the fence', () => {
    const { act, run, seen, status } = armed({ 'fence.corners_m': L_SHAPE }, { setting: { markers: [] } });
    for (let times = 0; times < 120; times++) {
      act({ kind: 'steer', speedMps: 0.9, yawRateRadps: 0 });
      run.advance(0.1);
    }
    expect(status()).toMatchObject({ mode: 'guided', reason: 'Steering as told, held back from the fence.' });
    expect(seen.thrustOutM).toBeGreaterThan(9);
    expect(seen.thrustOutM).toBeLessThan(10);
  });

  test('steer stops short of a marker that a goto before it ignored', () => {
    const markers = [markerAt(rigWith(), { x: 4, y: 0 })];
    const { act, run, status } = armed({}, { setting: { markers } });
    act({ kind: 'goto', xM: 1, yM: 0 });
    expect(status().marker).toBeNull();
    for (let times = 0; times < 50; times++) {
      act({ kind: 'steer', speedMps: 0.9, yawRateRadps: 0 });
      run.advance(0.1);
    }
    expect(run.closestRangeM).toBeGreaterThan(1.35);
    expect(run.closestRangeM).toBeLessThan(1.6);
  });

  test('refuses a place outside the fence, and anything while disarmed', () => {
    const { act, said, status } = armed({ 'fence.corners_m': L_SHAPE });
    act({ kind: 'goto', xM: 2, yM: 6 }, { kind: 'stop' }, { kind: 'goto', xM: 1, yM: 0 });
    expect(said('refused')).toEqual([
      expect.stringMatching(/outside the fence/),
      expect.stringMatching(/arm first/i),
    ]);
    expect(status().mode).toBe('disarmed');
  });

  test.each([
    [{ kind: 'goto', xM: 1 }, /xM and yM/],
    [{ kind: 'goto', latDeg: 91, lonDeg: 0 }, /latDeg from/],
    [{ kind: 'steer', speedMps: '1', yawRateRadps: 0 }, /speedMps/],
    [{ kind: 'mission', waypoints: [] }, /one waypoint or more/],
    [{ kind: 'mission', waypoints: new Array(10_001) }, /limit is 10000/],
    [{ kind: 'mission', waypoints: waypoints([0, 0], [1, NaN]) }, /Waypoint 2 needs/],
    [{ kind: 'mission', waypoints: waypoints([0, 0, { speedMps: 0 }]) }, /speedMps above 0/],
    [{ kind: 'mission', waypoints: waypoints([0, 0, { waitS: -1 }]) }, /waitS from 0/],
    [{ kind: 'mission', waypoints: waypoints([0, 0]), end: 'land' }, /hold, return, repeat/],
    [{ kind: 'fence', corners: [] }, /no action "fence"/],
  ])('an order that cannot be understood throws', (action, why) => {
    const { run } = launchAt(OVERHEAD);
    expect(() => run.craft.addOperator('program').act(action)).toThrow(why);
  });
});

describe('a polygon fence', () => {
  const polygon = polygonThrough(L_SHAPE.map(point));

  test.each(['boat', 'hovercraft'])(
    "the %s goes to an L's far arm and returns, without leaving it",
    (preset) => {
      const { act, untilMode, offM, track } = armed({ 'fence.corners_m': L_SHAPE }, { preset });
      act({ kind: 'goto', xM: 8, yM: 8 });
      untilMode('hold', 45);
      expect(offM([8, 8])).toBeLessThan(1.5);
      act({ kind: 'mode', mode: 'return' });
      untilMode('hold', 60);
      expect(offM([0, 0])).toBeLessThan(0.5);
      expect(Math.min(...track.map(({ positionM }) => insideM(polygon, positionM)))).toBeGreaterThan(0.2);
    },
  );

  test('a return to a marker that stands well outside it ends just inside', () => {
    const keys = {
      home: { marker_id: 7 },
      'fence.corners_m': [
        [-8, -4],
        [1, -4],
        [1, 4],
        [-8, 4],
      ],
    };
    const setting = { markers: [markerAt(rigWith(), point([4, 0]), 7)] };
    const { act, untilMode, run, track, status } = armed(keys, { setting });
    run.advance(1);
    act({ kind: 'goto', xM: -3, yM: 0 });
    untilMode('hold', 15);
    act({ kind: 'mode', mode: 'return' });
    untilMode('hold', 20);
    run.advance(3);
    expect(status().reason).toMatch(/as near to home as the fence allows/);
    expect(Math.max(...track.map(({ positionM }) => positionM.x))).toBeLessThan(1);
  });

  test('a launch from outside it is told so, and a return ends just inside', () => {
    const corners = [
      [2, -5],
      [12, -5],
      [12, 5],
      [2, 5],
    ];
    const { act, program, driveOut, untilMode, run, said, status } = armed({ 'fence.corners_m': corners });
    driveOut(5, program);
    program.move();
    act({ kind: 'mode', mode: 'return' });
    untilMode('hold', 20);
    run.advance(5);
    expect(said('home')).toEqual([expect.stringMatching(/outside the fence/)]);
    expect(status().reason).toMatch(/as near to home as the fence allows/);
    expect(run.truth().positionM.x).toBeGreaterThan(2.2);
    expect(run.truth().positionM.x).toBeLessThan(3);
  });
});
