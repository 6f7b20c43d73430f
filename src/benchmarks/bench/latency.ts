import { setKeys } from '../../config/edit.js';
import { clamp } from '../../control/math/scalar.js';
import { Random } from '../../sim/random.js';
import type { Unobench } from '../unobench/index.js';
import { percentile, type BenchRow } from './report.js';
import { LEFT_PIN, QUICK_BOAT, withStock, withTwinhelm } from './rigs.js';

// A resting thruster waits before it answers a small error, to spare its motor. This one is answered at once.
const STEP_DPS = 30;
const HELD_MS = [60, 85] as const;
// Well clear of noise and of the heading loop's slow creep.
const CHANGED_US = 30;
const SHARES = { median: 0.5, p99: 0.99 };
/** How many times quicker than stock Firmata. */
const TARGETS = [
  { loopHz: 200, median: 3, p99: 3 },
  { loopHz: 400, median: 5, p99: 3 },
];

/** From each step of the gyro to the end of the first pulse that answers it, in emulated time. */
async function latenciesMs(bench: Unobench, steps: number): Promise<number[]> {
  const random = new Random(1);
  const stepsMs: number[] = [];
  let leftMs = 0;
  for (let index = 0; index < steps; index++) {
    const isLeft = index % 2 === 0;
    const atMs = await bench.send(`gyro ${isLeft ? STEP_DPS : -STEP_DPS}`);
    leftMs += (isLeft ? -1 : 1) * (atMs - (stepsMs.at(-1) ?? atMs));
    stepsMs.push(atMs);
    // Uneven, so that steps fall at every phase of the sampling and of the pulses. Each turn to the right
    // undoes the turns before it, or the heading would drift and its loop would shrink the steps.
    await bench.wait(isLeft ? random.between(...HELD_MS) : clamp(leftMs, ...HELD_MS));
  }
  await bench.send('gyro 0');
  return stepsMs.map((atMs, index) => {
    const beforeUs = bench.pulsesOn(LEFT_PIN, 0, atMs).at(-1)?.widthUs ?? NaN;
    // A turn to the left is resisted by the left thruster.
    const sign = index % 2 === 0 ? 1 : -1;
    const answer = bench
      .pulsesOn(LEFT_PIN, atMs)
      .find(({ widthUs }) => sign * (widthUs - beforeUs) > CHANGED_US);
    return (answer?.timeMs ?? Infinity) - atMs;
  });
}

export async function latency(seconds: number): Promise<BenchRow[]> {
  const steps = Math.ceil(seconds / 0.075);
  const stock = await withStock((bench) => latenciesMs(bench, steps));
  const rows: BenchRow[] = [];
  for (const { loopHz, ...timesQuicker } of TARGETS) {
    const { ours, last } = await withTwinhelm(
      async (bench, _pid, run) => ({ ours: await latenciesMs(bench, steps), last: run.statuses.at(-1) }),
      setKeys(QUICK_BOAT, { 'board.loop_hz': loopHz }),
    );
    const slowed = last?.loopHz === loopHz ? '' : `, but the loop had slowed to ${last?.loopHz} Hz`;
    const flaw = last?.sensors.camera.state === 'ok' ? slowed : ', but the camera had failed';
    for (const name of ['median', 'p99'] as const) {
      const [stockMs, oursMs] = [percentile(stock, SHARES[name]), percentile(ours, SHARES[name])];
      const times = timesQuicker[name];
      rows.push({
        what: `Gyro step to changed pulse at ${loopHz} Hz, ${name} of ${steps}`,
        baseline: `${stockMs.toFixed(1)} ms`,
        ours: `${oursMs.toFixed(1)} ms, ${(stockMs / oursMs).toFixed(1)} times quicker${flaw}`,
        target: { text: `${times} times quicker`, met: !flaw && stockMs >= times * oursMs },
      });
    }
  }
  return rows;
}
