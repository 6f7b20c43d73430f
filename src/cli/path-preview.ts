import { blend, distance, type Vec2 } from '../control/math/vector.js';
import type { Curve } from '../control/paths/curve.js';

// A Braille character is a grid of dots two wide and four high, which makes the dots about square.
const BRAILLE_BLANK = 0x2800;
const DOT_BITS = [
  [0x01, 0x08],
  [0x02, 0x10],
  [0x04, 0x20],
  [0x40, 0x80],
] as const;
const SAMPLES = 4000;
const MAX_NUMBERED = 30;
const ROWS = 18;
/** Few enough to leave gaps, so that a fence looks dotted beside the route. */
const FENCE_SAMPLES = 100;

export const drawCurve = (curve: Curve, waypoints: readonly Vec2[]): string =>
  draw(
    Array.from({ length: SAMPLES }, (_, i) => curve.at((i * curve.lengthM) / SAMPLES).positionM),
    waypoints,
  );

/** Straight legs, and the corners of a fence if there are any. */
export const drawLegs = (waypoints: readonly Vec2[], isClosed: boolean, fenceM: readonly Vec2[]): string =>
  draw([...along(waypoints, isClosed, SAMPLES), ...along(fenceM, true, FENCE_SAMPLES)], waypoints);

/** The corners, and about `count` points spread evenly between them. */
function along(cornersM: readonly Vec2[], isClosed: boolean, count: number): Vec2[] {
  const legs = cornersM.map((fromM, index) => {
    const toM = cornersM[index + 1] ?? (isClosed ? cornersM[0] : null) ?? fromM;
    return { fromM, toM, lengthM: distance(fromM, toM) };
  });
  const stepM = legs.reduce((sumM, { lengthM }) => sumM + lengthM, 0) / count;
  return legs.flatMap(({ fromM, toM, lengthM }) => {
    const steps = Math.max(Math.round(lengthM / stepM), 1);
    return Array.from({ length: steps }, (_, step) => blend(fromM, toM, step / steps));
  });
}

/** From above, x to the right and y up, with the waypoints numbered. */
function draw(samples: readonly Vec2[], waypoints: readonly Vec2[]): string {
  const columns = Math.max(20, Math.min((process.stdout.columns || 80) - 4, 72));
  const xs = samples.map(({ x }) => x);
  const ys = samples.map(({ y }) => y);
  const [leftM, topM] = [Math.min(...xs), Math.max(...ys)];
  const [widthM, heightM] = [Math.max(...xs) - leftM, topM - Math.min(...ys)];
  const dotsPerM = Math.min((2 * columns - 1) / widthM, (4 * ROWS - 1) / heightM);
  const dotOf = ({ x, y }: Vec2) => ({
    across: Math.max(0, Math.round((x - leftM) * dotsPerM)),
    down: Math.max(0, Math.round((topM - y) * dotsPerM)),
  });

  const grid = Array.from({ length: (Math.round(heightM * dotsPerM) >> 2) + 1 }, () =>
    new Array<number>(columns + 1).fill(0),
  );
  for (const { across, down } of samples.map(dotOf)) {
    const row = grid[down >> 2];
    if (row) row[across >> 1] = (row[across >> 1] ?? 0) | (DOT_BITS[down % 4]?.[across % 2] ?? 0);
  }
  const cells = grid.map((row) =>
    row.map((bits) => (bits ? String.fromCharCode(BRAILLE_BLANK + bits) : ' ')),
  );

  const numbered = waypoints.slice(0, waypoints.length > MAX_NUMBERED ? 1 : MAX_NUMBERED);
  // Where a route passes twice, the earlier number is the one that shows.
  for (const [index, { across, down }] of [...numbered.map(dotOf).entries()].reverse()) {
    const label = String(index + 1).split('');
    cells[down >> 2]?.splice(across >> 1, label.length, ...label);
  }
  const size = `${widthM.toFixed(1)} m across, ${heightM.toFixed(1)} m up`;
  return [...cells.map((row) => row.join('').trimEnd()), size].join('\n');
}
