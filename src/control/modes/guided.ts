import type { ModeInput, Order } from '../guidance/mode-input.js';
import { ended, OPERATOR_AIMS, STOP, type Setpoints, type Stepped } from '../guidance/setpoints.js';
import { surgeForceN } from '../guidance/velocity.js';
import { START_VOYAGE, stepVoyage, type Voyage } from '../guidance/voyage.js';
import { clamp } from '../math/scalar.js';
import { distance } from '../math/vector.js';
import { hold } from './hold.js';
import type { Mode } from './mode.js';

export interface GuidedState {
  /** Null before the first order, and once a `steer` has run out. */
  readonly order: Order | null;
  readonly orderedAtS: number;
  readonly voyage: Voyage;
}

/** A program that hangs must not leave the craft under way. */
const STEER_FOR_S = 0.5;

const IDLE: Setpoints = { drive: STOP, look: OPERATOR_AIMS, doing: 'Waiting for a goto or a steer.' };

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
  start: ({ timeS }) => ({ order: null, orderedAtS: timeS, voyage: START_VOYAGE }),
  step(input, last) {
    const isNew = input.order && !isSameGoto(input.order, last.order);
    const state = isNew ? { order: input.order, orderedAtS: input.timeS, voyage: START_VOYAGE } : last;
    const { order } = state;
    if (order?.kind === 'goto') return goTo(input, state, order);
    if (order && input.timeS - state.orderedAtS < STEER_FOR_S)
      return { state, setpoints: steer(input, order) };
    return {
      state: order ? { ...state, order: null } : state,
      setpoints: input.finishing ? ended('go-home', 'Nobody is at the controls.') : IDLE,
    };
  },
};

/** A program may repeat its order, and the craft then keeps to the line that it is on. */
const isSameGoto = (order: Order, last: Order | null): boolean =>
  order.kind === 'goto' && last?.kind === 'goto' && distance(order.placeM, last.placeM) === 0;

function goTo(
  input: ModeInput,
  state: GuidedState,
  { placeM }: Order & { kind: 'goto' },
): Stepped<GuidedState> {
  const end = { placeM, speedMps: input.config.mission.speedMps, halts: true };
  const step = stepVoyage(input, state.voyage, () => end, 'Going to the place.');
  if (!step.setpoints) return { state, setpoints: ended('done', 'The craft has arrived.') };
  return {
    state: { order: state.order, orderedAtS: state.orderedAtS, voyage: step.state },
    setpoints: step.setpoints,
  };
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
  };
}
