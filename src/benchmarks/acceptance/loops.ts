import { TURN_RAD } from '../../control/math/scalar.js';
import { distance, fromAngle, type Vec2 } from '../../control/math/vector.js';
import { constantSpeedLoop } from '../../control/paths/loop.js';
import { Random } from '../../sim/random.js';

const MAX_SPEED_ERROR = 0.005;
const MAX_MISS_M = 0.001;
const SAMPLES = 4000;
// So short that the chord is the arc, even in a hairpin.
const INSTANT_S = 1e-4;

/** From 3 to 12 waypoints round a centre, with gaps that differ up to fifty times. */
function unevenLoop(random: Random): Vec2[] {
  const gaps = Array.from({ length: Math.floor(random.between(3, 13)) }, () => 50 ** random.next());
  const total = gaps.reduce((sum, gap) => sum + gap);
  let angleRad = 0;
  return gaps.map((gap) => fromAngle((angleRad += (TURN_RAD * gap) / total), random.between(3, 8)));
}

/** Judged by positions alone, not by the velocity that the loop claims. */
function measure(waypoints: readonly Vec2[]): { speedError: number; missM: number } {
  const loop = constantSpeedLoop(waypoints, 1);
  const stepS = loop.period / SAMPLES;
  const at = (timeS: number) => loop.at(timeS).position;
  const points = Array.from({ length: SAMPLES }, (_, i) => at(i * stepS));
  const speedErrors = points.map((point, i) =>
    Math.abs(distance(point, at(i * stepS + INSTANT_S)) / INSTANT_S - 1),
  );
  const misses = waypoints.map((waypoint) => {
    const near = points.flatMap((point, i) => (distance(point, waypoint) <= stepS ? [i] : []));
    const closer = near.flatMap((i) =>
      Array.from({ length: 101 }, (_, k) => at((i + k / 100 - 0.5) * stepS)),
    );
    return Math.min(...closer.map((point) => distance(point, waypoint)));
  });
  return { speedError: Math.max(...speedErrors), missM: Math.max(...misses) };
}

export function reportLoops(seeds: readonly number[]): { text: string; passed: boolean } {
  const results = seeds.map((seed) => measure(unevenLoop(new Random(seed))));
  const speedError = Math.max(...results.map((result) => result.speedError));
  const missM = Math.max(...results.map((result) => result.missM));
  const verdict = (passed: boolean) => (passed ? 'pass' : 'FAIL');
  return {
    text: [
      `constantSpeedLoop, on ${seeds.length} loops of unevenly spaced waypoints`,
      `  worst speed error ${(100 * speedError).toFixed(4)}% (limit ${100 * MAX_SPEED_ERROR}%)  ${verdict(speedError <= MAX_SPEED_ERROR)}`,
      `  worst miss of a waypoint ${(1000 * missM).toFixed(2)} mm (limit ${1000 * MAX_MISS_M} mm)  ${verdict(missM <= MAX_MISS_M)}`,
    ].join('\n'),
    passed: speedError <= MAX_SPEED_ERROR && missM <= MAX_MISS_M,
  };
}
