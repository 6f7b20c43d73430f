import { followAt, START_FOLLOWING, type FollowState } from '../guidance/follow-marker.js';
import { cruise } from '../guidance/goto.js';
import type { ModeInput } from '../guidance/mode-input.js';
import { ended, FIND } from '../guidance/setpoints.js';
import { INITIAL_VELOCITY, type VelocityState } from '../guidance/velocity.js';
import { angleOf, distance, type Vec2 } from '../math/vector.js';
import { stoppingProblem } from '../model/stopping.js';
import { refusalWithoutHome, type Mode } from './mode.js';

export interface SeekState {
  readonly courseRad: number;
  readonly fromM: Vec2;
  readonly sinceS: number;
  readonly velocity: VelocityState;
  readonly follow: FollowState;
}

// Slow enough to stop for a marker that a sweep finds late.
const CRUISE_SHARE = 0.6;
const VISIT_S = 2;

/** The reusable seeker: out along the turret's aim, in to the marker's standoff, and then home. */
export const seek: Mode<'seek', SeekState> = {
  name: 'seek',
  order: 4,
  description: 'Set off the way the turret points, find a marker, and come home',
  automatic: true,
  keepsStation: false,
  endless: false,
  next: null,
  responses: { 'marker-lost': 'home', impact: 'home' },
  needs: () => ['imu', 'camera'],
  refusal: (context) => refusalWithoutHome(context) ?? stoppingProblem(context.config),
  wantedMarker: ({ seek }) => ({ id: seek.markerId, still: false }),
  start: (input) => ({
    courseRad: courseOf(input),
    fromM: input.own.positionM,
    sinceS: input.timeS,
    velocity: INITIAL_VELOCITY,
    follow: START_FOLLOWING,
  }),
  step(input, state) {
    const { config, marker } = input;
    const reason = reasonToTurnBack(input, state);
    if (reason) return { state, setpoints: ended('go-home', reason) };
    if (marker?.status === 'locked' || state.follow.everLocked) {
      const { state: follow, setpoints } = followAt(input, state.follow, config.follow.standoffM);
      return { state: { ...state, follow }, setpoints };
    }
    const { velocity, drive } = cruise(
      input,
      state.courseRad,
      CRUISE_SHARE * config.craft.maxSpeedMps,
      state.velocity,
    );
    return {
      state: { ...state, velocity },
      setpoints: { drive, look: FIND, doing: 'Heading out, and looking for the marker.' },
    };
  },
};

function courseOf({ config: { home }, aimRad, previous }: ModeInput): number {
  // Fresh from a return the turret is on the home marker, and that way lies a collision.
  const facesHome = home?.kind === 'marker' && previous?.status === 'locked' && previous.id === home.markerId;
  return facesHome ? angleOf(previous.offsetM) + Math.PI : aimRad;
}

function reasonToTurnBack({ config, timeS, own }: ModeInput, state: SeekState): string | null {
  const { follow } = state;
  if (follow.arrivedS > VISIT_S) return 'The marker was reached.';
  if (follow.searchedS > Math.min(3, config.follow.searchS / 2)) return 'The marker was lost.';
  if (timeS - state.sinceS > config.seek.maxTimeS) return 'The time limit of the search was reached.';
  if (distance(own.positionM, state.fromM) > config.seek.maxDistanceM) {
    return 'The distance limit of the search was reached.';
  }
  return null;
}
