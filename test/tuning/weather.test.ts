import { expect, test } from 'vitest';
import { judgeFindings } from '../../src/benchmarks/acceptance/tune.js';
import { simTune } from '../../src/cli/tune-sim.js';
import { loadRig } from '../../src/config/rig.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { asFelt } from '../../src/sim/scenario/as-felt.js';
import { loadScenario } from '../../src/sim/scenario/load.js';
import { withWeather } from '../../src/sim/scenario/weather.js';
import { SegmentCollector } from '../../src/tuning/collector.js';
import { findingsOf } from '../../src/tuning/findings.js';
import { fitCraft } from '../../src/tuning/fit.js';
import { predictorOf, whiten } from '../../src/tuning/whitening.js';

/** Fits the first part of the manoeuvres, which keeps the test quick. */
async function tuneIn(weather, forS) {
  const seed = 1;
  const scenario = withWeather(loadScenario('tune'), weather);
  const { rig, trueRig } = simTune(loadRig('boat'), scenario, seed);
  const collector = new SegmentCollector(rig.control);
  const sim = launchOnWorkbench({ rig, trueRig, onTick: (tick) => collector.add(tick), scenario, seed });
  sim.advance(forS);
  await sim.close();
  return findingsOf(fitCraft(rig, collector.segments()), rig, asFelt(trueRig, scenario, seed));
}

test('on a calm day with cheap parts, the values are near the truth and inside their uncertainty', async () => {
  const tuning = await tuneIn('calm', 45);
  expect(judgeFindings(tuning).outside).toEqual([]);
  for (const name of ['thrustPerMass', 'thrustPerInertia', 'thrusterLag', 'surgeDrag', 'yawDrag']) {
    const { uncertainty, truth } = tuning.figures.find((figure) => figure.name === name);
    expect(uncertainty / truth, name).toBeLessThan(0.2);
  }
});

test('in a breeze it refuses, and blames the waves', async () => {
  await expect(tuneIn('breeze', 24)).rejects.toThrow(/water is too rough/);
});

test('one wrong value fails a whole run, and a value that is not given claims nothing', () => {
  const measured = (findings) =>
    Object.fromEntries(judgeFindings(findings).measurements.map(({ name, value }) => [name, value]));
  const figures = [
    { name: 'expo', found: true, value: 1, truth: 1.25, uncertainty: 0.5 },
    { name: 'balance', found: true, value: 1, truth: 0, uncertainty: 0.5 },
    { name: 'deadband', found: false, truth: 30 },
  ];
  expect(measured({ figures })).toEqual({ worst: 2, refused: 0, given: 2 });
  expect(measured(null)).toEqual({ worst: 0, refused: 1, given: 0 });
});

test('whitening takes out a wave', () => {
  const errors = Float64Array.from({ length: 400 }, (_, row) => Math.sin(row));
  whiten(errors, [predictorOf(errors, 0, 1)]);
  expect(Math.max(...errors.slice(10).map(Math.abs))).toBeLessThan(0.05);
});
