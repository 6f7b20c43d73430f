// The built command against an emulated Uno that shares no code with the simulator, judged at its pins.
import { expect } from 'vitest';
import { UNOBENCH_NEEDS, fetchStockFirmata } from '../../src/benchmarks/unobench/index.js';
import { testNeeding } from '../support/programs.js';
import {
  comesToStop,
  drive,
  expectStopped,
  LEFT,
  onBench,
  PAN,
  pulseOn,
  RIGHT,
  underWay,
} from './support.js';

const test = testNeeding(...UNOBENCH_NEEDS, 'mkfifo');
// These keep real time, and a machine that stalls for 160 ms rightly trips the deadline.
const REAL_TIME = { retry: 2 };

async function armsDrivesAndLocksOn(bench, run) {
  await run.arm();
  expectStopped(bench, 0);

  run.axis('leftY', -0.8);
  await Promise.all([LEFT, RIGHT].map((pin) => pulseOn(bench, pin, (widthUs) => widthUs > 1650)));
  run.axis('leftY', 0);
  run.axis('leftX', 1);
  await pulseOn(bench, RIGHT, (widthUs) => widthUs < 1400);
  await pulseOn(bench, LEFT, (widthUs) => widthUs > 1600);
  run.axis('leftX', 0);

  await bench.send('blocks 1 60 104 30 30 1');
  run.press('a');
  const { marker } = await run.until('locked on', (status) => status.mode === 'follow' && status.marker);
  expect(marker.bearingRad).toBeGreaterThan(0.2);
  expect(marker.rangeM).toBeCloseTo(2.4, 0);
  await pulseOn(bench, PAN, (widthUs) => widthUs > 1650);

  run.press('b');
  await run.until('disarmed', ({ armed }) => !armed);
  await comesToStop(bench);
}

test('drives real StandardFirmata when allowed, and SIGTERM stops it', REAL_TIME, async () => {
  const bench = await onBench({ hex: fetchStockFirmata(), dtr: true });
  const run = drive(['--rig', 'boat', '--port', bench.port, '--allow-stock-firmata']);
  await armsDrivesAndLocksOn(bench, run);
  // This build answers for an absent device with stale bytes. They must not pass for an IMU.
  await bench.send('i2c-nack on');
  await run.until('without its IMU', ({ sensors }) => /does not answer/.test(sensors.imu.problem));
  await underWay(run, bench);
  run.child.kill('SIGTERM');
  await comesToStop(bench);
  expect(await run.exited).toBe(0);
});

test('refuses StandardFirmata otherwise, and no pin pulses', REAL_TIME, async () => {
  const bench = await onBench({ hex: fetchStockFirmata() });
  for (const [flags, why] of [
    [['--rig', 'boat'], /cannot stop the thrusters/],
    [['--rig', 'hovercraft', '--allow-stock-firmata'], /half throttle/],
  ]) {
    const run = drive(['--port', bench.port, ...flags]);
    expect(await run.exited).toBe(1);
    expect(run.stderr).toMatch(why);
    expect(run.stderr).not.toMatch(/^\s+at /m);
  }
  expect(bench.pulses).toEqual([]);
});

test('drives our firmware, which alone stops a craft whose host freezes or dies', REAL_TIME, async () => {
  const bench = await onBench({ dtr: true });
  const run = drive(['--rig', 'boat', '--port', bench.port]);
  await armsDrivesAndLocksOn(bench, run);

  await underWay(run, bench);
  run.child.kill('SIGSTOP');
  const frozenMs = await bench.send('i2c-stall on');
  const stoppedMs = await comesToStop(bench);
  expect(stoppedMs - frozenMs).toBeLessThan(200);
  await bench.send('i2c-stall off');
  run.child.kill('SIGCONT');
  await run.until('disarmed with the stick still held', ({ link, armed }) => link === 'up' && !armed);
  await bench.wait(200);
  expectStopped(bench, stoppedMs);

  await underWay(run, bench);
  run.child.kill('SIGKILL');
  const killedMs = await bench.send();
  expect((await comesToStop(bench)) - killedMs).toBeLessThan(200);
});
