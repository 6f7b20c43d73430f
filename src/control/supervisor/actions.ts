import type { RigAction } from '../inputs.js';
import { isDrivingMode } from '../modes/index.js';
import { pathProblem } from '../paths/limits.js';
import { changeMode, type DecisionContext, type ModeState } from './mode-change.js';
import { behave, goTo, setRoute, steer } from './orders.js';
import { armingRefusal, modeRefusal } from './refusals.js';
import { refuse } from './refuse.js';

const GAIN_LIMIT = 20;

function applyAction(context: DecisionContext, modeState: ModeState, action: RigAction): ModeState {
  switch (action.kind) {
    case 'arm': {
      if (modeState.mode !== 'disarmed') return modeState;
      const why = armingRefusal(context);
      // The status already says why, for as long as it holds.
      return why
        ? { ...refuse(context, modeState, 'arm', why), refusal: null }
        : changeMode(context, modeState, 'manual', null);
    }
    case 'stop':
      if (modeState.mode === 'disarmed') return modeState;
      return changeMode(context, modeState, 'disarmed', {
        code: 'stopped',
        text: action.reason ?? 'Stopped by the operator.',
      });
    case 'mode': {
      const { mode } = action;
      if (!isDrivingMode(mode)) return refuse(context, modeState, 'change mode', 'There is no such mode.');
      const why = modeRefusal(context, modeState, mode);
      return why
        ? refuse(context, modeState, `start ${mode}`, why, mode)
        : changeMode(context, modeState, mode, null);
    }
    case 'reset':
      // The gauges have been refilled already, unless the craft was armed when the tick began.
      if (context.armed) return refuse(context, modeState, 'reset fuel and health', 'Stop the craft first.');
      context.events.push({
        timeS: context.timeS,
        level: 'info',
        kind: 'reset',
        text: 'Fuel and health are full.',
      });
      return modeState;
    case 'set-home':
      if (context.config.position && !context.hasGoodFix)
        return refuse(context, modeState, 'set home', 'There is no good position fix.', 'good-fix');
      return { ...modeState, setsHome: true, refusal: null };
    case 'path': {
      const why = pathProblem(action.shape);
      if (why) return refuse(context, modeState, 'use that path', why);
      context.events.push({
        timeS: context.timeS,
        level: 'info',
        kind: 'path',
        text: 'The path has changed.',
      });
      return {
        ...modeState,
        path: action.shape,
        entered: modeState.entered || modeState.mode === 'path',
        refusal: null,
      };
    }
    case 'mission':
      return setRoute(context, modeState, action);
    case 'goto':
      return goTo(context, modeState, action);
    case 'steer':
      return steer(context, modeState, action);
    case 'start-behaviour':
    case 'behaviour':
    case 'behaviour-failed':
      return behave(context, modeState, action);
    case 'fence':
      return { ...modeState, corners: action.corners };
    case 'homing':
      return { ...modeState, homing: action.parameters };
    case 'gains': {
      const { yawRate, heading, position } = action.gains;
      const isValid = (gain: number) => Number.isFinite(gain) && gain >= 1 / GAIN_LIMIT && gain <= GAIN_LIMIT;
      if ([yawRate, heading, position].every(isValid))
        return { ...modeState, gains: { yawRate, heading, position } };
      return refuse(
        context,
        modeState,
        'use those gains',
        `Each must lie between ${1 / GAIN_LIMIT} and ${GAIN_LIMIT}.`,
      );
    }
    default:
      return refuse(context, modeState, 'do that', 'There is no such action.');
  }
}

/** Takes actions in order, except that nothing arms in a tick that also holds a stop. */
export function applyActions(
  context: DecisionContext,
  modeState: ModeState,
  actions: readonly RigAction[],
): ModeState {
  if (actions.length === 0) return modeState;
  const stops = actions.some((action) => action.kind === 'stop');
  return actions
    .filter((action) => !(stops && action.kind === 'arm'))
    .reduce((next, action) => applyAction(context, next, action), modeState);
}
