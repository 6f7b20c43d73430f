import type { DecisionContext, ModeState, Obstacle, Refusal } from './mode-change.js';
import { modeRefusal } from './refusals.js';
import { joined } from '../sentences.js';

// A program may repeat an order many times a second, and is told only this often.
const REPEAT_EVERY_S = 2;
const SHOWN_S = 5;

// A refusal may give a distance, which changes as the craft drifts.
const withoutNumbers = (text: string): string => text.replace(/[\d.]/g, '');

/** Turns a request down, and says why. */
export function refuse(
  context: DecisionContext,
  modeState: ModeState,
  what: string,
  why: string,
  obstacle: Obstacle | null = null,
): ModeState {
  const text = joined(`Cannot ${what}`, why);
  context.events.push({ timeS: context.timeS, level: 'warning', kind: 'refused', text });
  return { ...modeState, refusal: { text, why, atS: context.timeS, obstacle } };
}

function stillHolds(context: DecisionContext, modeState: ModeState, { why, obstacle }: Refusal): boolean {
  if (obstacle === null) return true;
  if (obstacle === 'fix') return !context.estimate.hasFix;
  if (obstacle === 'good-fix') return !context.hasGoodFix;
  return withoutNumbers(modeRefusal(context, modeState, obstacle) ?? '') === withoutNumbers(why);
}

/** The last refusal, for long enough to be read, unless its cause has gone first. */
export function currentRefusal(context: DecisionContext, modeState: ModeState): string | null {
  const { refusal } = modeState;
  const isRecent = refusal !== null && context.timeS - refusal.atS < SHOWN_S;
  return isRecent && stillHolds(context, modeState, refusal) ? refusal.text : null;
}

export const wasJustRefused = ({ timeS }: DecisionContext, { refusal }: ModeState, what: string): boolean =>
  refusal !== null && timeS - refusal.atS < REPEAT_EVERY_S && refusal.text.startsWith(`Cannot ${what}:`);
