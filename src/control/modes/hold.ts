import { followAt, START_FOLLOWING, type FollowState } from '../guidance/follow-marker.js';
import { findingHeading, goalAt, placeToleranceM } from '../guidance/goto.js';
import { START_HOMING, stepHoming, type HomingState } from '../guidance/homing.js';
import type { ModeInput } from '../guidance/mode-input.js';
import { OPERATOR_AIMS, STOP, type Stepped } from '../guidance/setpoints.js';
import { add, length, rotate, scale, subtract, type Vec2 } from '../math/vector.js';
import { stoppingProblem } from '../model/stopping.js';
import { followMarker, homeMarker, type Mode } from './mode.js';

export type HoldState =
  | { readonly on: 'marker'; readonly rangeM: number | null; readonly follow: FollowState }
  | { readonly on: 'place'; readonly placeM: Vec2; readonly drifting: boolean; readonly homing: HomingState };

// All chosen in simulation.
// A craft that cannot brake takes its station no farther ahead than it coasts in this time.
const MAX_STOPPING_S = 5;
// Nearer than this many standoffs, as just after `follow` or `return`, it is the standoff that is meant.
const AT_STANDOFF_SHARE = 1.25;
// The craft stops this share of the tolerance short of the place, so that it always has a direction to face.
const STOP_SHORT_SHARE = 0.25;
// With its heading unknown the craft lies still, until it is this many tolerances off or moves this fast.
const ADRIFT_TOLERANCES = 2.5;
const UNDER_WAY_MPS = 0.05;
// A craft that has left its radius drives this far back in, so that it can drift for a good while.
const BACK_RADII = 0.35;

/** Keeps station: at the present range from a marker if one is locked, or else at the present position. */
export const hold: Mode<'hold', HoldState> = {
  name: 'hold',
  order: 7,
  description: 'Keep station here',
  automatic: true,
  keepsStation: true,
  endless: true,
  next: null,
  responses: {},
  needs: ({ config, estimate }, state) => {
    const onMarker = state ? state.on === 'marker' : estimate.marker?.status === 'locked' || !config.position;
    return ['imu', onMarker ? 'camera' : 'position'];
  },
  refusal: ({ config }) => stoppingProblem(config),
  wantedMarker: (config, previous) => {
    if (previous?.status !== 'locked') return followMarker(config);
    const home = homeMarker(config);
    return previous.id === home?.id ? home : { id: previous.id, still: false };
  },
  start({ derived, marker, hasFix, own }) {
    if (marker?.status === 'locked' || !hasFix) {
      return { on: 'marker', rangeM: null, follow: START_FOLLOWING };
    }
    // The station is where the craft can stop, so that it need not turn back for it.
    const stoppingS = derived.brakes ? 1 / derived.speedGainPerS : Math.min(derived.coastS, MAX_STOPPING_S);
    const aheadM = rotate(scale(own.velocityMps, stoppingS), own.mapTurnRad);
    return { on: 'place', placeM: add(own.positionM, aheadM), drifting: false, homing: START_HOMING };
  },
  step(input, state) {
    if (state.on === 'place') return holdPlace(input, state);
    const rangeM = state.rangeM ?? rangeToHold(input);
    const { state: follow, setpoints } = followAt(
      input,
      state.follow,
      rangeM ?? input.config.follow.standoffM,
    );
    return { state: { on: 'marker', rangeM, follow }, setpoints };
  },
};

function rangeToHold({ config: { home, follow }, marker }: ModeInput): number | null {
  if (marker?.status !== 'locked') return null;
  const standoffM =
    home?.kind === 'marker' && home.markerId === marker.id ? home.standoffM : follow.standoffM;
  return marker.rangeM < AT_STANDOFF_SHARE * standoffM ? standoffM : marker.rangeM;
}

/** About how far the craft's own way through the water would carry it. */
const coastsM = ({ derived, own }: ModeInput): number =>
  length(subtract(own.velocityMps, own.currentMps)) * Math.min(derived.coastS, MAX_STOPPING_S);

function holdPlace(input: ModeInput, state: HoldState & { on: 'place' }): Stepped<HoldState> {
  const toleranceM = placeToleranceM(input);
  const goal = goalAt(input, state.placeM, STOP_SHORT_SHARE * toleranceM);
  const doing = 'Holding the position.';
  const { radiusM } = input.config.hold;
  const offM = length(goal.offsetM);
  const isBack =
    offM < Math.max(BACK_RADII * radiusM, Math.min(toleranceM, radiusM)) && coastsM(input) < radiusM - offM;
  if (state.drifting ? offM < radiusM : isBack) {
    return {
      state: { on: 'place', placeM: state.placeM, drifting: true, homing: START_HOMING },
      setpoints: {
        drive: STOP,
        look: OPERATOR_AIMS,
        doing: 'Holding the position, adrift inside hold.radius_m.',
        objective: { kind: 'rest' },
      },
    };
  }
  if (!input.map?.aligned) {
    const adrift = offM > ADRIFT_TOLERANCES * toleranceM;
    const underWay = length(input.own.velocityMps) > UNDER_WAY_MPS;
    return {
      state: { ...state, drifting: false },
      setpoints: adrift || underWay ? findingHeading(input) : { drive: STOP, look: OPERATOR_AIMS, doing },
    };
  }
  const { state: homing, drive } = stepHoming(input, state.homing, goal);
  return {
    state: { on: 'place', placeM: state.placeM, drifting: false, homing },
    setpoints: { drive, look: OPERATOR_AIMS, doing, objective: { kind: 'place', placeM: state.placeM } },
  };
}
