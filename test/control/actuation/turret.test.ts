import { describe, expect, test } from 'vitest';
import { loadRig } from '../../../src/config/rig.js';
import { toRad } from '../../../src/control/math/scalar.js';
import { rigWith } from '../../support/rigs.js';
import { fly, onBench, sighting, TICK_S } from '../support.js';

const boat = loadRig('boat');

test('the first command is the park angle, and later ones keep to the limits and the speed', () => {
  const config = rigWith({ 'turret.pan.park_deg': 40, 'turret.tilt.park_deg': -10 }).control;
  const bench = onBench(config);
  const commands = [
    ...bench.run(2, { sightings: [sighting({ bearingRad: -0.4, elevationRad: 0.2 })] }),
    ...bench.run(5, { mode: 'follow' }),
  ];
  expect(commands[0]).toMatchObject({ panRad: toRad(40), tiltRad: toRad(-10) });
  for (const axis of ['pan', 'tilt']) {
    const { minRad, maxRad, speedRadps } = config.turret[axis];
    const angles = commands.map((command) => command[`${axis}Rad`]);
    const steps = angles.slice(1).map((angleRad, i) => Math.abs(angleRad - angles[i]));
    expect(Math.min(...angles)).toBeGreaterThanOrEqual(minRad);
    expect(Math.max(...angles)).toBeLessThanOrEqual(maxRad);
    expect(Math.max(...steps)).toBeLessThanOrEqual(speedRadps * TICK_S + 1e-12);
    expect(Math.max(...steps.slice(0, 80))).toBeLessThan(speedRadps * TICK_S * 0.25);
  }
  // A board that comes back starts its servos afresh.
  expect(bench.run(TICK_S, { board: { link: 'down', reason: 'The board is gone.' } })[0].panRad).toBe(
    toRad(40),
  );
});

test('a still marker with a pixel of noise does not make the servos jitter', () => {
  const run = fly(boat, [[3, 1]], { flaws: { pixelNoisePx: 1 } });
  run.advance(3);
  const pulses = [run.pins.record(5), run.pins.record(6)];
  run.always('aimed', (world) => world.markers[0].aimErrorRad < toRad(1), { forS: 8 });
  for (const record of pulses) {
    expect(record.length).toBeGreaterThan(300);
    expect(new Set(record.map(({ widthUs }) => widthUs)).size).toBeLessThanOrEqual(2);
  }
});

test('the aim stick overrides tracking, and disarming parks the turret', () => {
  const run = fly(boat, [[3, 0]]);
  run.operator.move({ aimPan: 1 });
  run.until('aimed left', (world) => world.panRad > 1, { withinS: 1.5 });
  run.operator.move();
  run.always('left alone', (world) => world.panRad > 1, { forS: 4 });
  run.world.changeMarker(0, { hidden: true });
  run.operator.stop();
  run.until('parked', (world) => Math.abs(world.panRad) < 0.02, { withinS: 2, forS: 0.5 });
});

test('a camera away from the centre still gives range and bearing from the centre', () => {
  const run = fly(rigWith({ 'tracker.offset_m': [0.25, -0.1, 0.3] }), [[2, 0.5]]);
  run.advance(2);
  const { rangeM, bearingRad, aimErrorRad } = run.truth().markers[0];
  expect(Math.abs(run.craft.telemetry().marker.rangeM - rangeM)).toBeLessThan(0.03);
  expect(Math.abs(run.craft.telemetry().marker.bearingRad - bearingRad)).toBeLessThan(0.02);
  expect(aimErrorRad).toBeLessThan(toRad(1));
});

describe('with the camera off the turret, so that the picture never moves', () => {
  test.each([
    ['disarmed', -0.45, true],
    ['disarmed', 0.03, false],
    ['manual', 0.2, false],
    ['follow', -0.2, false],
    ['follow', 0.45, true],
  ])('%s keeps its lock at %d rad, and the turret goes that way and stays', (mode, bearingRad, clipped) => {
    const bench = onBench(boat.control);
    const sightings = [sighting({ bearingRad, clipped })];
    bench.run(0.1, { mode, sightings });
    let panRad = 0;
    for (let i = 0; i < 200; i++) {
      const command = bench.run(0.05, { sightings }).at(-1);
      const { marker } = bench.harness.status;
      expect(command.lock).toBe('green');
      expect(Math.sign(marker.bearingRad)).toBe(Math.sign(bearingRad));
      // While the turret swings, the marker seems to fly round the craft.
      expect(Math.abs(marker.rangeM - 4)).toBeLessThan(i < 80 ? 0.8 : 0.2);
      // A degree back is the filter trying out an error of the servo. More would be the start of a swing to and fro.
      expect((command.panRad - panRad) * Math.sign(bearingRad)).toBeGreaterThan(-0.02);
      ({ panRad } = command);
    }
    expect(Math.abs(panRad)).toBeGreaterThan(Math.abs(bearingRad));
  });

  test('follow drives at a far marker, and backs from a near one', () => {
    for (const [rangeM, sign] of [
      [4, 1],
      [0.9, -1],
    ]) {
      const bench = onBench(boat.control);
      const commands = bench.run(4, { mode: 'follow', sightings: [sighting({ rangeM })] }).slice(40);
      expect(commands.every(({ left, right }) => left * sign > 0 && right * sign > 0)).toBe(true);
      expect(Math.abs(bench.harness.status.marker.rangeM / rangeM - 1)).toBeLessThan(0.05);
    }
  });
});
