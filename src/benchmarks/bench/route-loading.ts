import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readRouteFile } from '../../config/route-file.js';
import { MAX_WAYPOINTS } from '../../control/paths/limits.js';
import { ROUTE_WRITERS } from '../route-formats.js';
import { percentile, type BenchRow } from './report.js';

const FEW = MAX_WAYPOINTS / 10;
const RUNS = 9;
/** Ten times the points would take ten times as long in step, and a hundred times by the square. */
const MAX_GROWTH = 20;

const survey = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    latDeg: Number((51.506 + 1e-5 * Math.floor(index / 100)).toFixed(7)),
    lonDeg: Number((-0.1833 + 1e-5 * (index % 100)).toFixed(7)),
  }));

/** The processor's time, so that a busy machine does not pass for growth. */
function loadMs(path: string): number {
  const timesMs = Array.from({ length: RUNS }, () => {
    const before = process.cpuUsage();
    readRouteFile(path);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return percentile(timesMs, 0.5);
}

/** How the time to load a route grows with its size, in each format. */
export function routeLoading(): BenchRow[] {
  const folder = mkdtempSync(join(tmpdir(), 'twinhelm-routes-'));
  try {
    return Object.entries(ROUTE_WRITERS).map(([format, write]) => {
      // The long one goes first, so that both are timed in compiled code.
      const [manyMs = NaN, fewMs = NaN] = [MAX_WAYPOINTS, FEW].map((count) => {
        const path = join(folder, 'route');
        writeFileSync(path, write(survey(count)));
        return loadMs(path);
      });
      return {
        what: `Loading a route, median, ${format}`,
        baseline: `${fewMs.toFixed(1)} ms for 1,000 waypoints`,
        ours: `${manyMs.toFixed(0)} ms for 10,000: ${(manyMs / fewMs).toFixed(1)} times as long`,
        target: { text: `under ${MAX_GROWTH} times`, met: manyMs / fewMs < MAX_GROWTH },
      };
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
