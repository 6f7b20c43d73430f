import { angleOf, distance, type Vec2 } from '../math/vector.js';
import { ended, FIND, type Behaviour, type Situation } from './mode.js';
import { START_HELM, type HelmState } from '../guidance/velocity.js';
import { followAt, START_FOLLOWING, type FollowState } from './follow.js';
import { cruise } from '../guidance/goto.js';

export interface SeekState {
  readonly courseRad: number;
  readonly fromM: Vec2;
  readonly sinceS: number;
  readonly helm: HelmState;
  readonly follow: FollowState;
}

// Slow enough to stop for a marker that a sweep finds late.
const CRUISE_SHARE = 0.6;
const VISIT_S = 2;

/** The reusable seeker: out along the turret's aim, in to the marker's standoff, and then home. */
export const seek: Behaviour<SeekState> = {
  start: (situation) => ({
    courseRad: courseOf(situation),
    fromM: situation.own.positionM,
    sinceS: situation.orders.timeS,
    helm: START_HELM,
    follow: START_FOLLOWING,
  }),
  step(situation, state) {
    const { config, marker } = situation;
    const reason = reasonToTurnBack(situation, state);
    if (reason) return { state, demand: ended('go-home', reason) };
    if (marker?.status === 'locked' || state.follow.everLocked) {
      const { state: follow, demand } = followAt(situation, state.follow, config.follow.standoffM);
      return { state: { ...state, follow }, demand };
    }
    const { helm, drive } = cruise(
      situation,
      state.courseRad,
      CRUISE_SHARE * config.craft.maxSpeedMps,
      state.helm,
    );
    return {
      state: { ...state, helm },
      demand: { drive, look: FIND, doing: 'Running out, and looking for the marker.' },
    };
  },
};

function courseOf({ config: { home }, aimRad, previous }: Situation): number {
  // Fresh from a return the turret is on the home marker, and that way lies a collision.
  const facesHome = home?.kind === 'marker' && previous?.status === 'locked' && previous.id === home.markerId;
  return facesHome ? angleOf(previous.offsetM) + Math.PI : aimRad;
}

function reasonToTurnBack({ config, orders, own }: Situation, state: SeekState): string | null {
  const { follow } = state;
  if (orders.struck) return 'The craft hit something.';
  if (follow.arrivedS > VISIT_S) return 'The marker was reached.';
  if (follow.searchedS > Math.min(3, config.follow.searchS / 2)) return 'The marker was lost.';
  if (orders.timeS - state.sinceS > config.seek.maxTimeS) return 'The time limit of the search was reached.';
  if (distance(own.positionM, state.fromM) > config.seek.maxDistanceM) {
    return 'The distance limit of the search was reached.';
  }
  return null;
}
