import type { PadControl } from '../hardware/config.js';
import type { Cancel } from '../hardware/host.js';

/** A stick or switch goes out and comes back. */
export type RadioMove = 'switch-on' | 'switch-off' | 'ahead' | 'astern' | 'right' | 'left' | 'arm' | 'mode';

/** Something to be done by hand. It is data as well as words, so that a simulated hand can do it too. */
export type PersonTask =
  | { readonly kind: 'level' | 'level-camera' | 'bow-up' | 'float' | 'disconnect-escs' | 'connect-escs' }
  | { readonly kind: 'face-north' | 'turn-circles' | 'stop-turning' }
  /** Press a key when the motors stop, and another when they start. */
  | { readonly kind: 'watch-motors' }
  | { readonly kind: 'marker'; readonly aheadM: number; readonly leftM: number }
  | { readonly kind: 'radio'; readonly move: RadioMove }
  /** A stick goes up or right. */
  | { readonly kind: 'press'; readonly control: PadControl };

export interface Question<Answer> {
  /** The flag that answers it without a prompt. */
  readonly flag: string;
  readonly text: string;
  /** What `--yes` answers. A question without one always needs its own flag or a terminal. */
  readonly usual?: Answer;
  /** With no terminal the usual answer is taken, so that scripts which do not know the question still work. */
  readonly optional?: true;
  /** A sentence for somebody whose flag names a choice that is not on offer. */
  readonly advice?: string;
}

/** Whoever is setting the craft up: at a terminal, by flags, or simulated. */
export interface Person {
  say(text: string, task?: PersonTask): void;
  confirm(question: Question<boolean>): Promise<boolean>;
  choose<Name extends string>(
    question: Question<NoInfer<Name>>,
    hints: Readonly<Record<Name, string>>,
  ): Promise<Name>;
  number(question: Question<number>, min: number, max: number): Promise<number>;
  text(question: Question<string>): Promise<string>;
  /** Reports every key while no question is open. */
  onKey(pressed: () => void): Cancel;
}
