// Law 4, cyclic paths. It draws a sum of waves and a loop through waypoints, with a dot at equal steps of time.
// Where the dots crowd together, the body is slow. Run it with: node paths.js
import { constantSpeedLoop, cyclicPath } from 'twinhelm/control';

// Change these. y goes to and fro twice while x does so once, which makes a figure of eight.
const waves = cyclicPath({
  x: [{ wave: 'sin', amplitude: 5, numerator: 1, denominator: 1, phase: 0 }],
  y: [{ wave: 'sin', amplitude: 2.5, numerator: 2, denominator: 1, phase: 0 }],
  offset: { x: 0, y: 0 },
  speedModifier: 0.1,
});
const WAYPOINTS_M = [
  { x: -4, y: -2 },
  { x: 3, y: -2 },
  { x: 4, y: 2 },
  { x: 0, y: 0.5 },
  { x: -4, y: 2 },
];
const loop = constantSpeedLoop(WAYPOINTS_M, 0.5);

const DOTS = 72;
const COLUMNS = 64;

/**
 * @param {string} title
 * @param {import('twinhelm/control').TimedPath} path
 * @param {import('twinhelm/control').Vec2[]} waypoints
 */
function show(title, path, waypoints = []) {
  const samples = Array.from({ length: DOTS }, (_, dot) => path.at((dot * path.period) / DOTS));
  const places = samples.map(({ position }) => position);
  const reachM = Math.max(...[...places, ...waypoints].flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)]));
  // A character is about twice as tall as it is wide.
  const rows = Array.from({ length: COLUMNS / 2 + 1 }, () => Array(COLUMNS + 1).fill(' '));
  [...places, ...waypoints].forEach(({ x, y }, at) => {
    const row = rows[Math.round((COLUMNS / 4) * (1 - y / reachM))];
    if (row) row[Math.round((COLUMNS / 2) * (1 + x / reachM))] = at < DOTS ? '.' : 'O';
  });

  const speeds = samples.map(({ velocity }) => Math.hypot(velocity.x, velocity.y));
  const [slowest, fastest] = [Math.min(...speeds).toFixed(2), Math.max(...speeds).toFixed(2)];
  console.log(`${title}: a lap takes ${path.period.toFixed(1)} s, at ${slowest} to ${fastest} m/s\n`);
  const picture = rows.map((row) => row.join('').trimEnd()).join('\n');
  console.log(`${picture.replace(/^\n+|\n+$/g, '')}\n`);
}

show('A sum of waves', waves);
show('A loop through waypoints', loop, WAYPOINTS_M);
