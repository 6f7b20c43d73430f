import { setImmediate as nextTurn } from 'node:timers/promises';
import { serialize } from 'node:v8';
import { MAX_WAYPOINTS } from '../../control/paths/limits.js';
import type { Waypoint } from '../../control/paths/route.js';
import { LogCollector, logHeader } from '../../recording/collector.js';
import { LogEncoder } from '../../recording/encoder.js';
import type { Entry } from '../../recording/format.js';
import { Outbox } from '../../sidecar/batch-lists.js';
import type { Batch } from '../../sidecar/ipc-messages.js';
import { launchOnWorkbench } from '../../sim/launch.js';
import { percentile, type BenchRow } from './report.js';

const DRIVEN_S = 600;
const REPEATS = 21;
const MAX_BLOCK_MS = 1;
const MAX_GROWTH = 0.05;

const routeOf = (count: number): Waypoint[] =>
  Array.from({ length: count }, (_, at) => ({
    latDeg: 51.506 + Math.sin(at / 3) * 1e-4,
    lonDeg: -0.1833 + at * 3e-5,
    speedMps: 0.5,
  }));

function timeMs(work: () => unknown): number {
  const startMs = performance.now();
  work();
  return performance.now() - startMs;
}

async function drive(waypoints: Waypoint[]): Promise<{ logBytes: number; checkpoint: Entry[] }> {
  let checkpoint: Entry[] = [];
  const sim = launchOnWorkbench({
    rig: 'boat',
    scenario: 'mission',
    actions: [{ kind: 'mission', waypoints }],
    onTick: (tick) => collector.add(tick),
  });
  const collector = new LogCollector(sim.craft.rig.control, () => undefined);
  const encoder = new LogEncoder(logHeader(sim.craft.rig));
  for (let timeS = 0; timeS < DRIVEN_S; timeS += 0.4) {
    sim.advance(0.4);
    for (const entry of collector.take()) {
      encoder.add(entry);
      if (entry.topic === '/checkpoint') checkpoint = [entry];
    }
    encoder.take();
  }
  await sim.close();
  return { logBytes: encoder.sizeBytes, checkpoint };
}

/** The longest that the control thread is held while a batch crosses to a child that has none of its lists. */
async function longestBlockMs(batch: Batch): Promise<number> {
  const blocksMs: number[] = [];
  const outbox = new Outbox((message) => blocksMs.push(timeMs(() => serialize(message))));
  blocksMs.push(timeMs(() => outbox.send(batch)));
  while (outbox.backlog > 0) await nextTurn();
  return Math.max(...blocksMs);
}

/** What the longest route costs the log, and the control thread that feeds the cockpit's process. */
export async function routeFeed(): Promise<BenchRow[]> {
  const short = await drive(routeOf(99));
  const long = await drive(routeOf(MAX_WAYPOINTS));
  const batch: Batch = { kind: 'batch', updates: [], entries: long.checkpoint };
  const wholeMs: number[] = [];
  const slicedMs: number[] = [];
  for (let count = 0; count < REPEATS; count++) {
    wholeMs.push(timeMs(() => serialize(batch)));
    slicedMs.push(await longestBlockMs(batch));
  }
  const blockMs = percentile(slicedMs, 0.5);
  return [
    {
      what: `Longest block in copying 10,000 waypoints for the cockpit's process, median of ${REPEATS}`,
      baseline: `${percentile(wholeMs, 0.5).toFixed(1)} ms, in one message`,
      ours: `${blockMs.toFixed(2)} ms`,
      target: { text: `under ${MAX_BLOCK_MS} ms`, met: blockMs < MAX_BLOCK_MS },
    },
    {
      what: `Log of ${DRIVEN_S / 60} minutes on a route of 10,000 waypoints`,
      baseline: `${(short.logBytes / 1e6).toFixed(1)} MB with 99`,
      ours: `${(long.logBytes / 1e6).toFixed(1)} MB`,
      target: { text: `within ${100 * MAX_GROWTH}%`, met: long.logBytes < (1 + MAX_GROWTH) * short.logBytes },
    },
  ];
}
