import { definitionOf, type Fault } from '../faults/fault.js';
import { distance, type Vec2 } from '../math/vector.js';
import { MODES, type DrivingMode } from '../modes/index.js';
import { berthNear } from '../paths/fence.js';
import { compoundCause } from './cause.js';
import { changeMode, type Absence, type Cause, type DecisionContext, type ModeState } from './mode-change.js';
import { blockingFault, lastingRefusal, modeRefusal } from './refusals.js';

// What an armed craft does with nobody at the controls, where the rig file says that it is not simply to stop.

// A sensor that has dropped out is waited for this long, with the thrusters stopped, and only so many times.
const SENSOR_WAIT_S = 120;
const MAX_ATTEMPTS = 10;
// The craft is home within this many standoffs, or this many deviations of a fix.
const HOME_STANDOFFS = 2;
const HOME_DEVIATIONS = 8;

const HOME_AND_ALONE: Cause = {
  code: 'home-alone',
  text: 'The craft is home, and nobody has come back to the controls.',
};

function isHome({ config, estimate: { own, places } }: DecisionContext, slackM = 0): boolean {
  const { home, follow, position } = config;
  const homeM = places.homeM ?? places.launchM;
  const standoffM = home?.kind === 'marker' ? home.standoffM : follow.standoffM;
  const radiusM = Math.max(HOME_STANDOFFS * standoffM, HOME_DEVIATIONS * (position?.noiseM ?? 0));
  const isNear = (placeM: Vec2) => distance(own.positionM, placeM) < radiusM + slackM;
  return homeM !== null && (isNear(homeM) || isNear(berthNear(config, places, homeM)));
}

/** The fault that shows the operator to be gone, if any does. */
function absenceFault(context: DecisionContext, { mode, absence }: ModeState): Fault | undefined {
  // A craft that was merely left armed at the launch must not start its thrusters by itself.
  const restsAtHome = mode === 'manual' && !absence && isHome(context);
  return context.faults.find(
    ({ code }) =>
      code === 'operator' ||
      (context.silent && !restsAtHome && (code === 'unattended' || code === 'held-silence')),
  );
}

/** Whether the mode that is running is what the rig file asks for. */
function mayGoOn(
  { config: { safety }, timeS }: DecisionContext,
  { mode, cause }: ModeState,
  absence: Absence,
): boolean {
  if (mode === 'return') return true;
  if (safety.operatorLost === 'hold') return mode === 'hold';
  const { automatic, endless } = MODES[mode];
  // A mode with a cause has followed the one that the operator chose, so that one is finished.
  const isChosen = automatic && cause === null && absence.attempts === 0;
  return (
    safety.operatorLost === 'continue' &&
    isChosen &&
    !(endless && timeS - absence.sinceS > safety.unattendedS)
  );
}

/** Null while somebody is there. */
export function coverAbsence(context: DecisionContext, modeState: ModeState): ModeState | null {
  const { config, timeS } = context;
  const fault = config.safety.operatorLost === 'stop' ? undefined : absenceFault(context, modeState);
  if (!fault) return null;
  const { mode } = modeState;
  const absence = modeState.absence ?? { sinceS: timeS, attempts: 0, idleSinceS: null };
  const idle = { ...modeState, absence: { ...absence, idleSinceS: absence.idleSinceS ?? timeS } };
  const idleS = timeS - idle.absence.idleSinceS;

  // The hold that follows a return is at home wherever it drifts inside its own radius.
  const driftM = mode === 'hold' && modeState.cause?.code === 'done' ? config.hold.radiusM : 0;
  const waitsAtHome =
    isHome(context, driftM) && (mode === 'hold' || (mode === 'manual' && absence.attempts > 0));
  if (waitsAtHome)
    return idleS > config.safety.disarmAtHomeS ? changeMode(context, idle, 'disarmed', HOME_AND_ALONE) : idle;
  if (mayGoOn(context, modeState, absence))
    return { ...modeState, absence: { ...absence, idleSinceS: null } };

  const giveUp = (why: string) =>
    changeMode(
      context,
      modeState,
      'disarmed',
      compoundCause(context, fault.code, fault, 'The craft has stopped', why),
      'fault',
    );
  // What has just failed would only fail again.
  const { cause } = modeState;
  const hasFailed = absence.attempts > 0 && (cause?.code === 'failed' || cause?.code === 'marker-lost');
  if (hasFailed || absence.attempts >= MAX_ATTEMPTS)
    return giveUp(cause?.text ?? 'It could not stay at home.');

  const choices: readonly DrivingMode[] =
    config.safety.operatorLost === 'hold' ? ['hold', 'return'] : ['return'];
  const next = choices.find((choice) => modeRefusal(context, modeState, choice) === null);
  if (next)
    return {
      ...changeMode(context, modeState, next, fault, 'warning'),
      absence: { ...absence, attempts: absence.attempts + 1, idleSinceS: null },
    };

  const [wanted = 'return'] = choices;
  const lasting = lastingRefusal(context, modeState, wanted);
  const blocking = blockingFault(context, wanted);
  if (lasting !== null || !blocking || !definitionOf(blocking.code).sensor || idleS > SENSOR_WAIT_S)
    return giveUp(lasting ?? blocking?.text ?? 'It cannot go on.');
  return mode === 'manual' ? idle : changeMode(context, idle, 'manual', blocking, 'fault');
}
