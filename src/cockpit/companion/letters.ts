import type { Entry, LogHeader } from '../../recording/format.js';
import type { LogPlace } from '../../recording/place.js';
import type { CockpitOptions } from '../flags.js';
import type { Request, Update } from '../messages.js';

// What passes between the control process and its child.

export interface Start {
  readonly kind: 'start';
  readonly cockpit: CockpitOptions | null;
  readonly log: LogPlace | null;
  /** These two carry over from a child that died. */
  readonly token: string | null;
  readonly logFiles: number;
}

export type ToChild =
  | Start
  | { readonly kind: 'log'; readonly header: LogHeader }
  | { readonly kind: 'news'; readonly updates: readonly Update[]; readonly entries: readonly Entry[] }
  | { readonly kind: 'close' };

export type FromChild =
  | {
      readonly kind: 'listening';
      readonly port: number;
      readonly token: string | null;
      readonly invitation: string;
    }
  | { readonly kind: 'recording'; readonly path: string }
  | { readonly kind: 'warning'; readonly text: string }
  | { readonly kind: 'viewers'; readonly count: number }
  | { readonly kind: 'request'; readonly seat: number; readonly request: Request };
