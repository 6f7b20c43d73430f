import { definitionOf, FAULT_CODES, SEVERITY, type Fault, type FaultCode } from '../faults/fault.js';
import type { Vec2 } from '../math/vector.js';
import { MODES } from '../modes/index.js';
import type { ControlEvent } from '../outputs.js';
import { responseTo } from './failsafe.js';
import { homeNotice } from './home-notice.js';
import type { DecisionContext, ModeState } from './mode-change.js';
import { armingRefusal } from './refusals.js';
import type { ModeRun } from './run-mode.js';
import { joined, withLastStop } from './sentences.js';

/** What the user is being told. Any change to it is an event. */
export interface StatusMessage {
  readonly link: 'up' | 'down';
  readonly ready: boolean;
  readonly reason: string;
  readonly locked: boolean;
  /** Those that are worth an event, and the codes of all. */
  readonly faults: readonly Fault[];
  readonly codes: readonly FaultCode[];
  readonly launchM: Vec2 | null;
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
  codes: [],
  launchM: null,
};

function reasonFor(
  context: DecisionContext,
  { modeState, pausedBy, setpoints }: ModeRun,
  notReady: string | null,
): string {
  const { mode, cause, refusal } = modeState;
  const refused = refusal && context.timeS - refusal.atS < REFUSAL_SHOWN_S ? refusal.text : null;
  if (mode === 'disarmed') {
    const now = notReady ?? refused ?? 'Ready to arm.';
    return cause ? withLastStop(now, cause.text) : now;
  }
  if (pausedBy) return pausedBy.text;
  if (refused) return refused;
  if (cause === null) return setpoints.doing;
  // In the tick that a mode is entered, `doing` may still be that of the last one.
  return MODES[mode].automatic && !modeState.entered ? joined(cause.text, setpoints.doing, ';') : cause.text;
}

function worthReporting(context: DecisionContext, modeState: ModeState): readonly Fault[] {
  const { faults } = context;
  if (faults.length === 0) return faults;
  const starting = faults.some((fault) => STARTING.includes(fault.code));
  const min = starting ? SEVERITY.disarm : SEVERITY.warn;
  const disarmedBy = modeState.mode === 'disarmed' ? modeState.cause?.code : null;
  return faults.filter(
    (fault) => fault.code === disarmedBy || SEVERITY[responseTo(context, fault.code, modeState.mode)] >= min,
  );
}

/** A fault that ends with its mode stays listed for as long as it is why the craft is disarmed. */
function activeCodes({ faults }: DecisionContext, { mode, cause }: ModeState): readonly FaultCode[] {
  const codes = faults.map(({ code }) => code);
  const ended = mode === 'disarmed' ? FAULT_CODES.find((code) => code === cause?.code) : undefined;
  return ended && definitionOf(ended).endsWithMode && !codes.includes(ended) ? [ended, ...codes] : codes;
}

/** Works out the one sentence, and adds an event for whatever differs from the last message. */
export function updateMessage(
  context: DecisionContext,
  run: ModeRun,
  link: StatusMessage['link'],
  last: StatusMessage,
): StatusMessage {
  const { events, timeS } = context;
  const { modeState } = run;
  const locked = run.input.marker?.status === 'locked';
  const notReady = modeState.mode === 'disarmed' ? armingRefusal(context) : null;
  const ready = modeState.mode === 'disarmed' && notReady === null;
  const reason = reasonFor(context, run, notReady);
  const faults = worthReporting(context, modeState);
  const report = (level: ControlEvent['level'], kind: string, text: string) =>
    events.push({ timeS, level, kind, text });

  if (link === 'up' && last.link === 'down') report('info', 'link', 'The board is connected.');
  for (const { code, text } of faults) {
    // A fault whose wording has changed, as a link's does, is reported again.
    if (last.faults.some((told) => told.code === code && told.text === text)) continue;
    const endedMode = modeState.cause?.code === code && !MODES[modeState.mode].automatic;
    report(code === 'esc-arming' ? 'info' : endedMode ? 'fault' : 'warning', code, text);
  }
  const home = homeNotice(context, run, last.launchM);
  if (home) report(home.level, 'home', home.text);
  if (ready && !last.ready) report('info', 'ready', 'Ready to arm.');
  if (locked !== last.locked)
    report('info', 'lock', locked ? 'Locked on the marker.' : 'No lock on the marker.');
  if (events.length === 0 && (reason !== last.reason || ready !== last.ready))
    report('info', 'reason', reason);
  return {
    link,
    ready,
    reason,
    locked,
    faults,
    codes: activeCodes(context, modeState),
    launchM: run.input.places.launchM,
  };
}
