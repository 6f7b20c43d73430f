import { LogCollector, logHeader } from '../../recording/collector.js';
import { LogEncoder } from '../../recording/encoder.js';
import { truthSourceOf } from '../../run/simulator.js';
import { launchOnWorkbench } from '../../sim/launch.js';
import type { BenchRow } from './report.js';

const FOLLOWED_S = 120;
/** As often as the log's writer ends a chunk. */
const CHUNK_S = 0.4;
const MAX_MB_PER_HOUR = 100;

export async function logSize(): Promise<BenchRow[]> {
  const sim = launchOnWorkbench({ rig: 'boat', scenario: 'follow', onTick: (tick) => collector.add(tick) });
  const world = truthSourceOf(sim);
  const collector = new LogCollector(sim.craft.rig.control, () => world.truth());
  const encoder = new LogEncoder(logHeader(sim.craft.rig, world));
  let sizeBytes = 0;
  for (let chunk = 0; chunk < FOLLOWED_S / CHUNK_S; chunk++) {
    sim.advance(CHUNK_S);
    for (const entry of collector.take()) encoder.add(entry);
    sizeBytes += encoder.take().length;
  }
  await sim.close();
  sizeBytes += encoder.finish().length;
  const mbPerHour = (bytes: number): number => (bytes / 1e6) * (3600 / FOLLOWED_S);
  return [
    {
      what: 'Log size while following',
      baseline: `${mbPerHour(sizeBytes + encoder.savedBytes).toFixed(0)} MB an hour, uncompressed`,
      ours: `${mbPerHour(sizeBytes).toFixed(0)} MB an hour`,
      target: { text: `at most ${MAX_MB_PER_HOUR}`, met: mbPerHour(sizeBytes) <= MAX_MB_PER_HOUR },
    },
  ];
}
