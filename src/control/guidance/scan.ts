import type { ControlConfig } from '../config.js';
import type { Aim } from '../estimation/pose.js';
import { clamp, TURN_RAD, wrapAngle } from '../math/scalar.js';
import { ZERO } from '../math/vector.js';
import { cyclicPath } from '../paths/cyclic.js';
import type { ModeInput } from './mode-input.js';
import { ended, type Setpoints } from './setpoints.js';

// A tracker needs a marker in several frames running before it reports it.
const DWELL_S = 0.25;
const WIDEN_RADPS = 1.2;
// Slow enough that the turret's sweeps overlap.
const SEARCH_TURN_RADPS = 0.6;
// The time that a marker takes to cross a fixed camera's picture. The hull must stop turning within it.
const FIXED_CROSSING_S = 1;
// Of the picture's height, so that rows overlap.
const ROW_SHARE = 0.75;

/** To and fro, with a slower nod, so that each sweep looks at another height. */
const SCAN = cyclicPath({
  x: [{ wave: 'sin', amplitude: 1, numerator: 1, denominator: 1, phase: 0 }],
  y: [{ wave: 'sin', amplitude: 1, numerator: 1, denominator: 3, phase: 0 }],
  offset: ZERO,
  speedModifier: 1,
});

function sweepOf({ turret: { pan }, camera }: ControlConfig) {
  const viewRad = camera?.horizontalFovRad ?? 1;
  const middleRad = (pan.minRad + pan.maxRad) / 2;
  // The picture reaches beyond the lens axis, so the servo need not go to its stops.
  const reachRad = Math.max((pan.maxRad - pan.minRad) / 2 - viewRad / 6, 0);
  const peakRadps = Math.min(0.7 * pan.speedRadps, viewRad / DWELL_S);
  return { middleRad, reachRad, phaseRadps: peakRadps / Math.max(reachRad, viewRad) };
}

/** How long the turret takes to look everywhere that it can. A fixed camera sees all that it can at once. */
export const scanPeriodS = (config: ControlConfig): number =>
  config.hasTurret ? TURN_RAD / sweepOf(config).phaseRadps : DWELL_S;

/** How fast the hull turns to look round. */
export const searchTurnRadps = ({ hasTurret, camera }: ControlConfig): number =>
  hasTurret ? SEARCH_TURN_RADPS : (camera?.horizontalFovRad ?? 0) / FIXED_CROSSING_S;

/** In a room the marker may be at any height, so each sweep looks along the next row of the tilt servo's range. */
function anyHeightRad({ turret: { tilt }, camera }: ControlConfig, phaseRad: number): number {
  const rowRad = ROW_SHARE * (camera?.verticalFovRad ?? 1);
  const rows = Math.max(Math.ceil((tilt.maxRad - tilt.minRad) / rowRad), 1);
  const middleRow = Math.floor(rows / 2);
  // The row changes at the ends of a sweep, where the pan servo rests.
  const row = (middleRow + Math.floor(Math.max(phaseRad / Math.PI - 0.5, 0))) % rows;
  return tilt.minRad + ((row + 0.5) / rows) * (tilt.maxRad - tilt.minRad);
}

/** Where the turret points, so far into a scan that widens from `fromRad`. */
export function scanAim({ config, pose }: ModeInput, fromRad: number | null, scanS: number): Aim {
  const { middleRad, reachRad, phaseRadps } = sweepOf(config);
  let rightRad = middleRad - reachRad;
  let leftRad = middleRad + reachRad;
  if (fromRad !== null) {
    const centreRad = clamp(wrapAngle(fromRad - pose.headingRad), rightRad, leftRad);
    rightRad = Math.max(rightRad, centreRad - WIDEN_RADPS * scanS);
    leftRad = Math.min(leftRad, centreRad + WIDEN_RADPS * scanS);
  }
  const { x, y } = SCAN.at(phaseRadps * scanS).position;
  const panRad = (leftRad + rightRad + x * (leftRad - rightRad)) / 2;
  if (!config.hasThrusters) return { panRad, tiltRad: anyHeightRad(config, scanS * phaseRadps) };
  // The nod keeps the horizon in the picture, however the deck lies.
  const levelRad = pose.pitchRad * Math.cos(panRad) - pose.rollRad * Math.sin(panRad);
  return { panRad, tiltRad: levelRad + (y * (config.camera?.verticalFovRad ?? 0)) / 4 };
}

export const gaveUp = (everLocked: boolean): Setpoints =>
  ended(
    'marker-lost',
    everLocked
      ? 'The marker was lost, and the search did not find it again.'
      : 'The search found no marker. Check that it is in sight, and that the tracker knows it by the right id.',
  );
