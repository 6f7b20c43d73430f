import type { Marker } from '../estimation/marker.js';
import { arrivalSpeed } from '../laws/steering.js';
import { cross, dot, fromAngle, subtract, unit } from '../math/vector.js';
import type { Goal } from './goal.js';
import { hasArrived, START_HOMING, stepHoming, type HomingState } from './homing.js';
import type { ModeInput } from './mode-input.js';
import { plainHoming } from './plain-homing.js';
import { gaveUp, scanPeriodS, searchTurnRadps } from './scan.js';
import { FIND, STOP, type Setpoints, type Stepped } from './setpoints.js';
import { brakingForceN } from './velocity.js';

export interface FollowState {
  readonly homing: HomingState;
  /** How long the marker has been searched for, and how long the craft has been at the standoff. */
  readonly searchedS: number;
  readonly arrivedS: number;
  readonly everLocked: boolean;
}

export const START_FOLLOWING: FollowState = {
  homing: START_HOMING,
  searchedS: 0,
  arrivedS: 0,
  everLocked: false,
};

/** A marker unseen for this long is not driven at. With the link and a slow ESC, thrust ends within 300 ms. */
export const BLIND_S = 0.19;
const TOLERANCE_SHARE = 0.06;
const NEAREST_BLIND_SHARE = 0.65;

const NEAR_MARKER: Record<HomingState['coasting'], string> = {
  driving: 'Holding the standoff from the marker.',
  parked: 'At the standoff, or coasting to rest there.',
  backing: 'Backing away from the marker.',
  'dodging left': 'Getting out of the way of the marker.',
  'edging left': 'Edging away from the marker.',
  'edging right': 'Edging away from the marker.',
  'dodging right': 'Getting out of the way of the marker.',
};

const PLAIN = 'Homing by the plain law, with no braking and no standoff.';

const goalOf = (marker: Marker, standoffM: number): Goal => ({
  offsetM: marker.offsetM,
  velocityMps: marker.velocityMps,
  standoffM,
  toleranceM: TOLERANCE_SHARE * standoffM,
  solid: true,
});

/** Homes on the marker while it is seen; brakes while it is only predicted; searches once it is lost. */
export function followAt(input: ModeInput, last: FollowState, standoffM: number): Stepped<FollowState> {
  const { state, setpoints } = approachOrSearch(input, last, standoffM);
  const { drive, look, doing, outcome, vectors } = setpoints;
  return {
    state,
    setpoints: { drive, look, doing, outcome, vectors, objective: { kind: 'marker', standoffM } },
  };
}

function approachOrSearch(input: ModeInput, state: FollowState, standoffM: number): Stepped<FollowState> {
  const { config, marker, dtS } = input;
  if (marker?.status !== 'locked') {
    const searchedS = state.searchedS + dtS;
    return {
      state: { homing: START_HOMING, searchedS, arrivedS: 0, everLocked: state.everLocked },
      setpoints:
        searchedS < config.follow.searchS ? search(input, searchedS, standoffM) : gaveUp(state.everLocked),
    };
  }
  if (marker.unseenS > BLIND_S) {
    return {
      // The craft slows meanwhile, so the steering force must start again from the velocity that is left.
      state: { ...state, homing: { ...state.homing, velocityMps: null } },
      setpoints: waiting(
        input,
        standoffM,
        'The marker is out of sight, so the craft is slowing down until it shows again.',
      ),
    };
  }
  const goal = goalOf(marker, standoffM);
  // The way home is a failsafe, so the laws' parameters do not weaken it.
  const isChased = marker.id === config.follow.markerId || marker.id === config.seek.markerId;
  const homed = config.follow.plain
    ? { state: state.homing, ...plainHoming(input, marker.offsetM) }
    : stepHoming(input, state.homing, goal, isChased ? input.homing : undefined);
  const arrivedS = hasArrived(input, goal) ? state.arrivedS + dtS : 0;
  const doing = config.follow.plain ? PLAIN : doingAt(marker, standoffM, homed.state);
  return {
    state: { homing: homed.state, searchedS: 0, arrivedS, everLocked: true },
    setpoints: { drive: homed.drive, look: FIND, doing, vectors: homed.vectors },
  };
}

const doingAt = ({ rangeM }: Marker, standoffM: number, { coasting }: HomingState): string =>
  rangeM < 1.2 * standoffM || coasting !== 'driving' ? NEAR_MARKER[coasting] : 'Closing on the marker.';

/** The speed that the craft may coast on at behind an unseen marker: its own, while there is room should it have stopped. */
function coastingSpeedMps({ derived, marker, own }: ModeInput, standoffM: number): number {
  if (!marker || marker.status === 'lost' || !derived.brakes) return 0;
  const toward = unit(marker.offsetM);
  const leavingMps = Math.max(dot(toward, subtract(marker.velocityMps, own.currentMps)), 0);
  const spareM = marker.rangeM - leavingMps * marker.unseenS - NEAREST_BLIND_SHARE * standoffM;
  const safeMps = arrivalSpeed(Math.max(spareM, 0), {
    standoff: 0,
    brake: derived.brakeMps2,
    delay: 1 / derived.speedGainPerS,
  });
  return Math.min(leavingMps, safeMps);
}

function waiting(input: ModeInput, standoffM: number, doing: string): Setpoints {
  const { sent } = input;
  // By way of a stop, because only a stop is not slewed.
  if (sent && sent.left + sent.right > 0.1) return { drive: STOP, look: FIND, doing };
  const forceN = brakingForceN(input, coastingSpeedMps(input, standoffM));
  const brakes = input.config.thrusters.maxReverseN > 0 && forceN < 0;
  const turning = input.derived.brakes && Math.abs(input.pose.yawRateRadps) > 0.1;
  return { drive: brakes || turning ? { kind: 'turn', forceN, yawRateRadps: 0 } : STOP, look: FIND, doing };
}

/** The turret looks first. What it cannot reach, the hull then turns to. */
function search(input: ModeInput, searchedS: number, standoffM: number): Setpoints {
  const { config, marker, pose } = input;
  if (searchedS < scanPeriodS(config) || marker?.status === 'tentative') {
    return waiting(input, standoffM, `Looking for the marker${config.hasTurret ? ' with the turret' : ''}.`);
  }
  const turnRadps = searchTurnRadps(config);
  const alreadyTurning = Math.abs(pose.yawRateRadps) > turnRadps / 3;
  const toLeft = alreadyTurning
    ? pose.yawRateRadps
    : marker
      ? cross(fromAngle(pose.headingRad), marker.offsetM)
      : 1;
  return {
    drive: {
      kind: 'turn',
      forceN: brakingForceN(input),
      yawRateRadps: toLeft < 0 ? -turnRadps : turnRadps,
    },
    look: FIND,
    doing: 'Turning on the spot to look for the marker.',
  };
}
