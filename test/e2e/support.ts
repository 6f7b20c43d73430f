import { setTimeout as sleep } from 'node:timers/promises';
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

export const widthUsOn = (bench, pin) => bench.pulses.findLast((pulse) => pulse.pin === pin)?.widthUs;

/** Waits for both ESCs to stop, and checks that they stay so. Gives the time of the later one's first stop pulse. */
export async function comesToStop(bench) {
  const stops = [LEFT, RIGHT].map((pin) => bench.nextPulse((pulse) => pulse.pin === pin && isStop(pulse)));
  const stoppedMs = Math.max(...(await Promise.all(stops)).map(({ timeMs }) => timeMs));
  await bench.wait(300);
  expectStopped(bench, stoppedMs);
  return stoppedMs;
}

const SET_UP_LIMIT_MS = 40_000;

/**
 * Arms, and holds the controls until `reached` is true of a status, which it returns. These runs keep real time,
 * and a machine that stalls rightly disarms the craft, so it is armed again as often as that happens.
 * This is for set-up only: nothing that follows the cause of a stop is tried twice.
 */
export async function steerUntil(run, what, { leftX = 0, leftY = 0, follow = false }, reached) {
  const endMs = Date.now() + SET_UP_LIMIT_MS;
  let seen = run.statuses.at(-1);
  let steering = false;
  while (Date.now() < endMs) {
    await sleep(10);
    const status = run.statuses.at(-1);
    if (status === seen) continue;
    seen = status;
    if (status.armed && steering && reached(status)) return status;
    steering = status.armed;
    run.axis('leftX', steering ? leftX : 0);
    run.axis('leftY', steering ? leftY : 0);
    if (!steering && status.ready) run.press('start');
    if (steering && follow && status.mode !== 'follow') run.press('a');
  }
  throw new Error(`The craft was never ${what}. Its last status: ${JSON.stringify(seen)}\n${run.stderr}`);
}

export const underWay = (run, bench) =>
  steerUntil(run, 'under way', { leftY: -0.8 }, () =>
    [LEFT, RIGHT].every((pin) => widthUsOn(bench, pin) > 1650),
  );
