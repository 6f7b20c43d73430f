import type { PathShape, Term } from '../../control/config.js';
import type { RigAction } from '../../control/inputs.js';
import { fromAngle, type Vec2 } from '../../control/math/vector.js';
import { curveOf } from '../../control/paths/curve.js';
import { MAX_WAYPOINTS } from '../../control/paths/limits.js';
import { checkAction } from '../../runtime/operator-input.js';
import { PathQueue } from '../../runtime/path-queue.js';
import { Random } from '../../sim/random.js';
import { percentile, timeMs, type BenchRow } from './report.js';

/** Half of the board's deadline. */
const MAX_BLOCK_MS = 80;
const MAX_SEARCH_MS = 1;

const waypoints = (pointAt: (index: number) => Vec2): PathShape => ({
  kind: 'waypoints',
  waypoints: Array.from({ length: MAX_WAYPOINTS }, (_, index) => pointAt(index)),
  origin: null,
});

const sine = (numerator: number, denominator: number): Term[] => [
  { wave: 'sin', amplitude: 500, numerator, denominator, phase: 0 },
];

/** Paths at the limits: how long each holds up the control thread, and how long a search of it takes. */
export function longPaths(): BenchRow[] {
  const random = new Random(1);
  const anywhere = (): Vec2 => ({ x: random.between(-500, 500), y: random.between(-500, 500) });
  const shapes: Record<string, PathShape> = {
    '10,000 waypoints on a circle': waypoints((index) =>
      fromAngle((2 * Math.PI * index) / MAX_WAYPOINTS, 500),
    ),
    '10,000 scattered waypoints': waypoints(anywhere),
    'sines of 100/1 by 1/25': { kind: 'cyclic', x: sine(100, 1), y: sine(1, 25), offset: { x: 0, y: 0 } },
  };
  return Object.entries(shapes).flatMap(([name, shape]) => {
    const queue = new PathQueue();
    let ready: readonly RigAction[] = [];
    const blocksMs = [timeMs(() => (ready = queue.admit([checkAction({ kind: 'path', shape })])))];
    while (ready.length === 0) blocksMs.push(timeMs(() => (ready = queue.admit([]))));
    const longestMs = Math.max(...blocksMs);

    const wholeMs = timeMs(() => curveOf(shape));
    const curve = curveOf(shape);
    const searchMs = (count: number, window?: { fromM: number; toM: number }) =>
      percentile(
        Array.from({ length: count }, () => timeMs(() => curve.nearestAlongM(anywhere(), window))),
        0.5,
      );
    const treeMs = searchMs(200);
    return [
      {
        what: `Longest block from a new path, ${name}`,
        baseline: `${wholeMs.toFixed(0)} ms, measured at once`,
        ours: `${longestMs.toFixed(0)} ms; median ${percentile(blocksMs, 0.5).toFixed(1)} ms over ${blocksMs.length} ticks`,
        target: { text: `under ${MAX_BLOCK_MS} ms`, met: longestMs < MAX_BLOCK_MS },
      },
      {
        what: `Nearest point, median, ${name}`,
        baseline: `${searchMs(20, { fromM: 0, toM: curve.lengthM }).toFixed(2)} ms, trying every chord`,
        ours: `${treeMs.toFixed(2)} ms`,
        target: { text: `under ${MAX_SEARCH_MS} ms`, met: treeMs < MAX_SEARCH_MS },
      },
    ];
  });
}
