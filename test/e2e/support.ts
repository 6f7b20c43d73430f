import { expect, onTestFinished } from 'vitest';
import { startUnobench } from '../../src/benchmarks/unobench/index.js';
import { DrivenRun } from '../../src/benchmarks/driven-run.js';

export const [PAN, LEFT, RIGHT] = [5, 9, 10];

// StandardFirmata times its pulses in software, and other interrupts stretch them. This is the ESC's dead band.
export const isStop = ({ widthUs }) => Math.abs(widthUs - 1500) < 25;

export function drive(flags, nodeFlags = []) {
  const run = new DrivenRun(['--no-cockpit', ...flags], nodeFlags);
  onTestFinished(() => run.close());
  return run;
}

export async function onBench(options = {}) {
  const bench = await startUnobench(options);
  onTestFinished(() => bench.close());
  await bench.send('noise 3');
  return bench;
}

export function expectStopped(bench, fromMs, toMs = Infinity) {
  for (const pin of [LEFT, RIGHT]) {
    const pulses = bench.pulsesOn(pin, fromMs, toMs);
    expect(pulses.length).toBeGreaterThan(2);
    expect(pulses.filter((pulse) => !isStop(pulse))).toEqual([]);
  }
}

export const pulseOn = (bench, pin, holds) =>
  bench.nextPulse((pulse) => pulse.pin === pin && holds(pulse.widthUs));

/** Waits for both ESCs to stop, and checks that they stay so. Gives the time of the later one's first stop pulse. */
export async function comesToStop(bench) {
  const stops = [LEFT, RIGHT].map((pin) => bench.nextPulse((pulse) => pulse.pin === pin && isStop(pulse)));
  const stoppedMs = Math.max(...(await Promise.all(stops)).map(({ timeMs }) => timeMs));
  await bench.wait(300);
  expectStopped(bench, stoppedMs);
  return stoppedMs;
}

export async function underWay(run, bench) {
  await run.arm();
  run.axis('leftY', -0.8);
  await pulseOn(bench, LEFT, (widthUs) => widthUs > 1650);
}
