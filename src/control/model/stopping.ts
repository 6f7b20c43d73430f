import type { ControlConfig } from '../config.js';
import { derivedGainsOf } from './derived-gains.js';

// In simulation, a craft with no prompt reverse that coasts for longer than this runs into its marker or never nears it.
const MAX_COAST_S = 20;

/** Why this craft can never come to rest at a goal by itself, or null if it can. */
export function stoppingProblem(config: ControlConfig): string | null {
  const { brakes, coastS } = derivedGainsOf(config);
  if (brakes || coastS <= MAX_COAST_S) return null;
  return 'This craft has too little drag to coast to a stop, and its ESCs cannot reverse at once: fit reversible ESCs, or drive it by hand.';
}
