import { cross, fromAngle } from '../math/vector.js';
import { ended, FIND, STOP, type Behaviour, type Demand, type Situation, type Stepped } from './mode.js';
import { brakingForceN } from '../guidance/velocity.js';
import {
  hasArrived,
  plainHoming,
  START_HOMING,
  stepHoming,
  type Goal,
  type HomingState,
} from '../guidance/homing.js';
import type { Marker } from '../estimation/navigation.js';
import { scanPeriodS } from '../actuation/turret.js';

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
// Slow enough that the turret's sweeps overlap.
const SEARCH_TURN_RADPS = 0.6;

const NEAR_MARKER: Record<HomingState['coasting'], string> = {
  driving: 'Holding the standoff from the marker.',
  parked: 'At the standoff, or coasting to rest there.',
  backing: 'Backing away from the marker.',
  'dodging left': 'Getting out of the way of the marker.',
  'dodging right': 'Getting out of the way of the marker.',
};

const goalOf = (marker: Marker, standoffM: number): Goal => ({
  offsetM: marker.offsetM,
  velocityMps: marker.velocityMps,
  standoffM,
  toleranceM: TOLERANCE_SHARE * standoffM,
  solid: true,
});

/** Homes on the marker while it is seen; brakes while it is only predicted; searches once it is lost. */
export function followAt(situation: Situation, state: FollowState, standoffM: number): Stepped<FollowState> {
  const { config, marker, orders } = situation;
  if (marker?.status !== 'locked') {
    const searchedS = state.searchedS + orders.dtS;
    return {
      state: { homing: START_HOMING, searchedS, arrivedS: 0, everLocked: state.everLocked },
      demand: searchedS < config.follow.searchS ? search(situation, searchedS) : gaveUp(state),
    };
  }
  if (marker.unseenS > BLIND_S) {
    return {
      state,
      demand: waiting(situation, 'The marker is out of sight: slowing down until it shows again.'),
    };
  }
  const goal = goalOf(marker, standoffM);
  const homed = config.follow.plain
    ? { state: state.homing, drive: plainHoming(situation, marker.offsetM) }
    : stepHoming(situation, state.homing, goal);
  const arrivedS = hasArrived(situation, goal) ? state.arrivedS + orders.dtS : 0;
  const near = marker.rangeM < 1.2 * standoffM;
  const doing =
    near || homed.state.coasting !== 'driving' ? NEAR_MARKER[homed.state.coasting] : 'Closing on the marker.';
  return {
    state: { homing: homed.state, searchedS: 0, arrivedS, everLocked: true },
    demand: { drive: homed.drive, look: FIND, doing },
  };
}

function waiting(situation: Situation, doing: string): Demand {
  const sent = situation.orders.lastCommand;
  // By way of a stop, because only a stop is not slewed.
  if (sent && sent.left + sent.right > 0.1) return { drive: STOP, look: FIND, doing };
  const forceN = brakingForceN(situation);
  const brakes = situation.config.thrusters.maxReverseN > 0 && forceN < 0;
  const turning = situation.hull.brakes && Math.abs(situation.pose.yawRateRadps) > 0.1;
  return { drive: brakes || turning ? { kind: 'turn', forceN, yawRateRadps: 0 } : STOP, look: FIND, doing };
}

/** The turret looks first. What it cannot reach, the hull then turns to. */
function search(situation: Situation, searchedS: number): Demand {
  const { config, marker, pose } = situation;
  if (searchedS < scanPeriodS(config) || marker?.status === 'glimpsed') {
    return waiting(situation, 'Looking for the marker with the turret.');
  }
  const alreadyTurning = Math.abs(pose.yawRateRadps) > SEARCH_TURN_RADPS / 3;
  const toLeft = alreadyTurning
    ? pose.yawRateRadps
    : marker
      ? cross(fromAngle(pose.headingRad), marker.offsetM)
      : 1;
  return {
    drive: {
      kind: 'turn',
      forceN: brakingForceN(situation),
      yawRateRadps: toLeft < 0 ? -SEARCH_TURN_RADPS : SEARCH_TURN_RADPS,
    },
    look: FIND,
    doing: 'Turning on the spot to look for the marker.',
  };
}

const gaveUp = ({ everLocked }: FollowState): Demand =>
  ended(
    'marker-lost',
    everLocked
      ? 'The marker was lost, and the search did not find it again.'
      : 'The search found no marker: check that it is in sight, and that the tracker knows it by the right id.',
  );

export const follow: Behaviour<FollowState> = {
  start: () => START_FOLLOWING,
  step: (situation, state) => followAt(situation, state, situation.config.follow.standoffM),
};
