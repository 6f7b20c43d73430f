import { definitionOf, isFaultCode, type FaultCode } from '../faults/fault.js';
import type { ModeName } from '../modes/index.js';
import type { Cause, DecisionContext } from './mode-change.js';
import { clause, EARLIER, joined } from '../sentences.js';

// Why the mode changed is told in the present tense only for as long as it is still so.

/** These faults bring their own words, which say more than the table's if they tell of something that happened. */
const IN_OWN_WORDS: readonly FaultCode[] = ['link', 'operator'];
const PRESENT_TENSE = /\b(is|are|does|cannot|comes?|hears|waiting)\b/i;
const ADVICE = /[:.] (check|plug|switch|use|run) .*/i;

const faultCodeOf = ({ code }: Cause): FaultCode | undefined => (isFaultCode(code) ? code : undefined);

/** Follows "because". */
function pastOf(cause: Cause): string {
  const code = faultCodeOf(cause);
  const past = code && definitionOf(code).past;
  if (!past) return clause(cause.text);
  const happened = cause.text.replace(ADVICE, '');
  return IN_OWN_WORDS.includes(code) && !PRESENT_TENSE.test(happened) ? clause(happened) : past;
}

/** For a craft that had `cause` to go home, and could not because of `why`. */
export function compoundCause(
  context: DecisionContext,
  code: Cause['code'],
  cause: Cause,
  outcome: string,
  why: string,
): Cause {
  const faults = context.faults.filter((fault) => fault.code === cause.code || fault.text === why);
  const blocking = faults.find((fault) => fault.text === why);
  const failure = blocking ? ` because ${pastOf(blocking)}` : '';
  return {
    code,
    text: `${cause.text} ${joined(outcome, why)}`,
    compound: {
      // A blow is over at once, and the words for it stay true.
      faults: faults.filter((fault) => definitionOf(fault.code).past).map((fault) => fault.code),
      past: `${pastOf(cause)}, and it could not return home${failure}`,
    },
  };
}

function changeTo(mode: ModeName): string {
  if (mode === 'disarmed') return 'stopped';
  return mode === 'return' ? 'turned for home' : `changed to ${mode}`;
}

export interface ToldCause {
  /** What is still so, or was never a fault. */
  readonly present: string | null;
  /** A fault that is over. */
  readonly past: string | null;
}

export function tellCause(context: DecisionContext, mode: ModeName, cause: Cause | null): ToldCause {
  const code = cause && faultCodeOf(cause);
  if (!cause || !(code ?? cause.compound)) return { present: cause?.text ?? null, past: null };
  const active = (wanted: FaultCode) => context.faults.find((fault) => fault.code === wanted);
  const over = (why: string) => ({ present: null, past: `${EARLIER} ${changeTo(mode)} because ${why}.` });

  if (cause.compound)
    return cause.compound.faults.every(active)
      ? { present: cause.text, past: null }
      : over(cause.compound.past);
  // No monitor raises this one, and it is over once the marker is seen.
  if (code === 'marker-lost' && context.estimate.marker?.status !== 'locked')
    return { present: cause.text, past: null };
  const fault = code && active(code);
  if (!fault) return over(pastOf(cause));
  // A link that was unplugged and is now awaited has two things to tell. A sensor's fault has only been reworded.
  return fault.text === cause.text || definitionOf(fault.code).sensor
    ? { present: fault.text, past: null }
    : { ...over(pastOf(cause)), present: fault.text };
}
