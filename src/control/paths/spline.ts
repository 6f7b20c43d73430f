import { add, cross, distance, length, scale, subtract, unit, ZERO, type Vec2 } from '../math/vector.js';
import { around, type Piece, type Work } from './parametric.js';

// As a share of the loop's size, the distance under which two points count as one, or a point as on a line.
const COINCIDENT = 1e-9;
// The parameter runs at about one unit of length per unit. Far below that the curve has halted and turned back.
const HALTED = 1e-6;

/**
 * The closed cubic spline through the waypoints, whose first two derivatives are continuous everywhere.
 * Each piece's parameter spans the distance between its ends, so that uneven spacing makes no knots.
 */
export function* splinePieces(waypoints: readonly Vec2[]): Work<Piece[]> {
  const points = distinctPoints(waypoints);
  yield points.length;
  const spans = yield* mapped(points, (point, i) => distance(point, around(points, i + 1)));
  const chords = yield* mapped(points, (point, i) => unit(subtract(around(points, i + 1), point)));
  const bends = yield* mapped(chords, (chord, i) => scale(subtract(chord, around(chords, i - 1)), 6));
  const xs = yield* solveRing(
    spans,
    bends.map(({ x }) => x),
  );
  const ys = yield* solveRing(
    spans,
    bends.map(({ y }) => y),
  );
  const seconds = yield* mapped(xs, (x, i) => ({ x, y: around(ys, i) }));
  return yield* mapped(points, (start, i) => {
    const span = around(spans, i);
    const second = around(seconds, i);
    const nextSecond = around(seconds, i + 1);
    const first = subtract(around(chords, i), scale(add(scale(second, 2), nextSecond), span / 6));
    if (length(first) < HALTED) {
      throw new RangeError(
        `The path doubles straight back at waypoint ${waypoints.indexOf(start) + 1}. Add a waypoint beside it to turn round.`,
      );
    }
    return cubic(start, first, second, scale(subtract(nextSecond, second), 1 / span), span);
  });
}

function* mapped<From, To>(items: readonly From[], map: (item: From, index: number) => To): Work<To[]> {
  const results: To[] = [];
  for (const item of items) {
    results.push(map(item, results.length));
    yield 2;
  }
  return results;
}

function cubic(start: Vec2, first: Vec2, second: Vec2, third: Vec2, span: number): Piece {
  return {
    from: 0,
    to: span,
    at: (u) => ({
      position: {
        x: start.x + u * (first.x + u * (second.x / 2 + (u * third.x) / 6)),
        y: start.y + u * (first.y + u * (second.y / 2 + (u * third.y) / 6)),
      },
      first: {
        x: first.x + u * (second.x + (u * third.x) / 2),
        y: first.y + u * (second.y + (u * third.y) / 2),
      },
      second: { x: second.x + u * third.x, y: second.y + u * third.y },
    }),
  };
}

/**
 * Solves h[i-1] m[i-1] + 2 (h[i-1] + h[i]) m[i] + h[i] m[i+1] = bend[i] round the ring, for the second derivatives m.
 * The middle term is twice the others together, so every sweep at least halves the error, however many points there are.
 */
function* solveRing(spans: readonly number[], bends: readonly number[]): Work<number[]> {
  const seconds = new Float64Array(spans.length);
  for (let sweeps = 0; sweeps < 50 && sweep(spans, bends, seconds); sweeps++) yield spans.length / 10;
  return Array.from(seconds);
}

/** Improves `seconds` in place. False once nothing changes. */
function sweep(spans: readonly number[], bends: readonly number[], seconds: Float64Array): boolean {
  const count = spans.length;
  let changed = false;
  for (let i = 0, last = count - 1; i < count; last = i++) {
    const before = spans[last] ?? 0;
    const after = spans[i] ?? 0;
    const neighbours = (seconds[last] ?? 0) * before + (seconds[i + 1 < count ? i + 1 : 0] ?? 0) * after;
    const second = ((bends[i] ?? 0) - neighbours) * (0.5 / (before + after));
    changed ||= second !== seconds[i];
    seconds[i] = second;
  }
  return changed;
}

/** Drops repeats, among them a last point that closes the loop, and refuses what cannot make a smooth loop. */
function distinctPoints(waypoints: readonly Vec2[]): Vec2[] {
  const bad = waypoints.findIndex(({ x, y }) => !Number.isFinite(x) || !Number.isFinite(y));
  if (bad >= 0) throw new RangeError(`Waypoint ${bad + 1} needs a finite number for both x and y.`);
  const origin = waypoints[0] ?? ZERO;
  const farthest = waypoints.reduce((a, b) => (distance(b, origin) > distance(a, origin) ? b : a), origin);
  const tiny = COINCIDENT * distance(farthest, origin);
  if (!Number.isFinite(tiny)) throw new RangeError('The waypoints are too far apart. Check their units.');

  const points: Vec2[] = [];
  for (const point of waypoints) {
    if (points.length === 0 || distance(point, around(points, -1)) > tiny) points.push(point);
  }
  while (points.length > 1 && distance(around(points, -1), origin) <= tiny) points.pop();
  if (points.length < 3) {
    throw new RangeError(
      `A loop needs at least 3 different waypoints, and this has ${points.length}. Add more.`,
    );
  }
  const line = unit(subtract(farthest, origin));
  if (points.every((point) => Math.abs(cross(line, subtract(point, origin))) <= tiny)) {
    throw new RangeError(
      'The waypoints all lie on one line, which leaves no room to turn. Add one to the side.',
    );
  }
  return points;
}
