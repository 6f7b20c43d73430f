import type { ControlEvent } from '../outputs.js';
import { armingRefusal, type DecisionContext, type ModeState } from './choose-mode.js';
import { responseTo, SEVERITY, type Fault, type FaultCode } from './failsafe.js';
import { MODE_RULES } from './modes.js';
import { clause, joined } from './sentences.js';

/** What the user is being told. Any change to it is an event. */
export interface StatusMessage {
  readonly link: 'up' | 'down';
  readonly ready: boolean;
  readonly reason: string;
  readonly locked: boolean;
  readonly faults: readonly Fault[];
}

export interface Activity {
  readonly link: 'up' | 'down';
  readonly pausedBy: Fault | null;
  /** The pilot's own words. */
  readonly doing: string;
  readonly locked: boolean;
}

// Long enough to be read.
const REFUSAL_SHOWN_S = 5;
// Sensors come up after the board does, and are not worth a warning until they have had time to.
const STARTING: readonly FaultCode[] = ['link', 'host-stall', 'esc-arming'];

export const STARTING_UP: StatusMessage = {
  link: 'down',
  ready: false,
  reason: 'Starting up.',
  locked: false,
  faults: [],
};

function reasonFor(
  context: DecisionContext,
  modeState: ModeState,
  activity: Activity,
  notReady: string | null,
): string {
  const { mode, cause, refusal } = modeState;
  const refused = refusal && context.timeS - refusal.atS < REFUSAL_SHOWN_S ? refusal.text : null;
  if (mode === 'disarmed') {
    const now = notReady ?? refused ?? 'Ready to arm.';
    return cause === null || cause === now ? now : `${now.replace(/\.$/, '')} (last stop: ${clause(cause)}).`;
  }
  if (activity.pausedBy) return activity.pausedBy.text;
  if (refused) return refused;
  if (cause === null) return activity.doing;
  // In the tick that a mode is entered, the pilot may still be speaking of the last one.
  return MODE_RULES[mode].automatic && !modeState.entered ? joined(cause, activity.doing, ';') : cause;
}

function worthTelling(context: DecisionContext, modeState: ModeState): readonly Fault[] {
  const { faults } = context;
  if (faults.length === 0) return faults;
  const starting = faults.some((fault) => STARTING.includes(fault.name));
  const min = starting ? SEVERITY.disarm : SEVERITY.warn;
  const disarmedBy = modeState.mode === 'disarmed' ? modeState.cause : null;
  return faults.filter(
    (fault) => fault.text === disarmedBy || SEVERITY[responseTo(context, fault.name, modeState.mode)] >= min,
  );
}

/** Works out the one sentence, and adds an event for whatever differs from the last account. */
export function updateMessage(
  context: DecisionContext,
  modeState: ModeState,
  activity: Activity,
  last: StatusMessage,
): StatusMessage {
  const { events, timeS } = context;
  const { link, locked } = activity;
  const notReady = modeState.mode === 'disarmed' ? armingRefusal(context) : null;
  const ready = modeState.mode === 'disarmed' && notReady === null;
  const reason = reasonFor(context, modeState, activity, notReady);
  const faults = worthTelling(context, modeState);
  const tell = (level: ControlEvent['level'], kind: string, text: string) =>
    events.push({ timeS, level, kind, text });

  if (link === 'up' && last.link === 'down') tell('info', 'link', 'The board is connected.');
  for (const { name, text } of faults) {
    if (last.faults.some((told) => told.name === name && told.text === text)) continue;
    const grave = modeState.cause === text && modeState.mode !== 'return';
    tell(name === 'esc-arming' ? 'info' : grave ? 'fault' : 'warning', name, text);
  }
  if (ready && !last.ready) tell('info', 'ready', 'Ready to arm.');
  if (locked !== last.locked)
    tell('info', 'lock', locked ? 'Locked on the marker.' : 'No lock on the marker.');
  if (events.length === 0 && (reason !== last.reason || ready !== last.ready)) tell('info', 'reason', reason);
  return { link, ready, reason, locked, faults };
}
