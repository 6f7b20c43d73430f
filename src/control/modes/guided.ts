import type { BehaviourSetpoints } from '../guidance/behaviour-setpoints.js';
import { placeToleranceM } from '../guidance/goto.js';
import { holdBack, NOT_HELD_BACK, type HeldBy, type HoldBackState } from '../guidance/hold-back.js';
import type { ModeInput, Order } from '../guidance/mode-input.js';
import { ended, FIND, OPERATOR_AIMS, STOP, type Setpoints, type Stepped } from '../guidance/setpoints.js';
import { stepSteered } from '../guidance/steered.js';
import { INITIAL_VELOCITY, type VelocityState } from '../guidance/velocity.js';
import { isPastDetour, START_VOYAGE, stepVoyage, type Voyage } from '../guidance/voyage.js';
import { distance, type Vec2 } from '../math/vector.js';
import { fenceMarginM } from '../paths/fence.js';
import { hold } from './hold.js';
import { followMarker, type Mode } from './mode.js';

/** The way that is being driven, and the goal that it was found for. */
interface Way {
  readonly voyage: Voyage;
  readonly toM: Vec2;
}

export interface GuidedState {
  /** Null before the first order, and once a `steer` has run out. */
  readonly order: Order | null;
  readonly orderedAtS: number;
  readonly way: Way | null;
  readonly velocity: VelocityState;
  readonly guard: HoldBackState;
  /** How long a behaviour has been driving with nobody at the controls. */
  readonly aloneS: number;
}

/** A program that hangs must not leave the craft under way. */
const STEER_FOR_S = 0.5;

// A goal that has moved less than this is reached round the same corners. A guess.
const SAME_WAY_MARGINS = 4;

// With no goal there is no ground to lose, and the next goto starts with a clean record.
const NO_GOAL = { kind: 'rest' } as const;
const IDLE: Setpoints = {
  drive: STOP,
  look: OPERATOR_AIMS,
  doing: 'Waiting to be told where to go.',
  objective: NO_GOAL,
};
const UNANSWERED: Setpoints = { ...IDLE, look: FIND, doing: 'Waiting for the behaviour.' };
const NOBODY_THERE = ended('go-home', 'Nobody is at the controls.');

const HELD_BACK: Readonly<Record<HeldBy, string>> = {
  marker: 'held back from the marker',
  fence: 'held back from the fence',
  speed: 'held to the top speed',
};

const UNSTEERED = { velocity: INITIAL_VELOCITY, guard: NOT_HELD_BACK };

/** Obeys the newest `goto` or `steer`, or the user's behaviour. */
export const guided: Mode<'guided', GuidedState> = {
  name: 'guided',
  order: 10,
  description: 'Go where a tap or a program says',
  automatic: true,
  keepsStation: false,
  endless: false,
  next: hold,
  responses: {},
  needs({ config }, state) {
    const kind = state?.order?.kind;
    if (kind === 'goto') return ['imu', 'position'];
    return kind === 'behaviour' && config.camera ? ['imu', 'camera'] : ['imu'];
  },
  refusal: () => null,
  // The hold that follows a goto is to keep the place, not a marker that happens to be in sight.
  wantedMarker: (config, _, order) => (order?.kind === 'goto' ? null : followMarker(config)),
  start: ({ timeS }) => ({ order: null, orderedAtS: timeS, way: null, aloneS: 0, ...UNSTEERED }),
  step(input, last) {
    const state = input.order ? { ...last, order: input.order, orderedAtS: input.timeS } : last;
    const { order } = state;
    if (order?.kind === 'goto') return goTo(input, state, order);
    const isFresh = input.timeS - state.orderedAtS < STEER_FOR_S;
    if (order?.kind === 'behaviour') {
      // A behaviour has no end to finish at, so it gets as long as `follow` does.
      const aloneS = input.finishing ? state.aloneS + input.dtS : 0;
      if (aloneS > input.config.safety.unattendedS) return { state, setpoints: NOBODY_THERE };
      if (!isFresh) return { state: { ...state, aloneS, ...UNSTEERED }, setpoints: UNANSWERED };
      return steer(input, { ...state, aloneS }, order.setpoints, FIND, 'Running the behaviour');
    }
    if (order && isFresh) return steer(input, state, order, OPERATOR_AIMS, 'Steering as told');
    return {
      state: order ? { ...state, order: null, ...UNSTEERED } : state,
      setpoints: input.finishing ? NOBODY_THERE : IDLE,
    };
  },
};

function goTo(
  input: ModeInput,
  state: GuidedState,
  { placeM }: Order & { kind: 'goto' },
): Stepped<GuidedState> {
  const { voyage, toM } =
    state.way && stillServes(input, state.way, placeM) ? state.way : { voyage: START_VOYAGE, toM: placeM };
  const end = { placeM, speedMps: input.config.mission.speedMps, halts: true };
  const step = stepVoyage(input, voyage, () => end, 'Going to the place.');
  if (!step.setpoints) return { state, setpoints: ended('done', 'The craft has arrived.') };
  return {
    state: { ...state, way: { voyage: step.state, toM } },
    setpoints: step.setpoints,
  };
}

/** A program may move its goal a little many times a second. Searching afresh each time would keep the craft still. */
function stillServes(input: ModeInput, { voyage, toM }: Way, placeM: Vec2): boolean {
  const slackM = isPastDetour(voyage)
    ? placeToleranceM(input)
    : SAME_WAY_MARGINS * fenceMarginM(input.config);
  return distance(toM, placeM) <= slackM;
}

function steer(
  input: ModeInput,
  state: GuidedState,
  asked: BehaviourSetpoints,
  look: Setpoints['look'],
  doing: string,
): Stepped<GuidedState> {
  const { state: velocity, turn } = stepSteered(input, state.velocity, asked);
  const { state: guard, drive } = holdBack(input, state.guard, turn);
  return {
    state: { ...state, velocity, guard },
    setpoints: {
      drive,
      look,
      doing: guard.held ? `${doing}, ${HELD_BACK[guard.held.by]}.` : `${doing}.`,
      objective: NO_GOAL,
    },
  };
}
