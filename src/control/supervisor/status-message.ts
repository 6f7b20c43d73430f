import type { ControlEvent } from '../outputs.js';
import { responseTo, SEVERITY, type Fault, type FaultName } from './failsafe.js';
import { armingRefusal, type Course, type Moment } from './choose-mode.js';
import { MODE_RULES } from './modes.js';
import { clause, joined } from './sentences.js';

/** What the user is being told. Any change to it is an event. */
export interface Account {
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
const STARTING: readonly FaultName[] = ['link', 'host-stall', 'esc-arming'];

export const STARTING_UP: Account = {
  link: 'down',
  ready: false,
  reason: 'Starting up.',
  locked: false,
  faults: [],
};

function reasonFor(moment: Moment, course: Course, activity: Activity, notReady: string | null): string {
  const { mode, cause, refusal } = course;
  const refused = refusal && moment.timeS - refusal.atS < REFUSAL_SHOWN_S ? refusal.text : null;
  if (mode === 'disarmed') {
    const now = notReady ?? refused ?? 'Ready to arm.';
    return cause === null || cause === now ? now : `${now.replace(/\.$/, '')} (last stop: ${clause(cause)}).`;
  }
  if (activity.pausedBy) return activity.pausedBy.text;
  if (refused) return refused;
  if (cause === null) return activity.doing;
  // In the tick that a mode is entered, the pilot may still be speaking of the last one.
  return MODE_RULES[mode].automatic && !course.entered ? joined(cause, activity.doing, ';') : cause;
}

function worthTelling(moment: Moment, course: Course): readonly Fault[] {
  const { faults } = moment;
  if (faults.length === 0) return faults;
  const starting = faults.some((fault) => STARTING.includes(fault.name));
  const least = starting ? SEVERITY.disarm : SEVERITY.warn;
  const disarmedBy = course.mode === 'disarmed' ? course.cause : null;
  return faults.filter(
    (fault) => fault.text === disarmedBy || SEVERITY[responseTo(moment, fault.name, course.mode)] >= least,
  );
}

/** Works out the one sentence, and adds an event for whatever differs from the last account. */
export function giveAccount(moment: Moment, course: Course, activity: Activity, last: Account): Account {
  const { events, timeS } = moment;
  const { link, locked } = activity;
  const notReady = course.mode === 'disarmed' ? armingRefusal(moment) : null;
  const ready = course.mode === 'disarmed' && notReady === null;
  const reason = reasonFor(moment, course, activity, notReady);
  const faults = worthTelling(moment, course);
  const tell = (level: ControlEvent['level'], kind: string, text: string) =>
    events.push({ timeS, level, kind, text });

  if (link === 'up' && last.link === 'down') tell('info', 'link', 'The board is connected.');
  for (const { name, text } of faults) {
    if (last.faults.some((told) => told.name === name && told.text === text)) continue;
    const grave = course.cause === text && course.mode !== 'return';
    tell(name === 'esc-arming' ? 'info' : grave ? 'fault' : 'warning', name, text);
  }
  if (ready && !last.ready) tell('info', 'ready', 'Ready to arm.');
  if (locked !== last.locked)
    tell('info', 'lock', locked ? 'Locked on the marker.' : 'No lock on the marker.');
  if (events.length === 0 && (reason !== last.reason || ready !== last.ready)) tell('info', 'reason', reason);
  return { link, ready, reason, locked, faults };
}
