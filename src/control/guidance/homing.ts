import type { HomingParameters } from '../config.js';
import { derivedParameters } from '../laws/homing-parameters.js';
import { steer, steeringForce, type Arrival } from '../laws/steering.js';
import { turnRateToward } from '../laws/turn-rate.js';
import { clamp } from '../math/scalar.js';
import {
  cross,
  dot,
  fromAngle,
  leftOf,
  length,
  scale,
  subtract,
  unit,
  ZERO,
  type Vec2,
} from '../math/vector.js';
import { GLIDE_S, GRIP_S } from '../model/derived-gains.js';
import { homingValues } from '../model/homing-values.js';
import { coastingArrival, withoutBrakes, type Coasting } from './coasting.js';
import type { Goal } from './goal.js';
import type { ModeInput } from './mode-input.js';
import type { Drive, LawVectors, Turn } from './setpoints.js';
import { temper } from './tempered.js';
import {
  driveTo,
  INITIAL_VELOCITY,
  stepVelocity,
  surgeForceN,
  type VelocityOutput,
  type VelocitySetpoint,
  type VelocityState,
} from './velocity.js';

export interface HomingState {
  readonly velocity: VelocityState;
  readonly coasting: Coasting;
  /** The direction that the bow was last steered by. */
  readonly toward: Vec2 | null;
  /** The velocity that was last driven at. */
  readonly velocityMps: Vec2 | null;
}

export const START_HOMING: HomingState = {
  velocity: INITIAL_VELOCITY,
  coasting: 'driving',
  toward: null,
  velocityMps: null,
};

// Of the top speed, and well above the noise of a velocity that comes from the camera.
const SLACK_SHARE = 0.04;
// About what a quarter turn takes, with some to spare.
const TURN_BACK_S = 2;

// The rest were chosen in simulation, on the three presets.
/** The range loop is this much slower than the speed loop inside it, which damps it to 0.84 of critical. */
const RANGE_LOOP_SLOWNESS = 2.8;
/** Within this many tolerances of a goal, its direction swings too wildly to steer by. */
const CLOSE_TOLERANCES = 4;
/** Shares of the top speed: how much a glider may outrun its goal by, and a closing speed that needs braking. */
const OVERTAKE_SHARE = 0.5;
const FAST_CLOSING_SHARE = 0.25;
/** The craft has arrived inside this many tolerances, and below this share of the top speed. */
const ARRIVED_TOLERANCES = 1.5;
const SETTLED_SPEED_SHARE = 0.1;
/** There is nothing to hit at a place, so a craft that can brake goes nearer. */
const AT_PLACE_TOLERANCES = 0.4;
/** At rest the gains fall to the first share. They are whole again at a tolerance off, or at the second share of the top speed. */
const MIN_URGENCY = 0.65;
const BUSY_SPEED_SHARE = 0.2;
/** A current keeps a craft moving about a place, so its speed there counts only by this much. */
const PLACE_SPEED_WEIGHT = 0.5;

/** Drives to the goal's standoff and stays there, by the chosen homing law. */
export function stepHoming(
  input: ModeInput,
  last: HomingState,
  goal: Goal,
  parameters: HomingParameters = derivedParameters(input.homing.law),
): { state: HomingState; drive: Drive; vectors: LawVectors } {
  const { setpoint, desiredMps } = setpointFor(input, goal, parameters, last);
  const velocity = stepVelocity(input, setpoint, last.velocity);
  const { turn, steering } =
    parameters.law === 'steering'
      ? bySteering(input, parameters, velocity, setpoint, desiredMps)
      : byTurnRate(input, parameters, velocity, setpoint);
  const { coasting, drive } = input.derived.brakes
    ? { coasting: 'driving' as const, drive: turn }
    : withoutBrakes(input, last.coasting, goal, turn);
  return {
    state: { velocity: velocity.state, coasting, toward: setpoint.toward, velocityMps: setpoint.velocityMps },
    drive,
    vectors: { desiredMps, steering },
  };
}

/** A share of the gains. On station at a goal that stands still, full gains would only pass on the sensors' noise. */
function urgencyOf({ config, derived, own }: ModeInput, goal: Goal): number {
  if (!goal.solid || !derived.brakes || derived.glides) return 1;
  const busyMps = BUSY_SPEED_SHARE * config.craft.maxSpeedMps;
  const busy = Math.max(
    Math.abs(length(goal.offsetM) - goal.standoffM) / goal.toleranceM,
    Math.max(length(goal.velocityMps), length(own.velocityMps)) / busyMps,
  );
  return MIN_URGENCY + (1 - MIN_URGENCY) * Math.min(busy * busy, 1);
}

function setpointFor(
  input: ModeInput,
  goal: Goal,
  parameters: HomingParameters,
  last: HomingState,
): { setpoint: VelocitySetpoint; desiredMps: Vec2 } {
  const { config, derived, gains, own, pose } = input;
  const { maxSpeedMps } = config.craft;
  const rangeM = length(goal.offsetM);
  // Close to a place its direction swings wildly. A craft that glides keeps its own axes, and closes along each.
  const onTheSpot =
    !goal.solid && derived.brakes && derived.slideS > GLIDE_S && rangeM < CLOSE_TOLERANCES * goal.toleranceM;
  const toward =
    onTheSpot || rangeM < 1e-6
      ? (last.toward ?? fromAngle(pose.headingRad))
      : scale(goal.offsetM, 1 / rangeM);
  const sidewaysMps = onTheSpot ? 0 : cross(toward, subtract(goal.velocityMps, own.velocityMps));
  const closingMps = dot(toward, subtract(own.velocityMps, goal.velocityMps));
  const towardRadps = sidewaysMps / Math.max(rangeM, CLOSE_TOLERANCES * goal.toleranceM);

  // Only the range is to be held. A hull that the water grips lets the goal slip sideways, and so falls in behind it.
  // One that glides must match its sideways speed, or it would orbit.
  const grip = GLIDE_S ** 2 / (derived.slideS ** 2 + GLIDE_S ** 2);
  const slipMps = grip * cross(toward, subtract(goal.velocityMps, own.currentMps));
  const gain = derived.speedGainPerS * urgencyOf(input, goal);
  const delay = RANGE_LOOP_SLOWNESS / (gain * gains.position);
  const arrival: Arrival = derived.brakes
    ? { standoff: onTheSpot ? 0 : goal.standoffM, brake: derived.brakeMps2, delay }
    : coastingArrival(input, goal, delay);
  const law = {
    // With no drag, the craft's own speed is a matter of reckoning. A mistake in that must not hold it back.
    speed: Math.max(maxSpeedMps, (1 - grip) * (length(goal.velocityMps) + OVERTAKE_SHARE * maxSpeedMps)),
    steerForce: derived.maxAccelMps2,
    gain,
    arrival,
    targetVelocity: subtract(goal.velocityMps, scale(leftOf(toward), slipMps)),
  };
  const { desired } = steer({ position: ZERO, velocity: own.velocityMps }, goal.offsetM, law);
  const slackMps = SLACK_SHARE * maxSpeedMps;
  const usual = { law, desiredMps: desired, slackMps };
  const { desiredMps, velocityMps } = temper(input, parameters, goal.offsetM, usual, last.velocityMps);
  const setpoint = {
    velocityMps,
    steadyMps: goal.velocityMps,
    correctionMps2: steeringForce(subtract(velocityMps, own.velocityMps), law),
    // Sideways motion opens the range by itself, as it does for a stone on a string.
    courseMps2: scale(toward, sidewaysMps * towardRadps),
    toward,
    towardRadps,
    maxOffRad: goal.solid ? derived.viewRad : Math.PI,
    holdsRange: goal.solid,
    brakesSoon:
      goal.solid &&
      closingMps > FAST_CLOSING_SHARE * maxSpeedMps &&
      rangeM - goal.standoffM < closingMps * (delay + TURN_BACK_S),
    steering: derived.closeSteering,
    slackMps,
  };
  return { setpoint, desiredMps };
}

/** `steering` is the law's own effort, as in `LawVectors`. */
interface Steered {
  readonly turn: Turn;
  readonly steering: Vec2;
}

function bySteering(
  input: ModeInput,
  { steerForceMps2 }: HomingParameters,
  velocity: VelocityOutput,
  setpoint: VelocitySetpoint,
  desiredMps: Vec2,
): Steered {
  const { derived, own } = input;
  const gain = derived.speedGainPerS / (steerForceMps2 ?? derived.maxAccelMps2);
  return {
    turn: driveTo(input, velocity, setpoint),
    steering: steeringForce(subtract(desiredMps, own.velocityMps), { steerForce: 1, gain }),
  };
}

/** Turns by the cross product, and slows as the bearing grows, so that the goal is never inside the turning circle. */
function byTurnRate(
  input: ModeInput,
  parameters: HomingParameters,
  velocity: VelocityOutput,
  setpoint: VelocitySetpoint,
): Steered {
  const { config, derived, gains, own, pose } = input;
  const forward = fromAngle(pose.headingRad);
  // A hull that slides must aim off to get where it is going.
  const grips = derived.slideS < GRIP_S;
  const aim = grips ? setpoint.toward : fromAngle(velocity.headingRad);
  const rotateSpeed = homingValues(config, gains, parameters).rotateSpeedRadps;
  const turnRadps = turnRateToward(ZERO, forward, aim, { rotateSpeed, fullTurnAstern: true });
  // A puck whose bow fell behind the marker's bearing would push sideways, and spiral away.
  const maxRadps = grips ? (parameters.rotateSpeedRadps ?? Infinity) : Infinity;
  const yawRateRadps = clamp(setpoint.towardRadps + turnRadps, -maxRadps, maxRadps);
  const wantedMps = dot(setpoint.toward, subtract(setpoint.velocityMps, own.currentMps));
  const aligned = Math.max(dot(forward, aim), 0);
  // What a puck gains sideways while its bow comes round, it keeps. So the slower the turn, the truer its aim must be.
  const slowness = Math.max((setpoint.steering.headingGainPerS * gains.heading) / rotateSpeed - 1, 0);
  const slidingN = velocity.forceN * (velocity.forceN > 0 ? aligned ** slowness : 1);
  const forceN = grips ? surgeForceN(input, wantedMps * aligned) : slidingN;
  return {
    turn: { kind: 'turn', forceN, yawRateRadps },
    steering: scale(leftOf(forward), turnRadps / rotateSpeed),
  };
}

/** Whether the craft is at the goal's standoff and has settled there. Round a marker it may still be swinging. */
export function hasArrived({ config, derived, own }: ModeInput, goal: Goal): boolean {
  const relativeMps = subtract(goal.velocityMps, own.velocityMps);
  const movingMps = goal.solid
    ? Math.abs(dot(unit(goal.offsetM), relativeMps))
    : PLACE_SPEED_WEIGHT * length(relativeMps);
  const gapM = length(goal.offsetM) - goal.standoffM;
  const tolerances = !goal.solid && derived.brakes ? AT_PLACE_TOLERANCES : ARRIVED_TOLERANCES;
  return gapM < tolerances * goal.toleranceM && movingMps < SETTLED_SPEED_SHARE * config.craft.maxSpeedMps;
}
