import { setImmediate as nextTurn } from 'node:timers/promises';
import { serialize } from 'node:v8';
import { packRoute, ROWS_PER_PART } from '../../cockpit/packed-route.js';
import { MAX_WAYPOINTS } from '../../control/paths/limits.js';
import type { Waypoint } from '../../control/paths/route.js';
import { LogCollector, logHeader } from '../../recording/collector.js';
import { LogEncoder } from '../../recording/encoder.js';
import type { Entry } from '../../recording/format.js';
import { checkAction } from '../../runtime/operator-input.js';
import { Outbox } from '../../sidecar/batch-lists.js';
import { BrowserOperators } from '../../sidecar/browser-operators.js';
import type { Batch } from '../../sidecar/ipc-messages.js';
import { launchOnWorkbench } from '../../sim/launch.js';
import { percentile, timeMs, type BenchRow } from './report.js';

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

/** Each time that the control thread is held while a batch crosses to a child that has none of its lists. */
async function sendingBlocksMs(batch: Batch): Promise<number[]> {
  const blocksMs: number[] = [];
  const outbox = new Outbox((message) => blocksMs.push(timeMs(() => serialize(message))));
  blocksMs.push(timeMs(() => outbox.send(batch)));
  while (outbox.backlog > 0) await nextTurn();
  return blocksMs;
}

/** The same for each part of a route from a page. */
async function receivingBlocksMs(waypoints: Waypoint[]): Promise<number[]> {
  const sim = launchOnWorkbench({ rig: 'boat', scenario: 'mission' });
  const operators = new BrowserOperators(sim.craft);
  const { rows, end } = packRoute({ waypoints, end: 'hold' });
  const blocksMs: number[] = [];
  for (let from = 0; from < rows.length; from += ROWS_PER_PART) {
    const part = { from, count: rows.length, rows: rows.slice(from, from + ROWS_PER_PART), end, seenMs: 0 };
    blocksMs.push(timeMs(() => operators.handle(1, { kind: 'route-part', ...part })));
  }
  operators.leaveAll('The measurement is over.');
  await sim.close();
  return blocksMs;
}

function blockRow(what: string, wholeMs: number, blockMs: number): BenchRow {
  return {
    what: `Longest block of the control thread by 10,000 waypoints ${what}, each block's median of ${REPEATS}`,
    baseline: `${wholeMs.toFixed(1)} ms, all at once`,
    ours: `${blockMs.toFixed(2)} ms`,
    target: { text: `under ${MAX_BLOCK_MS} ms`, met: blockMs < MAX_BLOCK_MS },
  };
}

/** A block does the same work each time, so its median leaves out the times when another process had the core. */
async function longestMs(measure: () => number[] | Promise<number[]>): Promise<number> {
  const runs: number[][] = [];
  while (runs.length < REPEATS) runs.push(await measure());
  const medianAt = (at: number) =>
    percentile(
      runs.map((blocksMs) => blocksMs[at] ?? NaN),
      0.5,
    );
  return Math.max(...(runs[0] ?? []).map((_, at) => medianAt(at)));
}

/** What the longest route costs the log, and the control thread that feeds the cockpit's process. */
export async function routeFeed(): Promise<BenchRow[]> {
  const short = await drive(routeOf(99));
  const waypoints = routeOf(MAX_WAYPOINTS);
  const long = await drive(waypoints);
  const batch: Batch = { kind: 'batch', updates: [], entries: long.checkpoint };
  return [
    blockRow(
      "going to the cockpit's process",
      await longestMs(() => [timeMs(() => serialize(batch))]),
      await longestMs(() => sendingBlocksMs(batch)),
    ),
    blockRow(
      'coming from a page',
      await longestMs(() => [timeMs(() => checkAction({ kind: 'mission', waypoints }))]),
      await longestMs(() => receivingBlocksMs(waypoints)),
    ),
    {
      what: `Log of ${DRIVEN_S / 60} minutes on a route of 10,000 waypoints`,
      baseline: `${(short.logBytes / 1e6).toFixed(1)} MB with 99`,
      ours: `${(long.logBytes / 1e6).toFixed(1)} MB`,
      target: { text: `within ${100 * MAX_GROWTH}%`, met: long.logBytes < (1 + MAX_GROWTH) * short.logBytes },
    },
  ];
}
