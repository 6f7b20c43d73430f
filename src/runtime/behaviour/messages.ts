import type { MessagePort } from 'node:worker_threads';
import type { BehaviourSetpoints } from '../../control/behaviour.js';

export interface ThreadData {
  /** Absolute. */
  readonly path: string;
  /** Estimates go in, and replies come out. */
  readonly port: MessagePort;
  /** Counts the replies, so that one can be waited for with no event loop. */
  readonly replyCount: Int32Array;
}

export type Reply =
  | { readonly kind: 'loaded' }
  | { readonly kind: 'setpoints'; readonly setpoints: BehaviourSetpoints }
  /** The rest of a sentence that begins with the behaviour's name. */
  | { readonly kind: 'failed'; readonly problem: string };

export type Message = Reply | { readonly kind: 'printed'; readonly text: string };
