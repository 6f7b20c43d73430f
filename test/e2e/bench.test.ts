// The built command against an emulated Uno that shares no code with the simulator, judged at its pins.
import { expect } from 'vitest';
import { UNOBENCH_NEEDS, fetchStockFirmata } from '../../src/benchmarks/unobench/index.js';
import { testNeeding } from '../support/programs.js';
import {
  comesToStop,
  drive,
  expectStopped,
  isStop,
  LEFT,
  onBench,
  PAN,
  RIGHT,
  steerUntil,
  underWay,
  widthUsOn,
} from './support.js';

const test = testNeeding(...UNOBENCH_NEEDS, 'mkfifo');
// On a busy machine the emulator runs well behind the wall clock.
const SLOW = { timeout: 180_000 };
const STOP_LIMIT_MS = 200;

async function armsDrivesAndLocksOn(bench, run) {
  await steerUntil(run, 'armed', {}, () => bench.pulsesOn(RIGHT).length > 3);
  expectStopped(bench, 0);

  await underWay(run, bench);
  const turning = () => widthUsOn(bench, LEFT) > 1600 && widthUsOn(bench, RIGHT) < 1400;
  await steerUntil(run, 'turning right', { leftX: 1 }, turning);

  await bench.send('blocks 1 60 104 30 30 1');
  const lockedOn = ({ mode, marker }) => mode === 'follow' && marker;
  const { marker } = await steerUntil(run, 'locked on', { follow: true }, lockedOn);
  expect(marker.bearingRad).toBeGreaterThan(0.2);
  expect(marker.rangeM).toBeCloseTo(2.4, 0);
  await steerUntil(run, 'looking left', { follow: true }, () => widthUsOn(bench, PAN) > 1650);

  run.press('b');
  await run.until('disarmed', ({ armed }) => !armed);
  await comesToStop(bench);
}

const driveOn = (bench) => drive(['--rig', 'boat', '--port', bench.port]);

/**
 * Signals a run that is under way, and gives the emulated time at which the board last heard from it. If a stall
 * had stopped the thrusters by then, there was no stop to judge, and a new run takes its place.
 */
async function loseHostUnderWay(bench, run, signal, whileLost = []) {
  await bench.send('trace on');
  await underWay(run, bench);
  run.child.kill(signal);
  await bench.send(...whileLost);
  await bench.wait(600);
  await bench.send('trace off', 'i2c-stall off');
  const heardMs = bench.events.findLast(({ kind }) => kind === 'rx').timeMs;
  if (!isStop(bench.pulsesOn(LEFT, 0, heardMs).at(-1))) return { run, heardMs };
  run.child.kill('SIGKILL');
  await run.exited;
  return loseHostUnderWay(bench, driveOn(bench), signal, whileLost);
}

/** Each ESC has had a stop pulse within the limit, and nothing else since. */
function expectStoppedInTime(bench, heardMs) {
  for (const pin of [LEFT, RIGHT]) {
    expect(bench.pulsesOn(pin, heardMs, heardMs + STOP_LIMIT_MS).at(-1)).toSatisfy(isStop);
  }
  expectStopped(bench, heardMs + STOP_LIMIT_MS);
}

test('drives real StandardFirmata when allowed, and SIGTERM stops it', SLOW, async () => {
  const bench = await onBench({ hex: fetchStockFirmata(), dtr: true });
  const run = drive(['--rig', 'boat', '--port', bench.port, '--allow-stock-firmata']);
  await armsDrivesAndLocksOn(bench, run);
  // This build answers for an absent device with stale bytes. They must not pass for an IMU.
  await bench.send('i2c-nack on');
  await run.until('without its IMU', ({ sensors }) => /does not answer/.test(sensors.imu.problem));
  await underWay(run, bench);
  run.child.kill('SIGTERM');
  expect(await run.exited).toBe(0);
  await comesToStop(bench);
});

test('refuses StandardFirmata otherwise, and no pin pulses', SLOW, async () => {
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

test('drives our firmware, which alone stops a craft whose host freezes or dies', SLOW, async () => {
  const bench = await onBench({ dtr: true });
  const run = driveOn(bench);
  await armsDrivesAndLocksOn(bench, run);

  const frozen = await loseHostUnderWay(bench, run, 'SIGSTOP', ['i2c-stall on']);
  expectStoppedInTime(bench, frozen.heardMs);
  frozen.run.child.kill('SIGCONT');
  await frozen.run.until('disarmed with the stick still held', ({ link, armed }) => link === 'up' && !armed);
  await bench.wait(200);
  expectStoppedInTime(bench, frozen.heardMs);

  const killed = await loseHostUnderWay(bench, frozen.run, 'SIGKILL');
  expectStoppedInTime(bench, killed.heardMs);
});
