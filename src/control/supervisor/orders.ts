import type { BehaviourAction } from '../guidance/behaviour-setpoints.js';
import { placeToleranceM } from '../guidance/goto.js';
import type { Order } from '../guidance/mode-input.js';
import { NEEDS_GPS, reachProblem } from '../guidance/route-check.js';
import type { Action } from '../inputs.js';
import { distance } from '../math/vector.js';
import { stoppingProblem } from '../model/stopping.js';
import type { GuidedState } from '../modes/guided.js';
import { routeProblem } from '../modes/mission.js';
import { outsideFencesM } from '../paths/fence.js';
import { placeProblem, routeShapeProblem } from '../paths/route-problems.js';
import { placeOnMap, ROUTE_START } from '../paths/route.js';
import type { ActiveMode } from './failsafe.js';
import { changeMode, type DecisionContext, type ModeState, type Obstacle } from './mode-change.js';
import { missingSensor, modeRefusal } from './refusals.js';
import { refuse, wasJustRefused } from './refuse.js';

// The actions that say where to go.

type ActionOf<Kind> = Extract<Action, { kind: Kind }>;

/** A route that cannot be driven is still kept, so that `mission` refuses it and does not drive the one before. */
export function setRoute(
  context: DecisionContext,
  modeState: ModeState,
  action: ActionOf<'mission'>,
): ModeState {
  const malformed = routeShapeProblem(action);
  if (malformed) return refuse(context, modeState, 'use that route', malformed);
  const route = { waypoints: action.waypoints, end: action.end ?? 'hold' };
  const { length } = route.waypoints;
  const problem = routeProblem(context, route, ROUTE_START);
  const text = `The route has ${length} ${length === 1 ? 'waypoint' : 'waypoints'}.`;
  context.events.push({
    timeS: context.timeS,
    level: problem ? 'warning' : 'info',
    kind: 'mission',
    text: problem ? `${text} It cannot be driven. ${problem}` : text,
  });
  const next = { ...modeState, route, progress: ROUTE_START, refusal: null };
  if (modeState.mode !== 'mission') return next;
  return problem
    ? changeMode(context, next, 'manual', { code: 'failed', text: problem }, 'fault')
    : { ...next, entered: true };
}

export function goTo(context: DecisionContext, modeState: ModeState, action: ActionOf<'goto'>): ModeState {
  const { config, estimate } = context;
  const no = (why: string, obstacle?: Obstacle) => refuse(context, modeState, 'go there', why, obstacle);
  const malformed = placeProblem(action);
  if (malformed) return no(`The place ${malformed}`);
  const lasting = missingSensor(config, 'position') ?? stoppingProblem(config);
  if (lasting) return no(lasting);
  const why = modeRefusal(context, modeState, 'guided');
  if (why) return no(why, 'guided');
  if (!estimate.hasFix) return no('There is no position fix.', 'fix');
  const placeM = placeOnMap(action, estimate.places.origin);
  if (!placeM) return no(NEEDS_GPS);
  const toleranceM = placeToleranceM(context);
  const outM = outsideFencesM(estimate.places, placeM);
  if (outM >= 0) return no('The place is outside the fence.');
  if (outM > -toleranceM) return no('The place is too near to the fence for the craft to stay inside.');
  const tooFar = reachProblem(config, estimate.own.positionM, placeM, 'the craft');
  if (tooFar) return no(`The place ${tooFar}`);
  // A program may go on repeating its order after the craft has arrived.
  const { mode, goalM } = modeState;
  if (mode === 'hold' && goalM && distance(goalM, placeM) < toleranceM / 2) return modeState;
  return obey(context, modeState, { kind: 'goto', placeM });
}

export function steer(context: DecisionContext, modeState: ModeState, action: ActionOf<'steer'>): ModeState {
  const { speedMps, yawRateRadps } = action;
  const isValid = [speedMps, yawRateRadps].every(Number.isFinite);
  const why = isValid
    ? modeRefusal(context, modeState, 'guided')
    : 'It needs speedMps and yawRateRadps, as numbers.';
  if (!why) return obey(context, modeState, { kind: 'steer', speedMps, yawRateRadps });
  if (wasJustRefused(context, modeState, 'steer')) return modeState;
  return refuse(context, modeState, 'steer', why, isValid ? 'guided' : null);
}

/** Only an operator's choice starts a behaviour, so an answer that comes late cannot undo a takeover or a failsafe. */
export function behave(context: DecisionContext, modeState: ModeState, action: BehaviourAction): ModeState {
  if (action.kind === 'start-behaviour') {
    const { config } = context;
    const lasting = config.hasThrusters
      ? stoppingProblem(config)
      : 'This craft has no thrusters, so run it without a behaviour.';
    const why = lasting ?? modeRefusal(context, modeState, 'guided');
    if (why) return refuse(context, modeState, 'start the behaviour', why, lasting ? null : 'guided');
    return {
      ...changeMode(context, modeState, 'guided', null),
      order: { kind: 'behaviour', setpoints: null },
    };
  }
  if (orderInForce(context.active, modeState)?.kind !== 'behaviour') return modeState;
  if (action.kind === 'behaviour') return { ...modeState, order: action };
  return changeMode(context, modeState, 'manual', { code: 'failed', text: action.reason }, 'fault');
}

/** What `guided` is obeying. Null in any other mode. */
export function orderInForce(active: ActiveMode, { mode, entered, order }: ModeState): Order | null {
  if (mode !== 'guided') return null;
  return order ?? (entered ? null : (active.state as GuidedState).order);
}

/** A further order does not start the mode afresh, or a stream of them would keep the monitors from ever judging. */
function obey(context: DecisionContext, modeState: ModeState, order: Order): ModeState {
  const inGuided = modeState.mode === 'guided' ? modeState : changeMode(context, modeState, 'guided', null);
  // But a goto tracks no marker and the others do, and the marker is chosen as a mode starts.
  const wasGoto = orderInForce(context.active, modeState)?.kind === 'goto';
  const entered = inGuided.entered || wasGoto !== (order.kind === 'goto');
  return { ...inGuided, entered, order, goalM: order.kind === 'goto' ? order.placeM : null, refusal: null };
}
