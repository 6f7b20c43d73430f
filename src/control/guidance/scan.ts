import type { ControlConfig } from '../config.js';
import type { Aim } from '../estimation/pose.js';
import { clamp, TURN_RAD, wrapAngle } from '../math/scalar.js';
import { ZERO } from '../math/vector.js';
import { cyclicPath } from '../paths/cyclic.js';
import type { ModeInput } from './mode-input.js';

// A tracker needs a marker in several frames running before it reports it.
const DWELL_S = 0.25;
const WIDEN_RADPS = 1.2;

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

/** How long the turret takes to look everywhere that it can. */
export const scanPeriodS = (config: ControlConfig): number => TURN_RAD / sweepOf(config).phaseRadps;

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
  // The nod keeps the horizon in the picture, however the deck lies.
  const levelRad = pose.pitchRad * Math.cos(panRad) - pose.rollRad * Math.sin(panRad);
  return { panRad, tiltRad: levelRad + (y * (config.camera?.verticalFovRad ?? 0)) / 4 };
}
