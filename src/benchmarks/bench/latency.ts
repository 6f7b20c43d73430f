import { Random } from '../../sim/random.js';
import type { Unobench } from '../unobench/index.js';
import { percentile, type BenchRow } from './report.js';
import { LEFT_PIN, withStock, withTwinhelm } from './rigs.js';

const STEP_DPS = 10;
// Well clear of noise and of the heading loop's slow creep.
const CHANGED_US = 30;
const TIMES_QUICKER = 3;

/** From each step of the gyro to the end of the first pulse that answers it, in emulated time. */
async function latenciesMs(bench: Unobench, steps: number): Promise<number[]> {
  const random = new Random(1);
  const stepsMs: number[] = [];
  for (let index = 0; index < steps; index++) {
    stepsMs.push(await bench.send(`gyro ${index % 2 === 0 ? STEP_DPS : -STEP_DPS}`));
    // Uneven, so that steps fall at every phase of the sampling and of the pulses.
    await bench.wait(random.between(60, 85));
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
  const ours = await withTwinhelm((bench) => latenciesMs(bench, steps));
  return Object.entries({ median: 0.5, p99: 0.99 }).map(([name, share]) => {
    const [stockMs, oursMs] = [percentile(stock, share), percentile(ours, share)];
    return {
      what: `Gyro step to changed pulse, ${name} of ${steps}`,
      baseline: `${stockMs.toFixed(1)} ms`,
      ours: `${oursMs.toFixed(1)} ms, ${(stockMs / oursMs).toFixed(1)} times quicker`,
      target: { text: `${TIMES_QUICKER} times quicker`, met: stockMs >= TIMES_QUICKER * oursMs },
    };
  });
}
