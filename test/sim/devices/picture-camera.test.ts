import { describe, expect, onTestFinished, test } from 'vitest';
import { setKeys } from '../../../src/config/edit.js';
import { loadRig, parseRig } from '../../../src/config/rig.js';
import { wrapAngle } from '../../../src/control/math/scalar.js';
import { launchOnWorkbench } from '../../../src/sim/launch.js';
import { Renderer } from '../../../src/sim/picture/renderer.js';
import { Random } from '../../../src/sim/random.js';
import { createWorkbench } from '../../../src/sim/workbench.js';
import { markerAt } from '../../../src/sim/world/setting.js';

// A quarter of the usual pixels, to keep these tests quick.
const SMALL = [320, 240];
const rigWith = (keys, preset = 'boat') => parseRig(setKeys(loadRig(preset).text, keys));
const turretRig = (marker, keys = {}) =>
  rigWith({ 'tracker.type': 'camera', 'tracker.marker': marker, 'tracker.picture_px': SMALL, ...keys });

describe('a drawn picture', () => {
  const optics = { widthPx: 160, heightPx: 120, focalPx: 200, barrel: 0 };
  const scene = (things, leftM = 0, light = 1) => ({
    timeS: 0,
    place: 'hall',
    viewpoint: {
      atM: { x: 0, y: leftM, z: 1 },
      ahead: { x: 1, y: 0, z: 0 },
      left: { x: 0, y: 1, z: 0 },
      up: { x: 0, y: 0, z: 1 },
    },
    things,
    solids: [],
    light,
  });
  /** Black on the left and white on the right, meeting in the middle of column 80. */
  const edge = {
    kind: 'board',
    key: 'edge',
    centreM: { x: 2, y: -0.005, z: 1 },
    surfaceM: 0,
    cells: [[0, 1]],
    acrossM: { x: 0, y: -0.4, z: 0 },
    downM: { x: 0, y: 0, z: -1 },
  };
  const draw = (...scenes) => new Renderer(optics, new Random(1)).draw(...scenes);
  const column = ({ y }, xPx) => Array.from({ length: 60 }, (_, row) => y[(30 + row) * 160 + xPx]);
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

  test('is blurred in linear light, where half of white is level 188 and not 128', () => {
    expect(mean(column(draw(scene([edge])), 80))).toBeCloseTo(188, -0.5);
  });

  test('is smeared by the way that the camera moves while it is exposed', () => {
    // Moving 10 cm to the left at 2 m takes the edge 10 px to the right, so 2 px along it was white for a fifth.
    const frame = draw(scene([edge]), scene([edge], 0.1));
    expect(mean(column(frame, 76))).toBeLessThan(3);
    expect(mean(column(frame, 82))).toBeCloseTo(124, -1);
    expect(mean(column(frame, 94))).toBeGreaterThan(252);
  });

  test('clips, so that too much light widens what is white', () => {
    expect(mean(column(draw(scene([edge], 0, 3)), 80))).toBeGreaterThan(252);
  });

  test('has noise of two levels', () => {
    const levels = column(draw(scene([edge], 0, 0.3)), 100);
    expect(Math.sqrt(mean(levels.map((level) => (level - mean(levels)) ** 2)))).toBeCloseTo(2, 0);
  });
});

/** One camera, opened as a driver would open it. */
function openCamera(rig, setting, place = 'turret') {
  const bench = createWorkbench({ rig, setting, flaws: { frameDropShare: 0 } });
  onTestFinished(() => bench.close());
  const heard = { result: null, problem: null };
  const { connection } = place === 'turret' ? rig.hardware.tracker : rig.hardware.position;
  const camera = bench.host.cameras.open(place, connection.camera, {
    found() {},
    result: (result) => Object.assign(heard, { result, problem: null }),
    problem: (problem) => (heard.problem = problem),
  });
  function after(durationS) {
    heard.result = null;
    bench.clock.advance(durationS);
    return heard.result?.markers;
  }
  return { ...bench, camera, heard, after };
}

const lookingAt = (rig, positionM = { x: 1.2, y: 0.25 }) =>
  openCamera(rig, { markers: [markerAt(rig, positionM)] });

function expectSeenTruly({ world, after }) {
  const [seen, ...others] = after(0.1);
  const { x, y, z } = world.view()[0].offsetM;
  expect(others).toEqual([]);
  expect(seen.id).toBe(1);
  expect(seen.bearingRad).toBeCloseTo(Math.atan2(y, x), 2);
  expect(seen.elevationRad).toBeCloseTo(Math.atan2(z, Math.hypot(x, y)), 2);
  expect(Math.abs(seen.rangeM / Math.hypot(x, y, z) - 1)).toBeLessThan(0.04);
}

describe.each(['tag', 'ball'])('a drawn %s', (marker) => {
  test('is found where it is, and its reflection is not, from a hull that leans', () => {
    const bench = lookingAt(turretRig(marker, { 'tracker.offset_m': [0.2, -0.05, 0.1] }));
    bench.faults.set('camera-stopped');
    bench.world.lean(0.2, 0.1);
    bench.after(3);
    bench.faults.set('camera-stopped', false);
    expectSeenTruly(bench);
  });

  test('is drawn through the lens that the rig was calibrated with', () => {
    const lens = { picture_px: [640, 480], focal_px: 500, centre_px: [340, 230], k1: 0.15, k2: 0.03 };
    expectSeenTruly(lookingAt(turretRig(marker, { 'tracker.lens': lens }), { x: 1, y: -0.4 }));
  });
});

test('each fault that leaves no picture is reported, and ends by itself', () => {
  const { faults, heard, after } = lookingAt(turretRig('tag'));
  const reasons = {
    absent: /unplugged/,
    stopped: /stalled/,
    'late-burst': /stalled/,
    frozen: /frozen/,
    ...Object.fromEntries(
      ['empty', 'garbage', 'cut-off', 'bad-checksum'].map((name) => [name, /not a whole/]),
    ),
  };
  for (const [name, reason] of Object.entries(reasons)) {
    expect(after(0.1), name).toHaveLength(1);
    expect(heard.problem, name).toBeNull();
    faults.set(`camera-${name}`);
    after(0.1);
    expect(after(0.3), name).toBeUndefined();
    expect(heard.problem, name).toMatch(reason);
    faults.set(`camera-${name}`, false);
  }
});

test('the other faults change the picture', () => {
  const { faults, after } = lookingAt(turretRig('ball'));
  const [honest] = after(0.1);
  function under(name, amount) {
    faults.set(name, true, amount);
    const [seen] = after(0.1);
    faults.set(name, false);
    return seen;
  }
  expect(under('camera-blind')).toBeUndefined();
  expect(under('camera-halved').rangeM / honest.rangeM).toBeCloseTo(2, 0.7);
  expect(under('camera-scaled', 0.5).rangeM / honest.rangeM).toBeCloseTo(0.5, 1);
  expect(under('camera-mirrored').bearingRad).toBeCloseTo(-honest.bearingRad, 2);
  expect(under('camera-turned', 10).bearingRad).toBeCloseTo(honest.bearingRad + 0.1745, 2);
});

test('the overhead camera gives the place and heading of the craft, until the tag is covered', () => {
  const position = { type: 'camera', marker_id: 7, marker_size_m: 0.1, picture_px: SMALL };
  const { world, faults, after } = openCamera(rigWith({ position }, 'air-table'), {}, 'overhead');
  for (const [x, y, headingRad] of [
    [0.4, -0.2, 0.5],
    [-0.3, 0.3, -2],
  ]) {
    world.place({ x, y }, headingRad);
    const [{ pose }] = after(0.1);
    expect(Math.hypot(pose.xM - x, pose.yM - y)).toBeLessThan(0.02);
    expect(Math.abs(wrapAngle(pose.headingRad - headingRad))).toBeLessThan(0.03);
  }
  faults.set('position-no-fix');
  expect(after(0.1)).toEqual([]);
});

test('the boat arrives by pixels alone, and stops when its camera does', async () => {
  const rig = turretRig('tag', { 'thrusters.arming_s': 0.5 });
  const sim = launchOnWorkbench({ rig, setting: { markers: [markerAt(rig, { x: 2.6, y: 0.6 })] } });
  onTestFinished(() => sim.close());
  sim.operator.arm();
  sim.operator.choose('follow');
  sim.until('on station', ({ rangeM }) => Math.abs(rangeM - 1.5) < 0.15, { withinS: 8, forS: 1 });

  sim.moveMarker(0, { x: 4.5, y: 1 }, 2);
  sim.until('under way', ({ left, right }) => left.forceN + right.forceN > 1, { withinS: 3 });
  sim.faults.set('camera-frozen');
  sim.until('not pushing ahead', ({ left, right }) => left.throttle + right.throttle <= 0.01, {
    withinS: 0.3,
  });
  sim.advance(0.5);
  expect(sim.craft.telemetry().reason).toMatch(/frozen picture/);
});

test('watching changes nothing that the camera finds', () => {
  const [watched, unwatched] = [0, 1].map(() => lookingAt(turretRig('tag')));
  const previews = [];
  watched.camera.preview((preview) => previews.push(preview));
  expect(watched.after(0.2)).toEqual(unwatched.after(0.2));
  expect(previews[0]).toMatchObject({ picture: { widthPx: 320, heightPx: 240 }, markers: [{ id: 1 }] });
});
