import { capitalised } from '../../control/sentences.js';

export interface CheckVerdict {
  /** `skip`: the rig has no such part, or an earlier failure hides it. */
  readonly verdict: 'ok' | 'warning' | 'fail' | 'skip';
  readonly detail: string;
  /** Null when there is nothing to fix. */
  readonly fix: string | null;
}

export const ok = (detail: string): CheckVerdict => ({ verdict: 'ok', detail, fix: null });
export const skip = (detail: string): CheckVerdict => ({ verdict: 'skip', detail, fix: null });
export const warning = (detail: string, fix: string): CheckVerdict => ({ verdict: 'warning', detail, fix });
export const fail = (detail: string, fix: string): CheckVerdict => ({ verdict: 'fail', detail, fix });

export const NEEDS_BOARD = skip('Not checked, because the board is not connected.');

/** The hardware layer words a fault as "cause: fix". This parts the two. */
export function causeAndFix(reason: string): [cause: string, fix: string] {
  // A system error in brackets may have colons of its own.
  const at = reason.replace(/\(.*\)/, (aside) => '_'.repeat(aside.length)).indexOf(': ');
  const [cause, fix] =
    at < 0 ? [reason, 'check its wiring and power.'] : [reason.slice(0, at), reason.slice(at + 2)];
  return [cause.endsWith('.') ? cause : `${cause}.`, capitalised(fix)];
}
