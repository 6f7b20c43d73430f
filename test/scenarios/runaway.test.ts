import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCase } from '../../src/benchmarks/runaway/run.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { markerAt } from '../../src/sim/world/setting.js';
import { rigWith } from '../support/rigs.js';
import { GPS, HOME, launchAt, loop, outM, OVERHEAD } from './lake.js';

const caseFile = (name) => fileURLToPath(new URL(`cases/${name}.toml`, import.meta.url));
const SCRIPT_TRACKER = { 'tracker.type': 'json-lines', 'tracker.port': '/dev/ttyAMA2' };
const markerAhead = (x) => ({ setting: { markers: [markerAt(rigWith(), { x, y: 0 })] } });

function start(mode, keys, options, faults = []) {
  const lake = launchAt(keys, options);
  for (const [name, amount] of faults) lake.run.faults.set(name, true, amount);
  lake.run.operator.arm();
  lake.run.advance(0.5);
  lake.run.operator.choose(mode);
  lake.run.advance(0.2);
  return lake;
}

describe('a wrong map or wrong wiring', () => {
  test.each([
    ['a y axis that points down', [['position-mirrored', 0]], /y axis|axes/],
    ['a heading counted clockwise from north', [['position-clockwise']], /heading/],
    ['a tag that is on backwards', [['position-turned', 180]], /tag faces the bow|heading/],
    [
      'swapped plugs and reversed motors',
      [['thrusters-swapped'], ['left-reversed'], ['right-reversed']],
      /swapped and reversed/,
    ],
  ])('%s stops the craft within twice its fence, and is named', (_, faults, cause) => {
    const keys = { ...OVERHEAD, ...HOME, ...loop(8), 'fence.radius_m': 12 };
    const { run, seen, status, waitFor } = start('path', keys, {}, faults);
    waitFor('disarmed', () => !status().armed, 90);
    expect(status().reason).toMatch(cause);
    run.advance(0.05);
    run.always('stopped', (truth) => truth.escsNeutral, { forS: 1 });
    expect(seen.thrustOutM).toBeLessThan(24);
    expect(seen.topSpeedMps).toBeLessThan(1.15 * 0.9);
  });
});

describe('the heading from a GPS', () => {
  const keys = { ...GPS, ...HOME, ...loop(40), 'fence.radius_m': 50 };

  test('survives fixes that sit astern during the first run', () => {
    const { run, seen, status, waitFor } = start('path', keys);
    run.advance(1);
    run.faults.set('position-astern', true, 4);
    run.advance(3);
    run.faults.set('position-astern', false);
    waitFor('at the far waypoint', ({ positionM: { x, y } }) => Math.hypot(x - 40, y - 16) < 3, 120);
    expect(status().mode).toBe('path');
    expect(seen.thrustOutM).toBeLessThan(50);
  });

  test('is found with the bow into a stream', () => {
    const run = launchOnWorkbench({ rig: 'boat', scenario: caseFile('bow-into-stream'), seed: 1 });
    onTestFinished(() => run.close());
    expect(run.finish()).toMatchObject({ passed: true, reason: 'Following the path.' });
  });

  test('is given up on when the GPS holds its position at low speed', () => {
    const { run, seen, status, waitFor } = start('path', keys, {}, [['position-static-hold', 1]]);
    waitFor('ended', () => status().mode !== 'path', 30);
    expect(status().reason).toMatch(/position at low speed/);
    run.advance(0.05);
    run.always('stopped', (truth) => truth.escsNeutral, { forS: 1 });
    expect(seen.thrustOutM).toBeLessThan(10);
  });
});

describe('a path that is far away', () => {
  const far = { 'path.waypoints_m': loop(40)['path.waypoints_m'].map(([x, y]) => [x + 8000, y]) };

  test('is refused, with its distance and the setting', () => {
    const { run, said, status } = start('path', { ...GPS, ...far });
    expect(said('refused')).toEqual([expect.stringMatching(/(8\.0 km|79\d\d m).*path\.max_distance_m/)]);
    expect(status().mode).toBe('manual');
    run.always('stopped', (truth) => truth.escsNeutral, { forS: 1 });
  });

  test('is driven to if the limit allows', () => {
    const { waitFor, status } = start('path', { ...GPS, ...far, 'path.max_distance_m': 9000 });
    waitFor('on its way', ({ positionM }) => positionM.x > 10, 30);
    expect(status().mode).toBe('path');
  });
});

describe('a tracker script', () => {
  test.each([
    ['repeats its last line', 'camera-frozen'],
    ['sends a steady range of ten thousand kilometres', 'camera-steady-range'],
  ])('that %s is a camera fault before the marker is reached', (_, fault) => {
    const { run, status, waitFor } = start('follow', SCRIPT_TRACKER, markerAhead(8));
    run.advance(1);
    run.faults.set(fault);
    waitFor('ended', () => status().mode !== 'follow', 15);
    expect(status().sensors.camera.state).toBe('fault');
    expect(status().faults).toContainEqual(expect.stringMatching(/^camera-/));
    run.advance(10);
    expect(run.closestRangeM).toBeGreaterThan(0.75);
  });

  test('that sees a still marker with no noise at all is no fault', () => {
    const flaws = { pixelNoisePx: 0, frameDropShare: 0 };
    const { run, status } = start('follow', SCRIPT_TRACKER, { ...markerAhead(4), flaws });
    run.advance(30);
    expect(status()).toMatchObject({ mode: 'follow', faults: [] });
    expect(run.truth().rangeM).toBeCloseTo(1.5, 0);
  });
});

describe('the true reason is given', () => {
  test('in a current that is stronger than the boat', () => {
    const { run, status, waitFor } = start('path', { ...GPS, ...loop(40) });
    run.advance(30);
    run.world.setCurrent({ x: -1.6, y: 0 });
    waitFor('ended', () => status().mode !== 'path', 120);
    expect(status().reason).toMatch(/current/);
  });

  test('behind a marker that is quicker than the boat', () => {
    const { run, status, waitFor } = start('follow', {}, markerAhead(3));
    run.moveMarker(0, { x: 500, y: 0 }, 1.2);
    waitFor('ended', () => status().mode !== 'follow', 90);
    expect(status().reason).toMatch(/quicker than the craft/);
  });
});

test('a fix that jumps 40 m for a moment neither trips the fence nor turns the craft', () => {
  const { run, said, status } = start('path', { ...GPS, ...HOME, ...loop(20), 'fence.radius_m': 30 });
  run.advance(20);
  run.faults.set('position-offset', true, 40);
  run.advance(1.5);
  run.faults.set('position-offset', false);
  run.always('on the loop', (truth) => outM(truth) < 24, { forS: 10 });
  expect(said('fence')).toEqual([]);
  expect(status().mode).toBe('path');
});

describe('a GPS with one fix a second', () => {
  const slow = { flaws: { gpsHz: 1, gpsWanderM: 0.15 } };
  const precise = { position: { ...GPS.position, noise_m: 0.15 } };

  test('is not taken to be frozen between its fixes, but is when it repeats them', () => {
    const { run, said, status, driveOut } = launchAt(precise, slow);
    run.operator.arm();
    driveOut(6);
    expect(said('position-frozen')).toEqual([]);
    run.faults.set('position-frozen');
    run.advance(3);
    expect(status().faults).toContain('position-frozen');
  });

  test('may jump away and back without ending the mode', () => {
    const { run, said, status } = start('hold', GPS, slow);
    run.advance(2);
    run.faults.set('position-offset', true, 40);
    run.advance(1);
    run.faults.set('position-offset', false);
    run.advance(3);
    expect(said('position-jump')).toEqual([]);
    expect(status().mode).toBe('hold');
  });
});

test('a craft that stops from full stick during a gap in the fixes is found where it is', () => {
  const { run, said, status, driveOut } = launchAt({ ...GPS, 'craft.max_speed_mps': 0.3 });
  run.operator.arm();
  driveOut(5);
  run.faults.set('position-no-fix');
  run.operator.move();
  run.advance(20);
  run.faults.set('position-no-fix', false);
  run.advance(2);
  expect(said('position-jump')).toEqual([]);
  expect(Math.abs(status().place.xM - run.truth().positionM.x)).toBeLessThan(2.5);
});

test('a slow, heavy boat is not taken to be stuck', () => {
  const run = launchOnWorkbench({ rig: caseFile('slow-boat'), scenario: 'seek', seed: 1 });
  onTestFinished(() => run.close());
  run.advance(35);
  expect(run.craft.telemetry().mode).toBe('seek');
  expect(run.truth().rangeM).toBeLessThan(20);
});

test('a pack that sags 15% at full stick brings a warning, and the craft drives on', () => {
  const battery = { pin: 'A0', divider: 4, low_v: 10.5, critical_v: 9.9 };
  const { run, said, status } = launchAt({ battery });
  run.faults.set('battery-low', true, 11.4);
  run.faults.set('battery-sag', true, 0.15);
  run.operator.arm();
  run.operator.move({ thrust: 1 });
  run.advance(10);
  expect(run.truth().batteryV).toBeLessThan(9.9);
  expect(said('battery-sag')).toHaveLength(1);
  expect(status().armed).toBe(true);

  run.faults.set('battery-flat', true, 9.5);
  run.until('stopped', (truth) => truth.escsNeutral, { withinS: 3 });
  expect(status().reason).toMatch(/critically low/);
});

test.each(['forward-only', 'brake-first'])('a puck with %s ESCs is refused follow, and told why', (kind) => {
  const keys = {
    'thrusters.kind': kind,
    ...(kind === 'forward-only' && { 'thrusters.max_reverse_n': null, 'thrusters.neutral_us': null }),
  };
  const { run, said } = start('follow', keys, { preset: 'air-table', ...markerAhead(2) });
  expect(said('refused')).toEqual([expect.stringMatching(/reversible/)]);
  run.always('stopped', (truth) => truth.escsNeutral, { forS: 1 });
});

// `npm run runaway` runs as many more as wanted.
test.each(Array.from({ length: 6 }, (_, index) => index + 1))(
  'with the random mistakes of case %i, the craft keeps within its bounds',
  async (number) => {
    const { strayM, limitM, reason } = await runCase(number);
    expect(strayM, reason).toBeLessThanOrEqual(limitM);
  },
);

test.each([
  ['a puck whose camera turns late', 683, /gliding away.*camera/],
  ['a puck whose camera is mirrored', 1280, /gliding away.*camera/],
  ['a puck whose position turns late', 256, /gliding away.*position source/],
  ['a puck whose position all but stops moving', 422, /gliding away.*position source/],
  ['a puck whose position freezes in a mode that can do without it', 1935, /gliding away.*position source/],
  ['a boat that a current sweeps past its goal', 1894, /farther from its goal.*current/],
  ['a craft that drives backwards with no position source', 1427, /push the wrong way/],
  ['a craft whose position source reads short', 1469, /farther from its goal/],
])('%s is stopped within its bounds, and told why', async (_, number, cause) => {
  const { strayM, limitM, reason } = await runCase(number);
  expect(strayM).toBeLessThanOrEqual(limitM);
  expect(reason).toMatch(cause);
});

test('a puck that glimpses home from afar, after a long glide, still gets there', () => {
  const run = launchOnWorkbench({ rig: 'air-table', scenario: 'seek-none', seed: 2088 });
  onTestFinished(() => run.close());
  expect(run.finish()).toMatchObject({ passed: true });
});
