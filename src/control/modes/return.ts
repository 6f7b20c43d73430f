import { BLIND_S, followAt, START_FOLLOWING, type FollowState } from '../guidance/follow-marker.js';
import { findingHeading, goalAt, placeToleranceM } from '../guidance/goto.js';
import { hasArrived, START_HOMING, stepHoming, type HomingState } from '../guidance/homing.js';
import type { ModeInput } from '../guidance/mode-input.js';
import { ended, OPERATOR_AIMS, type Stepped } from '../guidance/setpoints.js';
import { angleOf, length } from '../math/vector.js';
import { stoppingProblem } from '../model/stopping.js';
import { hold } from './hold.js';
import { HOME_UNKNOWN, homeMarker, refusalWithoutHome, type Mode } from './mode.js';

export interface ReturnState {
  readonly homing: HomingState;
  readonly follow: FollowState;
  /** True once dead reckoning has brought the craft as near as it safely can. */
  readonly reckoned: boolean;
}

// Dead reckoning drifts, so it stops this many standoffs short and leaves the rest to the camera.
const BLIND_STANDOFFS = 2.5;
const SETTLED_S = 1;

export const returnHome: Mode<'return', ReturnState> = {
  name: 'return',
  order: 5,
  description: 'Go home',
  automatic: true,
  keepsStation: false,
  endless: false,
  // A craft that merely stopped at home would drift off again.
  next: hold,
  responses: { limit: 'warn', unfenced: 'warn' },
  needs: ({ config: { home } }) => (home ? ['imu', home.kind === 'marker' ? 'camera' : 'position'] : []),
  refusal: (context) => refusalWithoutHome(context) ?? stoppingProblem(context.config),
  wantedMarker: homeMarker,
  start: () => ({ homing: START_HOMING, follow: START_FOLLOWING, reckoned: false }),
  step(input, state) {
    const { home } = input.config;
    if (!home)
      return {
        state,
        setpoints: ended('failed', 'There is no home to return to: name one in the rig file.'),
      };
    return home.kind === 'marker' ? toMarker(input, state, home.standoffM) : toLaunch(input, state);
  },
};

function toMarker(input: ModeInput, state: ReturnState, standoffM: number): Stepped<ReturnState> {
  const { marker, places } = input;
  const inSight = marker?.status === 'locked' && marker.unseenS <= BLIND_S;
  // If home was never seen, the craft was presumably armed beside it.
  const placeM = places.homeM ?? places.launchM;
  if (!inSight && !state.reckoned && placeM) {
    const goal = goalAt(input, placeM, (places.homeM ? BLIND_STANDOFFS : 1) * standoffM);
    if (length(goal.offsetM) < goal.standoffM + standoffM / 2) {
      return toMarker(input, { ...state, reckoned: true }, standoffM);
    }
    const { state: homing, drive } = stepHoming(input, state.homing, goal);
    return {
      state: { homing, follow: START_FOLLOWING, reckoned: false },
      setpoints: {
        drive,
        look: { kind: 'find', fromRad: angleOf(goal.offsetM) },
        doing: 'Heading home by dead reckoning, and looking for the home marker.',
        objective: { kind: 'place', placeM, markerThere: true },
      },
    };
  }

  const { state: follow, setpoints } = followAt(input, state.follow, standoffM);
  const next = { homing: START_HOMING, follow, reckoned: state.reckoned && !inSight };
  if (setpoints.outcome) {
    return {
      state: next,
      setpoints: ended('failed', 'The home marker was not found where it should have been.'),
    };
  }
  if (follow.arrivedS < SETTLED_S) return { state: next, setpoints };
  return {
    state: next,
    setpoints: { ...setpoints, outcome: { kind: 'done', reason: 'The craft is home.' } },
  };
}

function toLaunch(input: ModeInput, state: ReturnState): Stepped<ReturnState> {
  const {
    map,
    places: { homeM },
  } = input;
  if (!homeM || !map) {
    return { state, setpoints: ended('failed', HOME_UNKNOWN) };
  }
  const goal = goalAt(input, homeM, placeToleranceM(input) / 2);
  if (hasArrived(input, goal)) return { state, setpoints: ended('done', 'The craft is home.') };
  if (!map.aligned) return { state, setpoints: findingHeading(input) };
  const { state: homing, drive } = stepHoming(input, state.homing, goal);
  return {
    state: { ...state, homing },
    setpoints: {
      drive,
      look: OPERATOR_AIMS,
      doing: 'Heading home.',
      objective: { kind: 'place', placeM: homeM },
    },
  };
}
