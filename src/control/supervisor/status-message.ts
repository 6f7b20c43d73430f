import { definitionOf, isFaultCode, SEVERITY, type Fault, type FaultCode } from '../faults/fault.js';
import type { Vec2 } from '../math/vector.js';
import { MODES } from '../modes/index.js';
import type { ControlEvent } from '../outputs.js';
import { tellCause, type ToldCause } from './cause.js';
import { responseTo } from './failsafe.js';
import { homeNotice } from './home-notice.js';
import type { DecisionContext, ModeState } from './mode-change.js';
import { armingRefusal } from './refusals.js';
import { currentRefusal } from './refuse.js';
import type { ModeRun } from './run-mode.js';
import { paragraph } from '../sentences.js';

/** What the user is being told. Any change to it is an event. */
export interface StatusMessage {
  readonly link: 'up' | 'down';
  readonly ready: boolean;
  readonly reason: string;
  /** Two parts of `reason`: a request that was turned down, and why the mode changed. */
  readonly refusal: string | null;
  readonly cause: ToldCause;
  readonly locked: boolean;
  /** Those that are worth an event, and the codes of all. */
  readonly faults: readonly Fault[];
  readonly codes: readonly FaultCode[];
  readonly launchM: Vec2 | null;
}

// Sensors come up after the board does, and are not worth a warning until they have had time to.
const STARTING: readonly FaultCode[] = ['link', 'host-stall', 'esc-arming'];

export const STARTING_UP: StatusMessage = {
  link: 'down',
  ready: false,
  reason: 'Starting up.',
  refusal: null,
  cause: { present: null, past: null },
  locked: false,
  faults: [],
  codes: [],
  launchM: null,
};

function reasonFor(
  { modeState, pausedBy, setpoints }: ModeRun,
  notReady: string | null,
  refused: string | null,
  { present, past }: ToldCause,
): string {
  const { mode, entered } = modeState;
  if (mode === 'disarmed') return paragraph(notReady ?? refused ?? 'Ready to arm.', refused, present, past);
  if (pausedBy ?? refused) return paragraph(pausedBy?.text ?? null, refused);
  // In the tick that a mode is entered, `doing` may still be that of the last one.
  if (entered) return modeState.cause?.text ?? setpoints.doing;
  return paragraph(present, present && !MODES[mode].automatic ? null : setpoints.doing, past);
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
  const ended = mode === 'disarmed' && cause && isFaultCode(cause.code) ? cause.code : undefined;
  return ended && definitionOf(ended).endsWithMode && !codes.includes(ended) ? [ended, ...codes] : codes;
}

/** Works out the reason, and adds an event for whatever differs from the last message. */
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
  const told = tellCause(context, modeState.mode, modeState.cause);
  const refusal = currentRefusal(context, modeState);
  const reason = reasonFor(run, notReady, refusal, told);
  const faults = worthReporting(context, modeState);
  const report = (level: ControlEvent['level'], kind: string, text: string) =>
    events.push({ timeS, level, kind, text });

  if (link === 'up' && last.link === 'down') report('info', 'link', 'The board is connected.');
  for (const { code, text } of faults) {
    // A fault whose wording has changed, as a link's does, is reported again.
    if (last.faults.some((known) => known.code === code && known.text === text)) continue;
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
    refusal,
    cause: told,
    locked,
    faults,
    codes: activeCodes(context, modeState),
    launchM: run.input.places.launchM,
  };
}
