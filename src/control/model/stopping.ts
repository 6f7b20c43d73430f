import type { ControlConfig } from '../config.js';
import { derivedGainsOf } from './derived-gains.js';

// In simulation, a craft with no prompt reverse that coasts for longer than this runs into its marker or never nears it.
const MAX_COAST_S = 20;

/** Why this craft can never come to rest at a goal by itself, or null if it can. */
export function stoppingProblem(config: ControlConfig): string | null {
  const { brakes, coastS } = derivedGainsOf(config);
  if (brakes || coastS <= MAX_COAST_S) return null;
  return 'This craft has too little drag to coast to a stop, and its ESCs cannot reverse at once. Fit reversible ESCs, or drive it by hand.';
}

// Of the top speed: a marker that is carried or towed at a stroll. In simulation, a craft with no reverse needs this
// long, from when such a marker turns on it, to get out of the way.
const MARKER_SPEED_SHARE = 0.25;
const DODGING_S = 4;

/** Why this craft may not keep half its standoff from a marker that moves, or null if it should. */
export function standoffWarning(config: ControlConfig): string | null {
  const { craft, thrusters, follow, camera } = config;
  if (!camera || thrusters.maxReverseN > 0) return null;
  if (!config.hasTurret)
    return 'This craft has no reverse and no turret, so it can only stop for a marker that comes at it. Move the marker away from the craft, never toward it.';
  const neededM = 2 * MARKER_SPEED_SHARE * craft.maxSpeedMps * (derivedGainsOf(config).coastS + DODGING_S);
  if (follow.standoffM >= neededM) return null;
  return (
    `This craft has no reverse, so it cannot keep a standoff of ${follow.standoffM} m from a marker that stops dead or ` +
    `comes at it. Move the marker only slowly and away from the craft. Or raise follow.standoff_m to ${Math.ceil(2 * neededM) / 2} m in the rig file.`
  );
}
