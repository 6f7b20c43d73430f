import type { ControlConfig } from '../../config.js';

/** Where the manoeuvres take place, as ranges from the marker, and how fast they go. */
export interface Arena {
  /** The run may start between these. */
  readonly startNearM: number;
  readonly startFarM: number;
  /** It goes to and fro between these. */
  readonly nearM: number;
  readonly farM: number;
  /** Past these it gives up. */
  readonly innerM: number;
  readonly outerM: number;
  readonly speedMps: number;
  /** How long the craft would coast, were its drag half of what the rig file says. */
  readonly coastS: number;
}

const arenas = new WeakMap<ControlConfig, Arena>();

export function arenaOf(config: ControlConfig): Arena {
  const known = arenas.get(config);
  if (known) return known;
  const { craft, follow, thrusters, tune } = config;
  // Further out than five standoffs a marker is only a few pixels wide.
  const roomM = Math.min(tune.maxRangeM - follow.standoffM, 4 * follow.standoffM);
  const at = (share: number): number => follow.standoffM + share * roomM;
  const brakes = thrusters.kind !== 'forward-only';
  const dragNsPerM = craft.surgeDrag.linear + 0.25 * craft.maxSpeedMps * craft.surgeDrag.quadratic;
  const coastS = (2 * craft.massKg) / Math.max(dragNsPerM, 1e-6);
  const arena = {
    startNearM: at(brakes ? 0.15 : 0.3),
    startFarM: at(0.8),
    nearM: at(brakes ? 0.27 : 0.45),
    farM: at(brakes ? 0.52 : 0.6),
    innerM: at(brakes ? 0.06 : 0.15),
    outerM: tune.maxRangeM - 0.06 * roomM,
    speedMps: Math.min(0.5 * craft.maxSpeedMps, brakes ? roomM / 10 : (0.3 * roomM) / coastS),
    coastS,
  };
  arenas.set(config, arena);
  return arena;
}
