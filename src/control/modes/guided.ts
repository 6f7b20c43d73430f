import { placeToleranceM } from '../guidance/goto.js';
import type { ModeInput, Order } from '../guidance/mode-input.js';
import { ended, OPERATOR_AIMS, STOP, type Setpoints, type Stepped } from '../guidance/setpoints.js';
import { surgeForceN } from '../guidance/velocity.js';
import { isPastDetour, START_VOYAGE, stepVoyage, type Voyage } from '../guidance/voyage.js';
import { clamp } from '../math/scalar.js';
import { distance, type Vec2 } from '../math/vector.js';
import { fenceMarginM } from '../paths/fence.js';
import { hold } from './hold.js';
import type { Mode } from './mode.js';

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
  doing: 'Waiting for a goto or a steer.',
  objective: NO_GOAL,
};

/** Obeys the newest `goto` or `steer`. */
export const guided: Mode<'guided', GuidedState> = {
  name: 'guided',
  order: 10,
  description: 'Go where a tap or a program says',
  automatic: true,
  keepsStation: false,
  endless: false,
  next: hold,
  responses: {},
  needs: (_, state) => (state?.order?.kind === 'goto' ? ['imu', 'position'] : ['imu']),
  refusal: () => null,
  // The hold that follows is to keep the place, not a marker that happens to be in sight.
  wantedMarker: () => null,
  start: ({ timeS }) => ({ order: null, orderedAtS: timeS, way: null }),
  step(input, last) {
    const state = input.order ? { ...last, order: input.order, orderedAtS: input.timeS } : last;
    const { order } = state;
    if (order?.kind === 'goto') return goTo(input, state, order);
    if (order && input.timeS - state.orderedAtS < STEER_FOR_S)
      return { state: state.way ? { ...state, way: null } : state, setpoints: steer(input, order) };
    return {
      state: order ? { ...state, order: null } : state,
      setpoints: input.finishing ? ended('go-home', 'Nobody is at the controls.') : IDLE,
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
    state: { order: state.order, orderedAtS: state.orderedAtS, way: { voyage: step.state, toM } },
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

function steer(input: ModeInput, { speedMps, yawRateRadps }: Order & { kind: 'steer' }): Setpoints {
  const { maxSpeedMps } = input.config.craft;
  const { maxYawRateRadps, brakes } = input.derived;
  const forceN = surgeForceN(input, clamp(speedMps, -maxSpeedMps, maxSpeedMps));
  return {
    drive: {
      kind: 'turn',
      // An ESC that is slow to reverse is not put astern merely to slow down.
      forceN: brakes || speedMps < 0 ? forceN : Math.max(forceN, 0),
      yawRateRadps: clamp(yawRateRadps, -maxYawRateRadps, maxYawRateRadps),
    },
    look: OPERATOR_AIMS,
    doing: 'Steering as told.',
    objective: NO_GOAL,
  };
}
