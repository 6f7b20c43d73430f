import type { DecisionContext, ModeState } from './mode-change.js';
import { joined } from './sentences.js';

// A program may repeat an order many times a second, and is told only this often.
const REPEAT_EVERY_S = 2;

/** Turns a request down, and says why. */
export function refuse(context: DecisionContext, modeState: ModeState, what: string, why: string): ModeState {
  const text = joined(`Cannot ${what}`, why);
  context.events.push({ timeS: context.timeS, level: 'warning', kind: 'refused', text });
  return { ...modeState, refusal: { text, atS: context.timeS } };
}

export const wasJustRefused = ({ timeS }: DecisionContext, { refusal }: ModeState, what: string): boolean =>
  refusal !== null && timeS - refusal.atS < REPEAT_EVERY_S && refusal.text.startsWith(`Cannot ${what}:`);
