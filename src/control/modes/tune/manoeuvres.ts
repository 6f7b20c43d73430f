import type { ControlConfig } from '../../config.js';
import type { Motion } from '../../estimation/motion.js';
import { clamp, toRad, wrapAngle } from '../../math/scalar.js';
import { angleOf, cross, dot, fromAngle, length, unit } from '../../math/vector.js';
import { arenaOf } from './arena.js';
import { bearingOf, type MarkerFilter } from './marker-filter.js';

// The craft goes to and fro while its bow weaves. Each leg and each swing has a different strength:
// that is what tells dead band from thrust curve, and linear drag from quadratic.

export interface Pattern {
  /** The direction in which the marker lay at the start. The craft stays about that line. */
  readonly lineRad: number;
  readonly leg: number;
  readonly legAgeS: number;
  /** Toward the marker or away; for a craft that cannot brake, the side on which it keeps the marker. */
  readonly way: 1 | -1;
  readonly swing: number;
  readonly swingAgeS: number;
  readonly calming: boolean;
}

export interface PatternStep {
  readonly pattern: Pattern;
  readonly forceN: number;
  readonly yawRateRadps: number;
}

// All chosen in simulation, with rig files that were wrong by up to a factor of two.
/** Shares of full thrust. */
const LEG_THRUSTS = [0.25, 0.6, 0.12, 0.45, 0.6] as const;
const MAX_THRUST = 0.6;
const SWING_RATES_RADPS = [0.4, 0.7, 1, 0.25, 1, 0.55, 0.85] as const;
const SWING_RAD = toRad(30);
const LEAN_RAD = toRad(20);
const WIDEST_RAD = toRad(130);
const LOOK_AHEAD_S = 1;
const LONGEST_LEG_S = 6;
const LONGEST_SWING_S = 2.5;
/** Slow enough for twice the rig's thrust with twice its lag. */
const SPEED_GAIN_PER_S = 2;
const HOME_GAIN_PER_S = 0.15;
const HEADING_GAIN_PER_S = 2;
/** How far round the marker a craft that cannot brake goes before it turns back. */
const SECTOR_RAD = toRad(25);
/** How far past the turret's reach the marker may be, as a share of the picture's width. */
const OFF_CENTRE_SHARE = 0.25;
/** A swing ends within this share of its size from its goal. */
const SWING_END_SHARE = 0.3;

/** Speeds are shares of the arena's speed. */
const SHUTTLE = {
  /** This share of the arena's length outside it, the craft uses all the thrust that it may. */
  strayShare: 0.25,
  /** This share of the way from the arena's end to where it would give up, it drops all else and heads back. */
  escapeShare: 0.4,
  calmsAboveSpeed: 1.6,
  calmBelowSpeed: 0.5,
  gentleSpeed: 0.4,
  /** How strongly a sideways error of speed is sculled away, and leant against. */
  scullGain: 0.6,
  leanRad: 0.5,
};

const PATROL = {
  /** Longer than the shuttle's, since this craft must turn before it can push outward. */
  lookAheadS: 2.5,
  /** How far the bow turns outward for each arena's length too near, and its limits inward and outward. */
  turnOutRad: 0.6,
  maxInwardRad: 1,
  maxOutwardRad: 0.6,
  swingShare: 0.6,
  /** Each leg begins with a spurt, toward this share of the arena's speed. */
  legS: 4,
  spurtS: 0.6,
  spurtSpeed: 1.5,
};

const pick = (levels: readonly number[], count: number): number => levels[count % levels.length] ?? 0;

export function startPattern(config: ControlConfig, filter: MarkerFilter, motion: Motion): Pattern {
  const { nearM, farM } = arenaOf(config);
  const positive =
    config.thrusters.kind === 'forward-only'
      ? bearingOf(filter, motion) > 0
      : length(filter.toMarkerM) > (nearM + farM) / 2;
  const way = positive ? 1 : -1;
  return {
    lineRad: angleOf(filter.toMarkerM),
    leg: 0,
    legAgeS: 0,
    way,
    swing: 0,
    swingAgeS: 0,
    calming: false,
  };
}

function advance(pattern: Pattern, dtS: number, legEnds: boolean, way: 1 | -1, swingEnds: boolean): Pattern {
  return {
    lineRad: pattern.lineRad,
    leg: pattern.leg + (legEnds ? 1 : 0),
    legAgeS: legEnds ? 0 : pattern.legAgeS + dtS,
    way,
    swing: pattern.swing + (swingEnds ? 1 : 0),
    swingAgeS: swingEnds ? 0 : pattern.swingAgeS + dtS,
    calming: false,
  };
}

/** Turns until the marker lies at `centreRad` from the bow, give or take the swing. */
function weave(
  config: ControlConfig,
  pattern: Pattern,
  bearingRad: number,
  centreRad: number,
  swingRad: number,
) {
  const { minRad, maxRad } = config.turret.pan;
  const swungRad = centreRad + (pattern.swing % 2 === 0 ? swingRad : -swingRad);
  // Only a craft that must push itself outward needs the marker past the turret's reach, off the picture's centre.
  // With a fixed camera, the picture's width is all the room that there is.
  const pastRad =
    config.thrusters.kind === 'forward-only' || !config.hasTurret
      ? (config.camera?.horizontalFovRad ?? 0) * OFF_CENTRE_SHARE
      : 0;
  const rightLimitRad = Math.max(minRad - pastRad, -WIDEST_RAD);
  const errorRad = bearingRad - clamp(swungRad, rightLimitRad, Math.min(maxRad + pastRad, WIDEST_RAD));
  const maxRadps = pick(SWING_RATES_RADPS, pattern.swing);
  return {
    yawRateRadps: clamp(HEADING_GAIN_PER_S * errorRad, -maxRadps, maxRadps),
    ends: Math.abs(errorRad) < SWING_END_SHARE * swingRad || pattern.swingAgeS > LONGEST_SWING_S,
  };
}

function forceFor(config: ControlConfig, wantedMps: number, speedMps: number, share: number): number {
  const { craft, thrusters } = config;
  const dragN = wantedMps * (craft.surgeDrag.linear + craft.surgeDrag.quadratic * Math.abs(wantedMps));
  const forceN = dragN + craft.massKg * SPEED_GAIN_PER_S * (wantedMps - speedMps);
  return clamp(forceN, -2 * share * thrusters.maxReverseN, 2 * share * thrusters.maxForwardN);
}

/**
 * For a craft that can reverse: toward the marker and away, facing it.
 * `amplitude` is 1 for the manoeuvres, and 0 to come to rest.
 */
export function shuttle(
  config: ControlConfig,
  pattern: Pattern,
  filter: MarkerFilter,
  motion: Motion,
  amplitude: 0 | 1,
  dtS: number,
): PatternStep {
  const arena = arenaOf(config);
  const rangeM = length(filter.toMarkerM);
  const toward = unit(filter.toMarkerM);
  const soonM = rangeM - dot(filter.velocityMps, toward) * LOOK_AHEAD_S;
  const legTimedOut = pattern.legAgeS > LONGEST_LEG_S;
  const other = pattern.way === 1 ? -1 : 1;
  const way = soonM < arena.nearM ? -1 : soonM > arena.farM ? 1 : legTimedOut ? other : pattern.way;
  const strayM = Math.max(arena.nearM - soonM, soonM - arena.farM);
  const straying = strayM > SHUTTLE.strayShare * (arena.farM - arena.nearM);

  // Reversals at an angle can pump a puck sideways. It then leaves off until it has all but stopped.
  const calming =
    length(filter.velocityMps) >
    (pattern.calming ? SHUTTLE.calmBelowSpeed : SHUTTLE.calmsAboveSpeed) * arena.speedMps;
  const shuttles = amplitude === 1 && !calming;
  const gentleMps = SHUTTLE.gentleSpeed * arena.speedMps;
  const gently = (speedMps: number): number => clamp(speedMps, -gentleMps, gentleMps);
  const offLineM = rangeM * wrapAngle(angleOf(toward) - pattern.lineRad);
  const offMiddleM = rangeM - (arena.nearM + arena.farM) / 2;
  const closingMps = shuttles ? way * arena.speedMps : amplitude * gently(HOME_GAIN_PER_S * offMiddleM);
  const leftMps = shuttles ? gently(HOME_GAIN_PER_S * offLineM) : 0;
  const bearingRad = bearingOf(filter, motion);
  const shortMps = leftMps - cross(toward, filter.velocityMps);
  // A push ahead at one end of the weave and astern at the other adds up to a push sideways, as in sculling.
  // It is doubled because the bow, 30 degrees off, turns half of it sideways.
  const scullMps = (pattern.swing % 2 === 0 ? 1 : -1) * 2 * gently(SHUTTLE.scullGain * shortMps);
  // Changing light makes the speeds unreliable, and sculling or resting by them can then carry the craft a long way.
  const escapes =
    soonM < arena.nearM - SHUTTLE.escapeShare * (arena.nearM - arena.innerM) ||
    soonM > arena.farM + SHUTTLE.escapeShare * (arena.outerM - arena.farM);
  const wantedMps = escapes
    ? way * arena.speedMps * Math.cos(bearingRad)
    : closingMps * Math.cos(bearingRad) - leftMps * Math.sin(bearingRad) + scullMps;
  const speedMps = dot(filter.velocityMps, fromAngle(motion.headingRad));
  const share = straying || !shuttles ? MAX_THRUST : pick(LEG_THRUSTS, pattern.leg);

  // The weave leans to the side on which this leg's thrust will correct the sideways speed.
  const centreRad = shuttles
    ? way * clamp((-SHUTTLE.leanRad * shortMps) / arena.speedMps, -LEAN_RAD, LEAN_RAD)
    : 0;
  const swing = weave(config, pattern, bearingRad, centreRad, SWING_RAD);
  return {
    pattern: { ...advance(pattern, dtS, way !== pattern.way, way, swing.ends), calming },
    forceN: forceFor(config, wantedMps, speedMps, share),
    yawRateRadps: swing.yawRateRadps - cross(toward, filter.velocityMps) / rangeM,
  };
}

/**
 * For a craft that cannot reverse, and so is pushed on by every turn: along an arc round the marker,
 * in spurts and coasts. It turns back through the marker, never away, so that the camera keeps it.
 */
export function patrol(
  config: ControlConfig,
  pattern: Pattern,
  filter: MarkerFilter,
  motion: Motion,
  amplitude: 0 | 1,
  dtS: number,
): PatternStep {
  const arena = arenaOf(config);
  const toward = unit(filter.toMarkerM);
  const soonM = length(filter.toMarkerM) - dot(filter.velocityMps, toward) * PATROL.lookAheadS;
  const middleM = (arena.nearM + arena.farM) / 2;
  const roundRad = pattern.way * wrapAngle(angleOf(toward) - pattern.lineRad);
  const turnsBack = amplitude === 1 && roundRad > SECTOR_RAD && soonM > middleM;
  const way = turnsBack ? (pattern.way === 1 ? -1 : 1) : pattern.way;

  const tooNear = (middleM - soonM) / (arena.farM - arena.nearM);
  const centreRad =
    way * (Math.PI / 2 + clamp(PATROL.turnOutRad * tooNear, -PATROL.maxInwardRad, PATROL.maxOutwardRad));
  const bearingRad = bearingOf(filter, motion);
  const alongMps = way * cross(filter.velocityMps, toward);
  const resting = amplitude === 0 || alongMps > arena.speedMps;
  const swing = weave(config, pattern, bearingRad, centreRad, resting ? 0 : PATROL.swingShare * SWING_RAD);

  const lined = Math.abs(bearingRad - centreRad) < SWING_RAD;
  const spurts = !resting && lined && pattern.legAgeS < PATROL.spurtS;
  return {
    pattern: advance(pattern, dtS, pattern.legAgeS > PATROL.legS, way, swing.ends),
    forceN: spurts
      ? forceFor(config, PATROL.spurtSpeed * arena.speedMps, alongMps, pick(LEG_THRUSTS, pattern.leg))
      : 0,
    yawRateRadps: swing.yawRateRadps,
  };
}
