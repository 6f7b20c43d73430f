import { angleOf, length } from '../math/vector.js';
import { ended, OPERATOR_AIMS, type Behaviour, type Situation, type Stepped } from './mode.js';
import { hasArrived, START_HOMING, stepHoming, type HomingState } from '../guidance/homing.js';
import { BLIND_S, followAt, START_FOLLOWING, type FollowState } from './follow.js';
import { findingHeading, goalAt, placeToleranceM } from '../guidance/goto.js';

export interface ReturnState {
  readonly homing: HomingState;
  readonly follow: FollowState;
  /** True once dead reckoning has brought the craft as near as it safely can. */
  readonly reckoned: boolean;
}

// Dead reckoning drifts, so it stops this many standoffs short and leaves the rest to the camera.
const BLIND_STANDOFFS = 2.5;
const SETTLED_S = 1;

export const returnHome: Behaviour<ReturnState> = {
  start: () => ({ homing: START_HOMING, follow: START_FOLLOWING, reckoned: false }),
  step(situation, state) {
    const { home } = situation.config;
    if (!home)
      return { state, demand: ended('failed', 'There is no home to return to: name one in the rig file.') };
    return home.kind === 'marker'
      ? toMarker(situation, state, home.standoffM)
      : toArmingPosition(situation, state);
  },
};

function toMarker(situation: Situation, state: ReturnState, standoffM: number): Stepped<ReturnState> {
  const { marker, navigation } = situation;
  const inSight = marker?.status === 'locked' && marker.unseenS <= BLIND_S;
  // If home was never seen, the craft was presumably armed beside it.
  const placeM = navigation.homeMarkerM ?? navigation.armedAtM;
  if (!inSight && !state.reckoned && placeM) {
    const goal = goalAt(situation, placeM, (navigation.homeMarkerM ? BLIND_STANDOFFS : 1) * standoffM);
    if (length(goal.offsetM) < goal.standoffM + standoffM / 2) {
      return toMarker(situation, { ...state, reckoned: true }, standoffM);
    }
    const { state: homing, drive } = stepHoming(situation, state.homing, goal);
    return {
      state: { homing, follow: START_FOLLOWING, reckoned: false },
      demand: {
        drive,
        look: { kind: 'find', fromRad: angleOf(goal.offsetM) },
        doing: 'Heading home by dead reckoning, and looking for the home marker.',
      },
    };
  }

  const { state: follow, demand } = followAt(situation, state.follow, standoffM);
  const next = { homing: START_HOMING, follow, reckoned: state.reckoned && !inSight };
  if (demand.outcome) {
    return {
      state: next,
      demand: ended('failed', 'The home marker was not found where it should have been.'),
    };
  }
  if (follow.arrivedS < SETTLED_S) return { state: next, demand };
  return { state: next, demand: { ...demand, outcome: { kind: 'done', reason: 'The craft is home.' } } };
}

function toArmingPosition(situation: Situation, state: ReturnState): Stepped<ReturnState> {
  const { armedAtM, survey } = situation.navigation;
  if (!armedAtM || !survey) {
    return { state, demand: ended('failed', 'There has been no position fix, so home is not known.') };
  }
  const goal = goalAt(situation, armedAtM, placeToleranceM(situation) / 2);
  if (hasArrived(situation, goal)) return { state, demand: ended('done', 'The craft is home.') };
  if (!survey.aligned) return { state, demand: findingHeading(situation) };
  const { state: homing, drive } = stepHoming(situation, state.homing, goal);
  return {
    state: { ...state, homing },
    demand: { drive, look: OPERATOR_AIMS, doing: 'Heading for the place where the craft was armed.' },
  };
}
