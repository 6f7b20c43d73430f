import { describe, expect, test } from 'vitest';
import { loadRig } from '../../../src/config/rig.js';
import { markerAt } from '../../../src/sim/world/setting.js';
import { rigWith } from '../../support/rigs.js';
import { fly, netForceN, onBench, sighting, TICK_S } from '../support.js';

const boat = loadRig('boat');
const onStation = (standoffM) => (world) => Math.abs(world.rangeM - standoffM) < 0.1 * standoffM;

function following(rig, markerM, options) {
  const run = fly(rig, [markerM], options);
  run.operator.choose('follow');
  return run;
}

describe('arriving', () => {
  test.each(['boat', 'air-table', 'hovercraft'])(
    'the %s finds a marker dead astern by the turn-rate law',
    (preset) => {
      const rig = rigWith({ 'follow.law': 'turn-rate' }, preset);
      const { standoffM } = rig.control.follow;
      const run = following(rig, [-3 * standoffM, 0]);
      run.until('on station', onStation(standoffM), { withinS: 25, forS: 3 });
      expect(run.closestRangeM).toBeGreaterThan(0.85 * standoffM);
    },
  );

  test('ESCs that brake first hold the standoff with a current astern', () => {
    const rig = rigWith({ 'thrusters.kind': 'brake-first' });
    const run = following(rig, [4, 0], { setting: { currentMps: { x: 0.1, y: 0 } } });
    run.until('on station', onStation(1.5), { withinS: 20, forS: 12 });
    expect(run.closestRangeM).toBeGreaterThan(1.2);
  });

  test('a hovercraft parks with its fans off, and dodges a marker that comes at it', () => {
    const run = following(loadRig('hovercraft'), [4, 0]);
    run.until('parked', (world) => onStation(1.5)(world) && world.escsNeutral, { withinS: 20, forS: 4 });
    run.moveMarker(0, { x: -2, y: 0 }, 0.2);
    run.always('clear of the marker', (world) => world.rangeM > 0.75, { forS: 15 });
  });

  test('a puck that arrives sliding sideways stops the slide', () => {
    const run = fly(loadRig('air-table'), [[0, 2]]);
    run.operator.move({ thrust: 0.5 });
    run.until('sliding', (world) => world.speedMps > 0.2, { withinS: 2 });
    run.operator.move();
    run.advance(0.1);
    run.operator.choose('follow');
    run.until('at rest on station', (world) => onStation(0.8)(world) && world.speedMps < 0.06, {
      withinS: 20,
      forS: 3,
    });
  });
});

describe('when the camera fails or is fooled', () => {
  test.each(['boat', 'hovercraft'])('the %s ends its approach within 300 ms of the last frame', (preset) => {
    const bench = onBench(loadRig(preset).control);
    expect(
      bench.run(0.5, { mode: 'follow', sightings: [sighting({ rangeM: 6 })] }).at(-1).left,
    ).toBeGreaterThan(0.2);
    bench.run(0.25);
    expect(bench.run(1.5).every(({ left, right }) => left <= 0 && right <= 0)).toBe(true);
  });

  test('a backlog of late frames is dropped', () => {
    const bench = onBench(boat.control);
    bench.run(0.5, { mode: 'follow', sightings: [sighting()] });
    bench.run(1.2);
    const frames = Array.from({ length: 50 }, (_, i) => ({
      capturedAtS: 0.5 + i / 60,
      sightings: [sighting()],
    }));
    const commands = [
      ...bench.run(TICK_S, { camera: { problem: null, samples: frames } }),
      ...bench.run(0.2),
    ];
    expect(commands.every(({ left, lock }) => left <= 0 && lock === 'red')).toBe(true);
  });

  test('a hidden marker is predicted, then searched for, then given up with the reason', () => {
    const run = following(rigWith({ 'follow.search_s': 6 }), [8, 0]);
    run.until('under way', (world) => world.speedMps > 0.7, { withinS: 4 });
    run.world.changeMarker(0, { hidden: true });
    run.advance(0.3);
    expect(run.truth().left.pulseUs + run.truth().right.pulseUs).toBeLessThanOrEqual(3000);
    expect(run.craft.telemetry().lock).toBe('green');
    run.until('searching', (world) => Math.abs(world.panRad) > 1 && world.speedMps < 0.15, { withinS: 3.5 });
    expect(run.craft.telemetry().lock).toBe('red');
    run.until('stopped', (world) => world.escsNeutral, { withinS: 7, forS: 3 });
    expect(run.craft.telemetry().reason).toMatch(/marker was lost/);
  });

  test('a marker that was carried off while hidden is found again', () => {
    const run = following(boat, [2, 0]);
    run.until('on station', onStation(1.5), { withinS: 5, forS: 0.5 });
    run.moveMarker(0, { x: 1, y: -3 });
    run.advance(0.1);
    run.until('on station again', onStation(1.5), { withinS: 10, forS: 1 });
  });

  test('a larger object of the same colour, and a blob that halves, cause no lunge', () => {
    const run = following(boat, [2, 0]);
    run.until('on station', onStation(1.5), { withinS: 5, forS: 3 });
    const calm = (world) =>
      Math.abs(world.rangeM - 1.5) < 0.05 &&
      Math.abs(netForceN(world)) < 0.8 &&
      run.craft.telemetry().lock === 'green';
    const decoy = run.world.addMarker({ ...markerAt(boat, { x: 2.2, y: 2 }), sizeM: 0.6 });
    run.moveMarker(decoy, { x: 2.2, y: -2 }, 0.8);
    run.always('calm as the decoy passes behind', calm, { forS: 5 });
    run.faults.set('camera-halved');
    run.always('calm while halved', calm, { forS: 0.05 });
    run.faults.set('camera-halved', false);
    run.always('calm afterwards', calm, { forS: 1 });
  });

  test('a decoy does not inherit the lock while the marker blinks', () => {
    const run = fly(boat, [[1.5, 0]]);
    run.operator.choose('follow');
    run.advance(2);
    run.world.addMarker(markerAt(boat, { x: 4, y: 1.5 }));
    run.world.changeMarker(0, { hidden: true });
    run.always('in place', (world) => world.speedMps < 0.05 && Math.abs(world.panRad) < 0.1, { forS: 0.6 });
    run.world.changeMarker(0, { hidden: false });
    run.always('on the first marker', onStation(1.5), { forS: 2 });
  });

  test('one glint gives no lock and no thrust', () => {
    const bench = onBench(boat.control);
    const commands = [...bench.run(0.015, { mode: 'follow', sightings: [sighting()] }), ...bench.run(1)];
    expect(commands.every(({ left, lock }) => left === 0 && lock === 'red')).toBe(true);
  });
});

test('the state survives JSON, and stepping leaves the old state as it was', () => {
  const [one, other] = [onBench(boat.control), onBench(boat.control)];
  const scene = { mode: 'follow', sightings: [sighting({ bearingRad: 0.1 })] };
  for (let i = 0; i < 100; i++) {
    const before = one.harness.state;
    const text = JSON.stringify(before);
    other.harness.state = JSON.parse(text);
    expect(JSON.stringify(other.run(0.015, scene))).toBe(JSON.stringify(one.run(0.015, scene)));
    expect(JSON.stringify(before)).toBe(text);
  }
});
