import { arrivalSpeed } from '../laws/steering.js';
import { clamp, wrapAngle } from '../math/scalar.js';
import { angleOf, cross, dot, fromAngle, length, rotate, subtract, unit, ZERO } from '../math/vector.js';
import { dragOf, GLIDE_S, GRIP_S } from '../model/derived-gains.js';
import { coastingArrival } from './coasting.js';
import { rateToHeading } from './heading.js';
import { keepOutsOf, type KeepOut } from './keep-outs.js';
import type { ModeInput } from './mode-input.js';
import { STOP, type Drive, type Turn } from './setpoints.js';
import { surgeForceN } from './velocity.js';

// Whatever a program asks for, the craft closes on a marker or a fence no faster than it could stop. The order is
// changed as little as will do: first its thrust, and its turn only where thrust along the bow cannot help.

export type HeldBy = KeepOut['kind'] | 'speed';

export interface HoldBackState {
  /** What last changed the order, and when. */
  readonly held: { readonly by: HeldBy; readonly atS: number } | null;
  /** While the guard has the helm: what from, and to which side it is turning. */
  readonly helm: { readonly by: HeldBy; readonly side: 1 | -1 } | null;
}

export const NOT_HELD_BACK: HoldBackState = { held: null, helm: null };

/** How the craft stands to one limit. */
interface Approach extends Omit<KeepOut, 'kind'> {
  readonly kind: HeldBy;
  /** How much faster it may close. Negative if it must slow. */
  readonly roomMps: number;
  /** The bow's direction from `toward`. */
  readonly offRad: number;
}

// All chosen in simulation, on the three presets.
/** The gap is closed this much more slowly than the speed loop acts, as in homing. */
const RANGE_LOOP_SLOWNESS = 2.8;
/** Shares of the top speed: an excess that is worth taking the helm for, and the speed at which the craft is moved back. */
const SLACK_SHARE = 0.04;
const RETREAT_SHARE = 0.2;
/** A marker that is slower than this share may be standing still, and so may a craft that drifts at the second. */
const STANDING_SHARE = 0.08;
const DRIFTING_SHARE = 0.02;
/** Thrust is of little use against a line that lies farther than this off the bow or the stern, as a cosine. */
const ABEAM = 0.25;
/** Nearer than this, there is no need to turn. */
const IN_LINE = 0.9;
/** Lines that are nearer to parallel make a channel, not a corner. */
const MIN_CORNER_SINE = 0.2;
/** Twice what a quarter turn takes at the top rate, since the turn must also start and stop. */
const TURN_TIME_FACTOR = 2;
/** A hull that grips goes on turning for about this long. */
const TURN_AHEAD_S = 0.5;
/** With no reverse, a turn away is a push that may use up this many standoffs. */
const TURN_ROOM_STANDOFFS = 0.15;
/** A change of less than this share of the full thrust is not worth telling, and one that is told stands for a while. */
const TOLD_SHARE = 0.1;
const TOLD_FOR_S = 1;
/** A glider may slide this much faster than its top speed. */
const SLIDING_MARGIN = 1.15;

/** The drive for a wanted turn, or for coasting if there is none, held back from the marker and the fence. */
export function holdBack(
  input: ModeInput,
  last: HoldBackState,
  wanted: Turn | null,
): { readonly state: HoldBackState; readonly drive: Drive } {
  const { config, derived, timeS } = input;
  let turn: Turn = wanted ?? { kind: 'turn', forceN: 0, yawRateRadps: 0 };
  let held = last.held && timeS - last.held.atS < TOLD_FOR_S ? last.held : null;
  let helm: HoldBackState['helm'] = null;
  const approaches = [...slideOf(input), ...keepOutsOf(input).map((keepOut) => approachTo(input, keepOut))];
  const worst = mostPressing(input, approaches);
  if (worst && needsHelm(input, worst, last)) {
    const side = last.helm?.by === worst.kind ? last.helm.side : sideToTurn(input, worst);
    helm = { by: worst.kind, side };
    held = { by: worst.kind, atS: timeS };
    turn = derived.brakes ? turnToBrake(input, worst, turn) : turnAway(input, worst, side);
  }
  const watched = approaches.find(({ kind }) => kind === 'marker');
  const inView = watched ? keptInView(input, watched, turn) : turn;
  if (inView !== turn) held = { by: 'marker', atS: timeS };
  turn = inView;
  for (const approach of approaches) {
    const limited = derived.brakes
      ? braked(input, approach, turn)
      : coasted(input, approach, turn, helm?.by === approach.kind);
    if (Math.abs(limited.forceN - turn.forceN) > TOLD_SHARE * 2 * config.thrusters.maxForwardN)
      held = { by: approach.kind, atS: timeS };
    turn = limited;
  }
  const coasts = wanted === null && turn.forceN === 0 && turn.yawRateRadps === 0 && !helm;
  return { state: { held, helm }, drive: coasts ? STOP : turn };
}

const offRadOf = ({ pose }: ModeInput, { toward }: Pick<KeepOut, 'toward'>): number =>
  wrapAngle(pose.headingRad - angleOf(toward));

/** A craft with no drag gathers speed sideways as it turns, which no limit along its bow can see. */
function slideOf(input: ModeInput): Approach[] {
  const { config, derived, own } = input;
  if (derived.slideS < GLIDE_S) return [];
  const toward = unit(own.velocityMps);
  const roomMps = SLIDING_MARGIN * config.craft.maxSpeedMps - length(own.velocityMps);
  const line = { toward, gapM: Infinity, toleranceM: 0, velocityMps: ZERO, curvaturePerM: 0 };
  return roomMps < config.craft.maxSpeedMps / 2
    ? [{ ...line, kind: 'speed', roomMps, offRad: offRadOf(input, line) }]
    : [];
}

function approachTo(input: ModeInput, keepOut: KeepOut): Approach {
  const { derived, own, pose } = input;
  const offRad = offRadOf(input, keepOut);
  let closingMps = dot(keepOut.toward, subtract(own.velocityMps, keepOut.velocityMps));
  if (derived.slideS < GRIP_S) {
    const aheadMps = dot(fromAngle(pose.headingRad), subtract(own.velocityMps, own.currentMps));
    const soonRad = offRad + pose.yawRateRadps * TURN_AHEAD_S;
    closingMps += Math.max(aheadMps * (Math.cos(soonRad) - Math.cos(offRad)), 0);
  }
  return { ...keepOut, offRad, roomMps: allowedMps(input, keepOut, keepOut.gapM, offRad) - closingMps };
}

/** The closing speed from which the craft can still stop within `gapM`. */
function allowedMps(input: ModeInput, keepOut: Omit<KeepOut, 'kind'>, gapM: number, offRad: number): number {
  const { config, derived } = input;
  const spareM = gapM > 0 ? gapM : Math.min(gapM + keepOut.toleranceM, 0);
  // A hull that slides must turn before it can brake.
  const turnS =
    derived.slideS < GRIP_S
      ? 0
      : (TURN_TIME_FACTOR * Math.asin(Math.abs(Math.sin(offRad)))) / derived.maxYawRateRadps;
  const delay = RANGE_LOOP_SLOWNESS / derived.speedGainPerS;
  const goal = { ...keepOut, offsetM: keepOut.toward, standoffM: 1 - spareM, solid: true };
  const arrival = derived.brakes
    ? { standoff: 0, brake: derived.brakeMps2, delay: delay + turnS }
    : { ...coastingArrival(input, goal, delay), standoff: 0 };
  return Math.max(arrivalSpeed(spareM, arrival), -RETREAT_SHARE * config.craft.maxSpeedMps);
}

/** The limit with the least room. In a corner, where a push from it would use up another's, it is turned to serve both. */
function mostPressing(input: ModeInput, approaches: readonly Approach[]): Approach | undefined {
  const [worst, ...others] = approaches.toSorted((a, b) => a.roomMps - b.roomMps);
  if (!worst || worst.roomMps >= 0) return worst;
  for (const other of others) {
    const sine = cross(worst.toward, other.toward);
    const shortMps = worst.roomMps * dot(worst.toward, other.toward) - other.roomMps;
    if (shortMps <= 0 || Math.abs(sine) < MIN_CORNER_SINE) continue;
    const toward = rotate(worst.toward, Math.atan2(shortMps / sine, -worst.roomMps));
    return { ...worst, offRad: offRadOf(input, { toward }) };
  }
  return worst;
}

function needsHelm(input: ModeInput, approach: Approach, last: HoldBackState): boolean {
  const { config, derived } = input;
  const slackMps = SLACK_SHARE * config.craft.maxSpeedMps;
  const hadIt = last.helm?.by === approach.kind;
  if (derived.brakes)
    return hadIt
      ? approach.roomMps < 0
      : approach.roomMps < -slackMps && Math.abs(Math.cos(approach.offRad)) < IN_LINE;
  // Drag is the brake. Turning is itself a push, so it is kept for when the craft is being carried in.
  return (
    approach.roomMps < 0 &&
    approach.gapM < (hadIt ? 0 : -approach.toleranceM) &&
    (canBackOff(input, approach) || isCarriedIn(input, approach, hadIt))
  );
}

/** An ESC that brakes first is slow to reverse, but that still takes less room than a turn. */
const canBackOff = ({ config }: ModeInput, { offRad }: Approach): boolean =>
  config.thrusters.maxReverseN > 0 && Math.cos(offRad) > ABEAM;

function isCarriedIn({ config, own, derived }: ModeInput, approach: Approach, hadIt: boolean): boolean {
  const driftMps =
    dot(approach.toward, subtract(own.currentMps, approach.velocityMps)) +
    dot(approach.toward, own.pushMps2) * derived.coastS;
  return hadIt || approach.kind === 'fence' || driftMps > DRIFTING_SHARE * config.craft.maxSpeedMps;
}

const sideToTurn = ({ pose }: ModeInput, { offRad }: Approach): 1 | -1 =>
  wrapAngle(offRad + pose.yawRateRadps * TURN_AHEAD_S) < 0 ? -1 : 1;

/** Brings the bow or the stern to bear, whichever is nearer. */
function turnToBrake({ derived, gains, pose }: ModeInput, { offRad }: Approach, turn: Turn): Turn {
  const byBow = Math.cos(offRad + (pose.yawRateRadps * TURN_AHEAD_S) / 2) > 0;
  return { ...turn, yawRateRadps: rateToHeading(derived.steering, gains, (byBow ? 0 : Math.PI) - offRad) };
}

/** A glider with no position source knows its speed by the marker alone, so it may not turn its back on it. */
function keptInView({ config, derived, gains, hasFix }: ModeInput, { offRad }: Approach, turn: Turn): Turn {
  if (derived.slideS < GLIDE_S || hasFix || !config.hasTurret) return turn;
  const side = Math.sign(offRad);
  const mostRadps = rateToHeading(derived.steering, gains, derived.viewRad - Math.abs(offRad));
  const isFree = side * turn.yawRateRadps <= mostRadps;
  return isFree ? turn : { ...turn, yawRateRadps: side * mostRadps };
}

/** With no reverse the craft must point away, but not so far that the turret loses a marker. */
function turnAway(input: ModeInput, approach: Approach, side: 1 | -1): Turn {
  const { config, derived, gains } = input;
  const { offRad, kind } = approach;
  const awayMps = 2 * RETREAT_SHARE * config.craft.maxSpeedMps;
  if (canBackOff(input, approach))
    return { kind: 'turn', forceN: surgeForceN(input, -awayMps / 2), yawRateRadps: 0 };
  const awayRad = kind === 'marker' ? Math.max(derived.viewRad, (2 * Math.PI) / 3) : Math.PI;
  const errorRad = Math.abs(offRad) > awayRad ? 0 : side * awayRad - offRad;
  return {
    kind: 'turn',
    forceN: Math.cos(offRad) < 0 ? surgeForceN(input, awayMps) : 0,
    yawRateRadps: rateToHeading(derived.steering, gains, clamp(errorRad, -3, 3)),
  };
}

/** The most thrust toward the line that leaves the craft able to stop. Negative if it must push away. */
function allowedN(input: ModeInput, approach: Approach, roomMps: number): number {
  const { config, derived, own, pose } = input;
  const { toward, offRad, velocityMps, curvaturePerM } = approach;
  const aheadMps = dot(fromAngle(pose.headingRad), subtract(own.velocityMps, own.currentMps));
  const passingMps = cross(toward, subtract(own.velocityMps, velocityMps));
  const closingMps2 =
    derived.speedGainPerS * roomMps + curvaturePerM * passingMps ** 2 - dot(toward, own.pushMps2);
  const dragN = own.dragScale * dragOf(config.craft.surgeDrag, aheadMps) * Math.cos(offRad);
  return (config.craft.massKg * closingMps2 + dragN) / own.thrustScale;
}

function braked(input: ModeInput, approach: Approach, turn: Turn): Turn {
  const along = Math.cos(approach.offRad);
  const excessN = turn.forceN * along - allowedN(input, approach, approach.roomMps);
  if (excessN <= 0) return turn;
  return { ...turn, forceN: turn.forceN - (excessN * along) / Math.max(along * along, ABEAM * ABEAM) };
}

function isParked({ config, own }: ModeInput, { gapM, toleranceM, toward, velocityMps }: Approach): boolean {
  const leavingMps = dot(toward, subtract(velocityMps, own.currentMps));
  return gapM < toleranceM && leavingMps < STANDING_SHARE * config.craft.maxSpeedMps;
}

function coasted(input: ModeInput, approach: Approach, turn: Turn, escapes: boolean): Turn {
  const { config, derived } = input;
  const { offRad, roomMps, gapM } = approach;
  const along = Math.cos(offRad);
  const mostN = (spareMps: number) => Math.max(allowedN(input, approach, spareMps), 0) / Math.abs(along);
  // Only an ESC that brakes first can push astern.
  if (turn.forceN < 0 && config.thrusters.maxReverseN > 0)
    return along < 0 ? { ...turn, forceN: Math.max(turn.forceN, -mostN(roomMps)) } : turn;
  if (along <= 0) return turn;
  const turnsAway =
    Math.abs(turn.yawRateRadps) > derived.maxYawRateRadps / 10 && turn.yawRateRadps * offRad >= 0;
  // Small corrections cannot be undone, and would add up to a slow creep.
  if (!escapes && !turnsAway && isParked(input, approach)) return { ...turn, forceN: 0, maxTurnForceN: 0 };
  const turnGapM = gapM + (turnsAway ? TURN_ROOM_STANDOFFS * config.follow.standoffM : 0);
  const turnRoomMps =
    roomMps + allowedMps(input, approach, turnGapM, offRad) - allowedMps(input, approach, gapM, offRad);
  return {
    ...turn,
    forceN: Math.min(turn.forceN, mostN(roomMps)),
    maxTurnForceN: escapes ? undefined : Math.min(turn.maxTurnForceN ?? Infinity, mostN(turnRoomMps)),
  };
}
