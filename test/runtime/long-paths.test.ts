import { expect, onTestFinished, test } from 'vitest';
import { toLatLon, toLocalM } from '../../src/control/math/geo.js';
import { distance, fromAngle } from '../../src/control/math/vector.js';
import { curveOf, measureInSlices } from '../../src/control/paths/curve.js';
import { pathProblem } from '../../src/control/paths/limits.js';
import { curveOnMap } from '../../src/control/paths/on-map.js';
import { PathQueue } from '../../src/runtime/path-queue.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { loadRig } from '../../src/config/rig.js';

const flower = (count, origin = null) => ({
  kind: 'waypoints',
  origin,
  waypoints: Array.from({ length: count }, (_, i) => {
    const angleRad = (2 * Math.PI * i) / count;
    return fromAngle(angleRad, 300 * Math.cos(7 * angleRad) + 100);
  }),
});
const isMeasured = (shape) => measureInSlices(shape).next().done;
const PATH_MODE = { kind: 'mode', mode: 'path' };

function fly(options = {}) {
  const run = launchOnWorkbench({ rig: 'boat', ...options });
  onTestFinished(() => run.close());
  return run;
}

test('a curve on the map is at its place on Earth, and is searched there', () => {
  const origin = { latRad: 1.1, lonRad: Math.PI - 1e-5 };
  const mapOrigin = toLatLon(origin, { x: 900, y: -2000 });
  const shape = flower(200, origin);
  const moved = curveOnMap(shape, mapOrigin);
  for (const alongM of [30, 700, 2500]) {
    const placeM = toLocalM(mapOrigin, toLatLon(origin, curveOf(shape).at(alongM).positionM));
    expect(distance(moved.at(alongM).positionM, placeM)).toBeLessThan(1e-6);
    expect(moved.nearestAlongM(placeM)).toBeCloseTo(alongM, 3);
  }
});

test('the quick search finds a point as near as trying every chord does', () => {
  const curve = curveOf(flower(500));
  for (let i = 0; i < 200; i++) {
    const pointM = fromAngle(i, 3 * i + 1);
    const gapM = (window) => distance(curve.at(curve.nearestAlongM(pointM, window)).positionM, pointM);
    expect(gapM()).toBeCloseTo(gapM({ fromM: 0, toM: curve.lengthM }), 2);
  }
});

test('the paths of the rig and of a file are measured before the first tick', () => {
  const [own, given] = [flower(2000), flower(2000)];
  const boat = loadRig('boat');
  const rig = { ...boat, control: { ...boat.control, path: { ...boat.control.path, shape: own } } };
  expect(isMeasured(own)).toBe(false);
  fly({ rig, actions: [{ kind: 'path', shape: given }] });
  expect([own, given].map(isMeasured)).toEqual([true, true]);
});

test('a long path from a program is measured over many ticks, and a short one in its own', () => {
  const ticks = [];
  const run = fly({ onTick: ({ inputs }) => ticks.push(inputs.actions.map(({ kind }) => kind).join()) });
  const program = run.craft.addOperator('program');
  const ticksUntilTaken = (shape) => {
    ticks.length = 0;
    program.act({ kind: 'path', shape });
    program.act(PATH_MODE);
    run.until('taken', () => ticks.some(Boolean), { withinS: 5 });
    return ticks.indexOf('path,mode');
  };
  expect(ticksUntilTaken(flower(40))).toBe(0);
  expect(ticksUntilTaken(flower(10_000))).toBeGreaterThan(20);
});

test.each([[{ kind: 'stop' }], [{ kind: 'mode', mode: 'manual' }]])(
  '%j does not wait for a path, and cancels the choice that did',
  (action) => {
    const queue = new PathQueue();
    const path = { kind: 'path', shape: flower(2000) };
    expect(queue.admit([path, PATH_MODE])).toEqual([]);
    expect(queue.admit([action])).toEqual([action]);
    expect(Array.from({ length: 100 }, () => queue.admit([])).flat()).toEqual([path]);
  },
);

test('a failsafe while a path is measured cancels the choice too', () => {
  const kinds = [];
  const run = fly({ onTick: ({ inputs }) => kinds.push(...inputs.actions.map(({ kind }) => kind)) });
  run.until('ready', () => run.craft.telemetry().link === 'up', { withinS: 5 });
  const program = run.craft.addOperator('program');
  program.move();
  run.until('ready', () => run.craft.telemetry().ready, { withinS: 10 });
  program.act({ kind: 'arm' });
  program.act({ kind: 'path', shape: flower(5000) });
  program.act(PATH_MODE);
  run.until('armed', () => run.craft.telemetry().armed, { withinS: 0.05 });
  program.leave();
  run.until('taken', () => kinds.includes('path'), { withinS: 5 });
  expect(kinds).toEqual(['arm', 'path']);
});

test("a program's path has the limits of a file's", () => {
  const program = fly().craft.addOperator('program');
  const term = { wave: 'sin', amplitude: 1, numerator: 1, denominator: 1, phase: 0 };
  const sines = { kind: 'cyclic', x: Array(33).fill(term), y: [term], offset: { x: 0, y: 0 } };
  expect(() => program.act({ kind: 'path', shape: flower(10_001) })).toThrow(/10001 waypoints.*10000/);
  expect(() => program.act({ kind: 'path', shape: sines })).toThrow(/33 terms.*32/);
  const far = { ...flower(5), waypoints: [...flower(5).waypoints, { x: 60_000, y: 0 }] };
  expect(pathProblem(far)).toMatch(/Waypoint 6 is over 50 km/);
});
