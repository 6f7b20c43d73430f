import type { ControlConfig } from '../config.js';
import { toLocalM, type LatLon } from '../math/geo.js';
import { lagToward } from '../math/scalar.js';
import { add, blend, length, limit, scale, subtract, ZERO, type Vec2 } from '../math/vector.js';
import type { PositionFix } from '../sensing/samples.js';

// Puts each fix on the map, and takes out jumps. No hull moves metres between two fixes, so a step like that is the
// source's error. It is remembered as an offset, which a jump back cancels, and the craft rides it out meanwhile.

/** A fix in the map's metres, with its jumps taken out. No filter has touched it. */
export interface MapFix {
  readonly capturedAtS: number;
  readonly positionM: Vec2;
  /** As the source measured them, if it does. */
  readonly velocityMps: Vec2 | null;
  readonly headingRad: number | null;
}

export interface FixTrack {
  readonly fix: MapFix;
  /** The source's own, or else smoothed from its positions. */
  readonly velocityMps: Vec2;
  /** The jumps that have not been undone. */
  readonly offsetM: Vec2;
  /** How long that offset has been too large to let in gently. */
  readonly displacedS: number;
  /** Of the recent fixes, the share that jumped. */
  readonly jumpShare: number;
  /** When a large offset was last taken as true, which moved the whole map. */
  readonly shiftedAtS: number | null;
}

// A step is a jump if it is farther from the expected one than noise, this share of a standoff, and a change of speed explain.
const JUMP_DEVIATIONS = 6;
const JUMP_STANDOFFS = 0.2;
const JUMP_TOP_SPEEDS = 2;
const VELOCITY_LAG_S = 1;
const JUMP_SHARE_LAG_S = 4;
// No fix counts for longer than this, or one jump after a gap, or one out and back at 1 Hz, would pass for many.
const MAX_FIX_WEIGHT_S = 0.5;
// Longer than any source takes between fixes.
const GAP_S = 2;
// Of the top speed. A lasting offset may be the source correcting itself, so it is let in, too slowly to upset the filter.
const FADE_SPEED_SHARE = 0.1;
// An offset that would take a craft at 1.5 fences to nearly 2, or is this large, may last only so long.
const MAX_OFFSET_FENCES = 0.4;
const MAX_OFFSET_STANDOFFS = 8;
const RIDE_OUT_S = 6;

export function mapFixOf(fix: PositionFix, origin: LatLon | null): MapFix {
  const { capturedAtS } = fix;
  return fix.kind === 'earth'
    ? {
        capturedAtS,
        positionM: toLocalM(origin ?? fix.place, fix.place),
        velocityMps: fix.velocityMps,
        headingRad: null,
      }
    : { capturedAtS, positionM: fix.positionM, velocityMps: null, headingRad: fix.headingRad };
}

/** A disarmed craft may be carried, so its fixes are taken as they come. */
export function trackFix(
  config: ControlConfig,
  last: FixTrack | null,
  fix: MapFix,
  armed: boolean,
): FixTrack {
  if (!last)
    return {
      fix,
      velocityMps: fix.velocityMps ?? ZERO,
      offsetM: ZERO,
      displacedS: 0,
      jumpShare: 0,
      shiftedAtS: null,
    };
  const { craft, follow, position } = config;
  const dtS = Math.max(fix.capturedAtS - last.fix.capturedAtS, 0);
  const expectedM = add(last.fix.positionM, scale(last.velocityMps, dtS));
  const errorM = subtract(subtract(fix.positionM, last.offsetM), expectedM);
  // By hand a craft can outrun its top speed, and in a gap it has time to stop or turn round.
  const topMps =
    dtS > GAP_S
      ? Math.max(craft.maxSpeedMps, length(last.velocityMps), length(fix.velocityMps ?? ZERO))
      : craft.maxSpeedMps;
  const slackM =
    JUMP_DEVIATIONS * (position?.noiseM ?? 0) +
    JUMP_STANDOFFS * follow.standoffM +
    JUMP_TOP_SPEEDS * topMps * dtS;
  const jumped = length(errorM) > slackM;

  const keptM = jumped ? add(last.offsetM, errorM) : last.offsetM;
  const fadedM = subtract(keptM, limit(keptM, FADE_SPEED_SHARE * craft.maxSpeedMps * dtS));
  const maxOffsetM = Math.min(
    MAX_OFFSET_FENCES * (position?.fence?.radiusM ?? Infinity),
    MAX_OFFSET_STANDOFFS * follow.standoffM,
  );
  const displacedS = armed && length(fadedM) > maxOffsetM ? last.displacedS + dtS : 0;
  const shifts = displacedS > RIDE_OUT_S;
  const offsetM = armed && !shifts ? fadedM : ZERO;
  const positionM = subtract(fix.positionM, offsetM);

  const steppedMps =
    jumped || shifts || dtS === 0
      ? last.velocityMps
      : scale(subtract(positionM, last.fix.positionM), 1 / dtS);
  return {
    fix: { ...fix, positionM },
    velocityMps: fix.velocityMps ?? blend(last.velocityMps, steppedMps, dtS / (VELOCITY_LAG_S + dtS)),
    offsetM,
    displacedS: shifts ? 0 : displacedS,
    jumpShare: armed
      ? lagToward(last.jumpShare, Number(jumped), JUMP_SHARE_LAG_S, Math.min(dtS, MAX_FIX_WEIGHT_S))
      : 0,
    shiftedAtS: shifts ? fix.capturedAtS : last.shiftedAtS,
  };
}
