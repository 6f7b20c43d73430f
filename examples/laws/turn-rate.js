// Law 2, the turn rate. It shows the two places that the plain law never reaches, and the fix for each.
// Run it with: node turn-rate.js
import { turnRateToward } from 'twinhelm/control';

// Change these. The body starts at 0, 0 and faces along x, so y is to its left.
const SPEED_MPS = 1;
const ROTATE_SPEED_DPS = 45;
const TARGETS_M = {
  'far ahead': { x: 8, y: 3 },
  'near abeam': { x: 0, y: 1.27 },
  'dead astern': { x: -4, y: 0 },
};

const rotateSpeed = (ROTATE_SPEED_DPS * Math.PI) / 180;
const STEP_S = 0.01;
const ARRIVED_M = 0.2;
const GIVE_UP_S = 60;

/**
 * @param {import('twinhelm/control').Vec2} target
 * @param {{ fullTurnAstern?: boolean, slows?: boolean }} cures
 */
function home(target, { fullTurnAstern, slows }) {
  let [x, y, headingRad, rangeM] = [0, 0, 0, 0];
  for (let timeS = 0; timeS < GIVE_UP_S; timeS += STEP_S) {
    rangeM = Math.hypot(target.x - x, target.y - y);
    if (rangeM < ARRIVED_M) return `arrives in ${timeS.toFixed(1)} s`;
    const forward = { x: Math.cos(headingRad), y: Math.sin(headingRad) };
    const bearingRad = Math.atan2(target.y - y, target.x - x) - headingRad;
    const speedMps = slows ? SPEED_MPS * Math.max(Math.cos(bearingRad), 0) : SPEED_MPS;

    headingRad += turnRateToward({ x, y }, forward, target, { rotateSpeed, fullTurnAstern }) * STEP_S;
    x += speedMps * forward.x * STEP_S;
    y += speedMps * forward.y * STEP_S;
  }
  return `still ${rangeM.toFixed(1)} m away`;
}

console.log(`The turning circle's radius is ${(SPEED_MPS / rotateSpeed).toFixed(2)} m.`);
const rows = Object.entries(TARGETS_M).map(([name, target]) => [
  name,
  {
    plain: home(target, {}),
    'full turn astern': home(target, { fullTurnAstern: true }),
    'and slowing to turn': home(target, { fullTurnAstern: true, slows: true }),
  },
]);
console.table(Object.fromEntries(rows));
