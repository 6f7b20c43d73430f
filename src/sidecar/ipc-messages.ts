import type { Entry, LogHeader } from '../recording/format.js';
import type { LogPlace } from '../recording/place.js';
import type { CockpitOptions } from '../cockpit/options.js';
import type { Request, Update } from '../cockpit/messages.js';
import type { Taught } from '../cockpit/video/messages.js';

// What passes between the control process and its child.

export interface StartMessage {
  readonly kind: 'start';
  readonly cockpit: CockpitOptions | null;
  readonly log: LogPlace | null;
  /** These two carry over from a child that died. */
  readonly token: string | null;
  readonly logFiles: number;
}

export interface ColourToSave {
  readonly pageId: number;
  readonly colour: string;
  /** The rig file's. */
  readonly path: string;
}

export type FromVideoWorker =
  | { readonly kind: 'picture'; readonly bytes: Uint8Array }
  | { readonly kind: 'taught'; readonly taught: Taught };

export interface Batch {
  readonly kind: 'batch';
  readonly updates: readonly Update[];
  readonly entries: readonly Entry[];
  /** The long lists that no later batch will name. */
  readonly forget?: readonly number[];
}

/** The next items of a long list. */
export interface ListSlice {
  readonly kind: 'slice';
  readonly id: number;
  readonly items: readonly object[];
}

export type IpcMessageToChild =
  | StartMessage
  | { readonly kind: 'log'; readonly header: LogHeader }
  | Batch
  | ListSlice
  | { readonly kind: 'save-colour'; readonly request: ColourToSave }
  | { readonly kind: 'close' };

export type IpcMessageFromChild =
  | {
      readonly kind: 'listening';
      readonly port: number;
      readonly token: string | null;
      readonly url: string | null;
      readonly cockpitLink: string;
    }
  | { readonly kind: 'recording'; readonly path: string }
  | { readonly kind: 'warning'; readonly text: string; readonly failed?: 'cockpit' | 'log' }
  | { readonly kind: 'viewers'; readonly count: number }
  | { readonly kind: 'video'; readonly watched: boolean }
  | { readonly kind: 'taught'; readonly taught: Taught }
  | { readonly kind: 'request'; readonly pageId: number; readonly request: Request };
