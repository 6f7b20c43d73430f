import { describe, expect, onTestFinished, test } from 'vitest';
import { SimulatedSetup } from '../../src/cli/simulated-setup.js';
import { LogCollector, logHeader } from '../../src/recording/collector.js';
import { doctor } from '../../src/setup/doctor/doctor.js';
import { blankFlash } from '../../src/sim/board/avr.js';
import { loadHex } from '../../src/sim/board/avr/hex.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { RELEASES } from '../compatibility/releases.js';
import { replay, writeLog } from '../recording/support.js';
import { rigWith } from '../support/rigs.js';

const rigAt = (hz, changes = {}) => rigWith({ 'board.loop_hz': hz, 'thrusters.arming_s': 0.1, ...changes });

function start(rig, { onTick = (tick) => tick, ...options } = {}) {
  const count = { ticks: 0, samples: 0, frames: 0 };
  const run = launchOnWorkbench({
    rig,
    ...options,
    onTick(tick) {
      count.ticks++;
      count.samples += tick.inputs.imu.samples.length;
      count.frames += tick.inputs.camera.samples.length;
      onTick(tick);
    },
  });
  onTestFinished(() => run.close());
  const warnings = [];
  run.craft.events$.subscribe(({ kind, text }) => kind === 'loop-rate' && warnings.push(text));
  return {
    run,
    warnings,
    follow() {
      run.operator.arm();
      run.operator.choose('follow');
      run.advance(0.3);
    },
    rates(forS = 1) {
      Object.assign(count, { ticks: 0, samples: 0, frames: 0 });
      run.advance(forS);
      return { ticks: count.ticks / forS, samples: count.samples / forS, frames: count.frames / forS };
    },
  };
}

const near = (hz) => expect.toSatisfy((measured) => Math.abs(measured / hz - 1) < 0.045);

describe('loop_hz', () => {
  test.each([
    ['mpu6050', 50],
    ['mpu6050', 130],
    ['mpu6050', 400],
    ['bno055', 50],
    ['bno055', 400],
  ])('the %s paces the loop at %i Hz, and the camera keeps its turn', (type, hz) => {
    const { run, follow, rates } = start(rigAt(hz, { 'imu.type': type }));
    follow();
    const { frames, ...loop } = rates();
    expect(loop).toEqual({ ticks: near(hz), samples: near(hz) });
    expect(frames).toBeGreaterThan(40);
    expect(run.craft.telemetry()).toMatchObject({ mode: 'follow', loopHz: hz });
  });

  test.each(RELEASES)(
    'the firmware of $version holds 400 Hz on an Uno, with the camera polled',
    (release) => {
      const flash = loadHex(release.read('firmware', 'uno.hex'), blankFlash('uno'));
      const { run, follow, rates } = start(rigAt(400), { board: 'firmware', flash });
      follow();
      const { ticks, frames } = rates(0.5);
      expect(ticks).toEqual(near(400));
      expect(frames).toBeGreaterThan(48);
      expect(run.craft.telemetry()).toMatchObject({ mode: 'follow', linkErrors: 0 });
    },
  );

  test.each([
    [50, 50],
    [400, 100],
  ])('%i on StandardFirmata gives %i Hz', (hz, givenHz) => {
    const { run, follow, rates } = start(rigAt(hz), { board: 'stock' });
    follow();
    expect(rates().samples).toEqual(near(givenHz));
    expect(run.craft.telemetry().loopHz).toBe(givenHz);
  });

  test('a driver that keeps to 200 Hz gives a loop of 50 Hz every sample', () => {
    const level = { gyroRadps: { x: 0, y: 0, z: 0 }, accelMps2: { x: 0, y: 0, z: 9.81 } };
    const read = { write: [0x75], readLength: 1 };
    const run = (device) =>
      device.poll(read, 0.005, ({ atS }) => device.emit({ ...level, capturedAtS: atS }));
    const drivers = { imu: { mpu6050: { name: 'own', i2c: { addresses: [0x68], run } } } };
    const { follow, rates } = start(rigAt(50), { drivers });
    follow();
    expect(rates()).toMatchObject({ ticks: near(50), samples: near(200) });
  });

  test('at 50 Hz the timer still takes over from a dead IMU', () => {
    const { run, rates } = start(rigAt(50));
    run.operator.arm();
    run.faults.set('i2c-stuck');
    run.advance(0.1);
    expect(rates().ticks).toEqual(near(50));
  });

  test.each([
    [49, {}, /loop_hz.*50/],
    [401, {}, /loop_hz.*400/],
    [400, { 'board.i2c_khz': 100 }, /loop_hz is 400, but the I2C bus has room for only 310/],
    [400, { 'tracker.type': 'huskylens' }, /room for only 290.*i2c_khz = 400/],
    [400, { 'imu.type': 'none' }, /no IMU/],
  ])('%i with %o is refused', (hz, changes, why) => {
    expect(() => rigAt(hz, changes)).toThrow(why);
  });

  test('the most that a slow bus is allowed does fit on the emulated chip', () => {
    const { follow, rates } = start(rigAt(310, { 'board.i2c_khz': 100 }), { board: 'firmware' });
    follow();
    const { samples, frames } = rates(0.5);
    expect(samples).toEqual(near(310));
    expect(frames).toBeGreaterThan(48);
  });
});

describe('a slow computer', () => {
  test.each([
    [200, 13, 100],
    [400, 13, 100],
    [200, 27, 50],
  ])('at %i Hz and %i times slower, follows on at %i Hz with one warning', (hz, times, endHz) => {
    const { run, warnings, follow, rates } = start(rigAt(hz));
    follow();
    run.faults.set('host-slow', true, times);
    run.always('following', () => run.craft.telemetry().mode === 'follow', { forS: 4 });
    expect(warnings).toEqual([expect.stringContaining(`cannot keep up with a control loop of ${hz} Hz`)]);
    expect(run.craft.telemetry()).toMatchObject({ loopHz: endHz, sensors: { imu: { state: 'ok' } } });
    expect(rates().samples).toEqual(near(endHz));
  });

  test('leaves a log that replays exactly', async () => {
    const { run, warnings, follow } = start(rigAt(200), { onTick: (tick) => collector.add(tick) });
    const collector = new LogCollector(run.craft.rig.control, () => undefined);
    follow();
    run.faults.set('host-slow', true, 30);
    run.advance(2);
    await run.close();
    expect(warnings).toHaveLength(1);
    const log = writeLog({ header: logHeader(run.craft.rig), entries: collector.take() });
    expect(replay(log)).toMatchObject({ mismatches: 0, uncheckedTicks: 0, complete: true });
  });

  test('is not blamed for a pause, however long, nor for one each second', () => {
    const { run, warnings, follow } = start(rigAt(400));
    follow();
    run.faults.set('host-slow', true, 2);
    for (const pauseS of [0.09, 0.09, 0.09, 0.09, 1.5]) {
      run.faults.set('host-frozen');
      run.advance(pauseS);
      run.faults.set('host-frozen', false);
      run.advance(1);
    }
    expect(warnings).toEqual([]);
  });

  test('is known by pauses that follow each other closely', () => {
    const { run, warnings, follow } = start(rigAt(200));
    follow();
    for (let pause = 0; pause < 10; pause++) {
      run.faults.set('host-frozen');
      run.advance(0.07);
      run.faults.set('host-frozen', false);
      run.advance(0.03);
    }
    expect(warnings).toHaveLength(1);
  });

  test('is told of no rate that a rig with no IMU never had', () => {
    const { run, warnings, rates } = start(rigAt(200, { 'imu.type': 'none' }));
    run.operator.arm();
    for (let pause = 0; pause < 10; pause++) {
      run.faults.set('host-frozen');
      run.advance(0.07);
      run.faults.set('host-frozen', false);
      run.advance(0.03);
    }
    expect(warnings).toEqual([]);
    expect(rates().ticks).toEqual(near(run.craft.telemetry().loopHz));
  });

  test('is not blamed for a USB adapter that holds bytes back for 16 ms', () => {
    const { run, warnings, follow, rates } = start(rigAt(200));
    follow();
    run.faults.set('host-slow', true, 1);
    const holdBack = () => {
      run.cable.stall(false);
      run.cable.stall(true);
      run.clock.after(0.016, holdBack);
    };
    holdBack();
    expect(rates(2).ticks).toBeLessThan(150);
    expect(warnings).toEqual([]);
  });
});

test.each([
  [1, 'ok', 'This computer can keep up with 400 Hz, and the rig file asks for 200 Hz'],
  [18, 'warning', 'This computer can keep up with only 100 Hz, and the rig file asks for 200 Hz.'],
])('doctor says what rate a computer holds that is %i times slower', async (times, verdict, detail) => {
  const rig = rigWith();
  const simulated = new SimulatedSetup({ rig });
  simulated.workbench.faults.set('host-slow', true, times);
  const { checks } = await simulated.finish(doctor(rig, simulated.workbench.host));
  expect(checks.find(({ name }) => name === 'loop')).toMatchObject({ verdict, detail });
});
