import { BLIND_S, followAt, START_FOLLOWING, type FollowState } from '../guidance/follow-marker.js';
import { findingHeading, goalAt, placeToleranceM } from '../guidance/goto.js';
import { hasArrived, START_HOMING, stepHoming, type HomingState } from '../guidance/homing.js';
import type { ModeInput } from '../guidance/mode-input.js';
import { ended, OPERATOR_AIMS, type Stepped } from '../guidance/setpoints.js';
import { isPastDetour, START_VOYAGE, stepVoyage, type Voyage } from '../guidance/voyage.js';
import { angleOf, distance, length, type Vec2 } from '../math/vector.js';
import { stoppingProblem } from '../model/stopping.js';
import { berthNear } from '../paths/fence.js';
import { hold } from './hold.js';
import { HOME_UNKNOWN, homeMarker, NO_HOME, refusalWithoutHome, type Mode } from './mode.js';

export interface ReturnState {
  readonly homing: HomingState;
  readonly follow: FollowState;
  /** True once dead reckoning has brought the craft as near as it safely can. */
  readonly reckoned: boolean;
  /** The way through a polygon fence, which comes first. Null with no polygon, and once it has been driven. */
  readonly voyage: Voyage | null;
}

// Dead reckoning drifts, so it stops this many standoffs short and leaves the rest to the camera.
const BLIND_STANDOFFS = 2.5;
const SETTLED_S = 1;
// Of the top speed, on the way through a polygon. The rest is for keeping to the legs.
const VOYAGE_SPEED_SHARE = 0.8;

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
  start: ({ places }) => ({
    homing: START_HOMING,
    follow: START_FOLLOWING,
    reckoned: false,
    voyage: places.polygon && START_VOYAGE,
  }),
  step(input, state) {
    const { home } = input.config;
    if (!home) return { state, setpoints: ended('failed', NO_HOME) };
    const standoffM = home.kind === 'marker' && !isFencedOff(input, home.standoffM) ? home.standoffM : null;
    const onTheWay = state.voyage && throughPolygon(input, state.voyage, standoffM ?? 0);
    if (onTheWay) return { state: { ...state, voyage: onTheWay.state }, setpoints: onTheWay.setpoints };
    const near = state.voyage ? { ...state, voyage: null } : state;
    return standoffM === null ? toPlace(input, near) : toMarker(input, near, standoffM);
  },
};

/** The home marker stands so far beyond the polygon that its standoff cannot be reached. */
function isFencedOff({ config, places }: ModeInput, standoffM: number): boolean {
  return places.homeM !== null && distance(berthNear(config, places, places.homeM), places.homeM) > standoffM;
}

/** Null once only the last approach is left. */
function throughPolygon(input: ModeInput, voyage: Voyage, standoffM: number): Stepped<Voyage> | null {
  const { config, places, own } = input;
  const homeM = places.homeM ?? places.launchM;
  if (!homeM) return null;
  const placeM = berthNear(config, places, homeM);
  // A marker is solid, so the camera takes over well short of it.
  const nearM = isPastDetour(voyage) ? BLIND_STANDOFFS * standoffM : 0;
  if (distance(own.positionM, placeM) < nearM + placeToleranceM(input)) return null;
  const end = { placeM, speedMps: VOYAGE_SPEED_SHARE * config.craft.maxSpeedMps, halts: true };
  const { state, setpoints } = stepVoyage(input, voyage, () => end, 'Heading home, inside the fence.');
  return setpoints && { state, setpoints };
}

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
      state: { homing, follow: START_FOLLOWING, reckoned: false, voyage: null },
      setpoints: {
        drive,
        look: { kind: 'find', fromRad: angleOf(goal.offsetM) },
        doing: 'Heading home by dead reckoning, and looking for the home marker.',
        objective: { kind: 'place', placeM, role: 'marker' },
      },
    };
  }

  const { state: follow, setpoints } = followAt(input, state.follow, standoffM);
  const next = { homing: START_HOMING, follow, reckoned: state.reckoned && !inSight, voyage: null };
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

const arrival = (berthM: Vec2, homeM: Vec2): string =>
  berthM === homeM ? 'The craft is home.' : 'The craft is as near to home as the fence allows.';

function toPlace(input: ModeInput, state: ReturnState): Stepped<ReturnState> {
  const { config, map, places } = input;
  if (!places.homeM || !map) return { state, setpoints: ended('failed', HOME_UNKNOWN) };
  const placeM = berthNear(config, places, places.homeM);
  const goal = goalAt(input, placeM, placeToleranceM(input) / 2);
  if (hasArrived(input, goal)) return { state, setpoints: ended('done', arrival(placeM, places.homeM)) };
  if (!map.aligned) return { state, setpoints: findingHeading(input) };
  const { state: homing, drive } = stepHoming(input, state.homing, goal);
  return {
    state: { ...state, homing },
    setpoints: {
      drive,
      look: OPERATOR_AIMS,
      doing: 'Heading home.',
      objective: { kind: 'place', placeM },
    },
  };
}
