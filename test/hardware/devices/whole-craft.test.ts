import { describe, expect, test } from 'vitest';
import { launchOnWorkbench } from '../../../src/sim/launch.js';
import { markerAt } from '../../../src/sim/world/setting.js';
import { rigWith } from '../../support/rigs.js';
import { axis } from '../gamepad/records.js';

const tracker = (type, port) => ({ 'tracker.type': type, ...(port && { 'tracker.port': port }) });
const JSON_TRACKER = tracker('json-lines', '/dev/serial0');
const pushing = (world) => !world.escsNeutral;
const stopped = (world) => world.escsNeutral;

test.each([
  ['an MPU-6050 and a HuskyLens on I2C', tracker('huskylens'), {}],
  ['an MPU-6500 and JSON lines', JSON_TRACKER, { imuIdentity: 0x70 }],
  [
    'a BNO055 and a Pixy2 on a serial port',
    { 'imu.type': 'bno055', ...tracker('pixy2', '/dev/serial0') },
    {},
  ],
  [
    'an MPU-6050 and a HuskyLens that reads tags, on a serial port',
    { ...tracker('huskylens', '/dev/serial0'), 'tracker.algorithm': 'tag' },
    {},
  ],
])('the boat arrives with %s', (_parts, keys, flaws) => {
  const result = launchOnWorkbench({ rig: rigWith(keys), scenario: 'arrive', flaws }).finish();
  expect(result).toMatchObject({ passed: true, finalRangeM: expect.closeTo(1.5, 1) });
});

function approaching(keys) {
  const rig = rigWith(keys);
  const run = launchOnWorkbench({ rig, setting: { markers: [markerAt(rig, { x: 7, y: 0 })] } });
  run.operator.arm();
  run.operator.choose('follow');
  run.until('under way', (world) => world.speedMps > 0.4 && pushing(world), { withinS: 6 });
  return run;
}

test.each([
  ['a Pixy2 stops', {}, 'camera-stopped'],
  ['a Pixy2 answers with bad checksums', {}, 'camera-bad-checksum'],
  ["a tracker's lines are held back", JSON_TRACKER, 'camera-late-burst'],
])('approach thrust ends within 300 ms when %s, and resumes with the frames', (_what, keys, fault) => {
  const run = approaching(keys);
  run.faults.set(fault);
  run.until('stopped', stopped, { withinS: 0.3, forS: 0.8 });
  run.faults.set(fault, false);
  run.until('on station', (world) => Math.abs(world.rangeM - 1.5) < 0.15, { withinS: 15, forS: 1 });
  expect(run.result().closestRangeM).toBeGreaterThan(1.2);
});

test('"no marker" and "no camera" are different states', () => {
  const run = approaching();
  const stateWith = (fault) => (run.faults.set(fault), run.advance(2.5), run.craft.telemetry());
  expect(stateWith('camera-blind')).toMatchObject({ marker: null, sensors: { camera: { state: 'ok' } } });
  expect(stateWith('camera-empty').sensors.camera).toEqual({
    state: 'fault',
    problem: expect.stringMatching(/Pixy2/),
  });
});

function driving(keys) {
  const run = launchOnWorkbench({ rig: rigWith(keys), setting: { markers: [] } });
  run.operator.arm();
  run.operator.move({ thrust: 0.7 });
  run.until('pushing', pushing, { withinS: 0.3 });
  return run;
}

test('manual driving goes on through each fault of the IMU, which then comes back', () => {
  const run = driving();
  for (const [index, fault] of ['imu-brown-out', 'imu-frozen', 'imu-zeros', 'imu-absent'].entries()) {
    run.operator.move({ thrust: 0.6 + index / 100 });
    run.faults.set(fault);
    run.always(`pushing with ${fault}`, pushing, { forS: 0.2 });
    expect(run.craft.telemetry().sensors.imu.state, fault).toBe('fault');
    run.faults.set(fault, false);
    run.always(`pushing after ${fault}`, pushing, { forS: 1 });
    expect(run.craft.telemetry().sensors.imu.state, fault).toBe('ok');
  }
});

describe('the gamepad', () => {
  test('unplugged stops the craft at once, and plugged in again does not restart it', () => {
    const run = driving();
    run.faults.set('pad-unplugged');
    run.until('stopped', stopped, { withinS: 0.05 });
    run.faults.set('pad-unplugged', false);
    run.always('stopped', stopped, { forS: 1 });
  });

  test('held still for 10 s goes on driving; silent for the set time, it stops', () => {
    const run = driving({ 'safety.held_silence_s': 11 });
    run.always('pushing', pushing, { forS: 10.5 });
    run.until('stopped', stopped, { withinS: 0.6, forS: 1 });
  });

  test('arms with triggers that read half pressed, and they give no thrust', () => {
    const run = launchOnWorkbench({ rig: 'boat', pad: { falseTriggers: true } });
    run.operator.arm();
    run.always('stopped', stopped, { forS: 1 });
    run.pad.triggers(1, 1);
    run.until('pushing', pushing, { withinS: 0.3 });
  });

  test('sending 1000 events a second over stock Firmata is obeyed as promptly at the end as at the start', () => {
    const run = launchOnWorkbench({ rig: 'boat', board: 'stock', setting: { markers: [] } });
    run.operator.arm();
    for (let event = 0; event < 3000; event++) {
      run.pad.send(Buffer.concat([axis(1, -20_000 - (event % 97) * 100), axis(3, (event % 50) * 600)]));
      run.advance(0.001);
    }
    expect(pushing(run.truth())).toBe(true);
    run.operator.stop();
    run.until('stopped', stopped, { withinS: 0.06 });
  });
});

test('the slowest camera that a rig file may name can be locked on', async () => {
  expect(() => rigWith({ 'tracker.delay_s': 0.26 })).toThrow(/delay_s.*at most 0.25/);
  const run = launchOnWorkbench({ rig: rigWith({ 'tracker.delay_s': 0.25 }) });
  run.until('locked', () => run.craft.telemetry().marker !== null, { withinS: 8, forS: 1 });
  await run.close();
});
