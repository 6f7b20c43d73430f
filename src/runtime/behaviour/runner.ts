import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { behaviourEstimateOf, runsBehaviour } from '../../control/behaviour-estimate.js';
import type { ControlConfig } from '../../control/config.js';
import type { RigAction } from '../../control/inputs.js';
import type { ControlState } from '../../control/step.js';
import { UserError } from '../../errors.js';
import { printable } from '../../printable.js';
import type { Reply } from './messages.js';
import { BehaviourThread } from './thread.js';

export interface BehaviourOptions {
  /** Simulated time stands still while the behaviour thinks, so that a seed always gives the same run. */
  readonly lockstep: boolean;
  /** Shows what the behaviour prints. It must return at once. */
  readonly say?: (text: string) => void;
}

export const BEHAVIOUR_FILE = /\.[cm]?[jt]s$/i;

const PERIOD_S = 0.05;
// As long as a `steer` lasts. A simulation shares its cores with others, so it allows more, by the wall clock.
const ANSWER_WITHIN_S = { real: 0.5, lockstep: 3 };
// A Pi Zero takes seconds to compile TypeScript.
const LOAD_WITHIN_S = 20;
const NOT_LOADED = `did not finish loading in ${LOAD_WITHIN_S} s. Look for an endless loop outside its function.`;

const startsBehaviour = (action: RigAction): boolean =>
  action.kind === 'mode' && (action.mode === 'follow' || action.mode === 'guided');

/** Calls a user's behaviour beside the control loop, and turns whatever comes of it into actions. */
export class BehaviourRunner {
  /** Why it first failed, and for how long its setpoints have been overruled. Scenarios report these. */
  failure: string | null = null;
  heldBackS = 0;
  private readonly path: string;
  /** Null after a failure, until the behaviour is chosen again. */
  private thread: BehaviourThread | null;
  private awaited: { readonly kind: 'loaded' | 'setpoints'; readonly sinceS: number } | null = null;
  /** Null until the first call since the behaviour was chosen. */
  private calls: { readonly firstS: number; readonly lastS: number } | null = null;

  /** Returns once the file has loaded, and throws if it cannot be. */
  constructor(
    readonly file: string,
    private readonly options: BehaviourOptions,
  ) {
    this.path = resolve(file);
    if (!BEHAVIOUR_FILE.test(file))
      throw new UserError(`The behaviour ${file} must be a JavaScript or TypeScript file, such as chase.ts.`);
    if (!statSync(this.path, { throwIfNoEntry: false })?.isFile())
      throw new UserError(`Cannot read the behaviour ${file}: there is no such file.`);
    this.thread = this.startThread();
    const reply = this.thread.reply(LOAD_WITHIN_S);
    if (reply?.kind === 'loaded') return;
    this.close();
    throw new UserError(`The behaviour ${file} ${reply?.kind === 'failed' ? reply.problem : NOT_LOADED}`);
  }

  /** This tick's actions: the behaviour's answer if one has come, and the operator's, with `follow` starting it. */
  admit(actions: readonly RigAction[], timeS: number): readonly RigAction[] {
    const heard = this.hear(timeS);
    if (!heard && actions.length === 0) return actions;
    if (actions.some(startsBehaviour)) this.calls = null;
    const asked = actions.map((action): RigAction =>
      startsBehaviour(action) ? { kind: 'start-behaviour' } : action,
    );
    return heard ? [heard, ...asked] : asked;
  }

  /** After each tick. It asks again only once the last call has been answered. */
  observe(config: ControlConfig, state: ControlState, timeS: number): void {
    if (this.awaited || !runsBehaviour(state)) return;
    if (!this.thread) {
      this.thread = this.startThread();
      this.awaited = { kind: 'loaded', sinceS: timeS };
      return;
    }
    const { firstS, lastS } = this.calls ?? { firstS: timeS, lastS: timeS };
    if (this.calls && Math.floor((timeS - firstS) / PERIOD_S) === Math.floor((lastS - firstS) / PERIOD_S))
      return;
    const estimate = behaviourEstimateOf(config, state, { timeS: timeS - firstS, dtS: timeS - lastS });
    if (estimate.heldBackBy) this.heldBackS += estimate.dtS;
    this.thread.ask(estimate);
    this.calls = { firstS, lastS: timeS };
    this.awaited = { kind: 'setpoints', sinceS: timeS };
  }

  close(): void {
    this.thread?.close();
    this.thread = null;
  }

  private startThread(): BehaviourThread {
    const { say = (text) => console.error(text) } = this.options;
    return new BehaviourThread(this.path, (text) => say(printable(text)));
  }

  private hear(timeS: number): RigAction | null {
    const reply = this.awaitedReply(timeS);
    if (!reply) return null;
    this.awaited = null;
    if (reply.kind === 'loaded') return null;
    if (reply.kind === 'setpoints') return { kind: 'behaviour', setpoints: reply.setpoints };
    // Whatever it remembers may be what went wrong, and a thread in an endless loop would keep a core busy.
    this.close();
    const reason = printable(`The behaviour ${basename(this.path)} ${reply.problem}`);
    this.failure ??= reason;
    return { kind: 'behaviour-failed', reason };
  }

  private awaitedReply(timeS: number): Reply | null {
    const { awaited, thread } = this;
    if (!awaited || !thread) return null;
    const { lockstep } = this.options;
    const loads = awaited.kind === 'loaded';
    const withinS = loads ? LOAD_WITHIN_S : ANSWER_WITHIN_S[lockstep ? 'lockstep' : 'real'];
    const reply = thread.reply(lockstep ? withinS : 0);
    if (reply || (!lockstep && timeS - awaited.sinceS < withinS)) return reply;
    const hung = `gave no answer in ${withinS} s. Look for an endless loop, a wait, or too much work in one call.`;
    return { kind: 'failed', problem: loads ? NOT_LOADED : hung };
  }
}
