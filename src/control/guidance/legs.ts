import { offsetTo } from '../estimation/own-motion.js';
import { clamp } from '../math/scalar.js';
import { distance, dot, length, rotate, subtract, unit, type Vec2 } from '../math/vector.js';
import { GRIP_S } from '../model/derived-gains.js';
import {
  bendSpeedMps,
  courseLagS,
  MIN_SPEED_SHARE,
  PLAN_EVERY_S,
  slowingFrom,
  trackLine,
} from './cross-track.js';
import { placeToleranceM } from './goto.js';
import type { ModeInput } from './mode-input.js';
import type { Turn } from './setpoints.js';
import { stoppingS } from './station.js';
import { INITIAL_VELOCITY, type VelocityState } from './velocity.js';

// Drives straight legs from point to point, and slows for the corners between them.

/** The end of a leg, on the map. */
export interface LegEnd {
  readonly placeM: Vec2;
  readonly speedMps: number;
  /** The craft is to come to rest there. The last one always says so. */
  readonly halts: boolean;
}

/** Number 0 ends the present leg. Nothing beyond one that halts is asked for. */
export type LegEnds = (ahead: number) => LegEnd;

/** The speed that a corner is taken at, and how far before it the turn begins. */
interface Corner {
  readonly speedMps: number;
  readonly leadM: number;
}

export interface LegState {
  readonly fromM: Vec2;
  /** When the craft took the corner that the leg began with, and how fast. */
  readonly entry: { readonly atS: number; readonly speedMps: number } | null;
  /** The craft has missed the leg's end once, and has turned back for it. */
  readonly isRetry: boolean;
  readonly plan: { readonly atS: number; readonly speedMps: number; readonly corner: Corner } | null;
  readonly velocity: VelocityState;
}

export interface LegStep {
  readonly state: LegState;
  /** How many points were reached in this tick. */
  readonly passed: number;
  /** Null once the craft has reached a point that halts. */
  readonly drive: Turn | null;
}

// All chosen in simulation, on the three presets.
// Points looked at in one tick, which bounds its cost on a dense route.
const MAX_POINTS = 100;
// Of the top speed. Any slower, and the progress monitor could not tell the craft from one that is held.
const MIN_TOP_SHARE = 0.05;
// Even at a corner the craft covers a place's tolerance in this time. Any slower, and noise would steer it.
const CREEP_S = 3;
// The set speed is regained this many of the course's lags after a corner.
const EXIT_LAGS = 2;
// A keel allows a tighter line. Any tighter, and the boat weaves after a GPS's wander for little gain.
const KEEL_BRISKNESS = 1.5;
// A point that goes by farther off than this has been missed.
const MISSED_TOLERANCES = 4;
// A second miss is let go, unless the craft would then say that it has arrived from this much farther off.
const RETRY_STANDOFFS = 1;
// A halt begins this near to its point, so that noise does not keep the craft creeping.
const HALT_TOLERANCES = 0.3;

const STRAIGHT = () => 0;

export const startLegs = (fromM: Vec2, velocity = INITIAL_VELOCITY): LegState => ({
  fromM,
  entry: null,
  isRetry: false,
  plan: null,
  velocity,
});

export function stepLegs(input: ModeInput, last: LegState, ends: LegEnds): LegStep {
  const { own, timeS } = input;
  const toleranceM = placeToleranceM(input);
  const end = ends(0);
  const legM = distance(last.fromM, end.placeM);
  if (legM < toleranceM && !end.halts) return skipNearPoints(input, last, ends);

  const toEndM = offsetTo(own, end.placeM);
  const tangent = rotate(unit(subtract(end.placeM, last.fromM)), -own.mapTurnRad);
  const leftM = dot(tangent, toEndM);
  const plan =
    last.plan && timeS - last.plan.atS < PLAN_EVERY_S ? last.plan : planSpeed(input, last, ends, leftM);
  const leadM = end.halts
    ? HALT_TOLERANCES * toleranceM + Math.max(dot(tangent, own.velocityMps), 0) * stoppingS(input)
    : plan.corner.leadM;
  if (leftM > leadM) {
    const briskness = input.derived.slideS < GRIP_S ? KEEL_BRISKNESS : 1;
    // With no brakes every turn is a push, so a craft that is slowing lets small errors be.
    const excessMps = input.derived.brakes ? 0 : Math.max(dot(tangent, own.velocityMps) - plan.speedMps, 0);
    const line = { tangent, toLineM: toEndM, curvaturePerM: STRAIGHT, briskness, slackMps: excessMps };
    const { velocity, drive } = trackLine(input, line, plan.speedMps, last.velocity);
    const { fromM, entry, isRetry } = last;
    return { state: { fromM, entry, isRetry, plan, velocity }, passed: 0, drive };
  }
  const retryM = end.halts ? RETRY_STANDOFFS * input.config.follow.standoffM : Infinity;
  if (length(toEndM) > leadM + MISSED_TOLERANCES * toleranceM + (last.isRetry ? retryM : 0))
    return stepLegs(input, { ...startLegs(own.positionM, last.velocity), isRetry: true }, ends);
  const next = {
    ...startLegs(end.placeM, last.velocity),
    entry: { atS: timeS, speedMps: plan.corner.speedMps },
  };
  return end.halts ? { state: next, passed: 1, drive: null } : onward(input, next, ends, 1, plan.speedMps);
}

/** Steers for the next point for one tick. Looking at its leg waits for the next, so that a tick's work is bounded. */
function onward(input: ModeInput, state: LegState, ends: LegEnds, passed: number, speedMps: number): LegStep {
  const toLineM = offsetTo(input.own, ends(passed).placeM);
  const line = { tangent: unit(toLineM), toLineM, curvaturePerM: STRAIGHT };
  const { velocity, drive } = trackLine(input, line, speedMps, state.velocity);
  return { state: { ...state, velocity }, passed, drive };
}

/** Points too near together to give a direction, as in a recorded track, make one leg between them. */
function skipNearPoints(input: ModeInput, last: LegState, ends: LegEnds): LegStep {
  const toleranceM = placeToleranceM(input);
  const passed = nextApart(ends, 1, last.fromM, toleranceM);
  const skippedM = ends(passed - 1).placeM;
  const fromM = distance(skippedM, ends(passed).placeM) < toleranceM ? last.fromM : skippedM;
  return onward(input, { ...last, fromM }, ends, passed, length(input.own.velocityMps));
}

function nextApart(ends: LegEnds, first: number, fromM: Vec2, apartM: number): number {
  for (let ahead = first; ahead < MAX_POINTS; ahead++) {
    const { halts, placeM } = ends(ahead);
    if (halts || distance(fromM, placeM) >= apartM) return ahead;
  }
  return MAX_POINTS;
}

function setSpeedMps({ config: { craft } }: ModeInput, { speedMps }: LegEnd): number {
  return clamp(speedMps, MIN_TOP_SHARE * craft.maxSpeedMps, craft.maxSpeedMps);
}

/** The set speed, unless the last corner is just behind, or another lies within stopping distance. */
function planSpeed(input: ModeInput, { fromM, entry }: LegState, ends: LegEnds, leftM: number) {
  const setMps = setSpeedMps(input, ends(0));
  const slowing = slowingFrom(input, setMps);
  const first = cornerAfter(input, ends, 0, fromM);
  // By time and not by distance, since a wind can keep a slow craft from covering any.
  const turnedShare = entry ? (input.timeS - entry.atS) / (EXIT_LAGS * courseLagS(input)) : 1;
  let speedMps = Math.min(setMps, (entry?.speedMps ?? 0) + turnedShare ** 2 * setMps);
  for (let corner = first, aheadM = leftM; ;) {
    speedMps = Math.min(speedMps, slowing.allowedMps(corner.speedMps, aheadM - corner.leadM));
    if (!corner.next || aheadM > slowing.stoppingM) break;
    aheadM += corner.next.legM;
    corner = cornerAfter(input, ends, corner.next.ahead, corner.placeM);
  }
  const minMps = clamp(placeToleranceM(input) / CREEP_S, MIN_SPEED_SHARE * setMps, setMps);
  return {
    atS: input.timeS,
    speedMps: Math.max(speedMps, minMps),
    corner: { speedMps: first.speedMps, leadM: first.leadM },
  };
}

/** The corner at the end of a leg. It is cut by no more than a place's tolerance. */
function cornerAfter(input: ModeInput, ends: LegEnds, ahead: number, fromM: Vec2) {
  const end = ends(ahead);
  const { placeM } = end;
  const cutM = placeToleranceM(input);
  const nextAhead = end.halts ? MAX_POINTS : nextApart(ends, ahead + 1, placeM, cutM);
  if (nextAhead >= MAX_POINTS) return { placeM, speedMps: 0, leadM: 0, next: null };
  const next = ends(nextAhead);
  const [inM, outM] = [subtract(placeM, fromM), subtract(next.placeM, placeM)];
  const turnRad = Math.acos(clamp(dot(unit(inM), unit(outM)), -1, 1));
  // How far before the corner an arc begins, if it is to miss the corner by the cut.
  const roomM = Math.min(cutM / Math.tan(turnRad / 4), length(inM) / 2, length(outM) / 2);
  const halfTurn = Math.tan(turnRad / 2);
  const lagS = courseLagS(input) * Math.min(halfTurn, 1);
  const throughMps = Math.min(setSpeedMps(input, end), setSpeedMps(input, next));
  const speedMps =
    halfTurn > 0
      ? Math.min(throughMps * Math.cos(turnRad / 2) ** 2, bendSpeedMps(input, roomM / halfTurn), roomM / lagS)
      : throughMps;
  return {
    placeM,
    speedMps,
    leadM: Math.min(speedMps * lagS, roomM),
    next: { ahead: nextAhead, legM: length(outM) },
  };
}
