import type { Subscription } from 'rxjs';
import type { Action } from '../../control/inputs.js';
import { titleOf } from '../../control/operator-names.js';
import type { ControlEvent } from '../../control/outputs.js';
import { capitalised } from '../../control/sentences.js';
import { messageOf } from '../../errors.js';
import type { Operator } from '../../hardware/operator.js';
import type { CraftRuntime, Telemetry } from '../types.js';
import { ScriptInterrupted } from './pilot.js';
import { Waits } from './waits.js';

const NAME = 'script';
const CLOSED = 'The craft was closed.';

export type Condition = (telemetry: Telemetry) => unknown;

/** A script's hold on the controls: it gives orders, and notices when the craft is no longer the script's. */
export class Helm {
  private readonly operator: Operator;
  private readonly waits: Waits;
  private readonly watching: Subscription;
  /** Set once, by whatever took the craft from the script. */
  private interruption: ScriptInterrupted | null = null;
  /** From the script's own arming until the craft is disarmed. */
  private inCharge = false;
  private stopping = false;
  private present = true;
  private closed = false;
  private refusal: string | null = null;
  private orders = 0;

  constructor(private readonly craft: CraftRuntime) {
    this.operator = craft.addOperator(NAME);
    this.waits = new Waits(craft);
    this.watching = craft.events$.subscribe({
      next: (event) => this.hear(event),
      complete: () => {
        this.closed = true;
        this.interrupt('closed', CLOSED);
        this.waits.check(craft.telemetry());
      },
    });
    // Whoever presses stop may then pick the craft up, so a script that was yet to arm must not.
    this.watching.add(craft.disarmedStops$.subscribe((reason) => this.interrupt('stopped', reason)));
    this.watching.add(
      craft.telemetry$.subscribe((telemetry) => {
        // Only a script that is waiting for the craft counts as there, so one that hangs is in time a lost operator.
        if (this.present && this.waits.any) this.operator.move();
        this.waits.check(telemetry);
      }),
    );
  }

  /** Waits until something holds. `timeout` is the error for running out of time. */
  async watch(holds: Condition, withinS: number, timeout: (telemetry: Telemetry) => string): Promise<void> {
    this.checkInterruption();
    const deadlineS = this.craft.telemetry().timeS + withinS;
    await this.waits.add((telemetry) => {
      this.checkInterruption();
      if (holds(telemetry)) return true;
      if (telemetry.timeS < deadlineS) return false;
      throw new ScriptInterrupted('timeout', timeout(telemetry));
    });
  }

  /** Gives an order in place of the last. The condition that comes back is true once the order has been carried out. */
  order(actions: readonly Action[], isDone: Condition): Condition {
    this.checkInterruption();
    const { timeS: givenAtS, armed, operator } = this.craft.telemetry();
    if (armed && !this.inCharge) {
      const driver = operator === null ? 'Somebody else' : capitalised(titleOf(operator));
      throw new ScriptInterrupted(
        'refused',
        `${driver} armed the craft. Stop it, and let the script arm it.`,
      );
    }
    this.refusal = null;
    for (const action of actions) this.operator.act(action);
    const order = ++this.orders;
    let taken = false;
    return (telemetry) => {
      if (order !== this.orders) throw new ScriptInterrupted('replaced', 'The script gave another order.');
      if (telemetry.timeS <= givenAtS) return false;
      // Later refusals are other operators'.
      if (!taken && this.refusal !== null) throw new ScriptInterrupted('refused', this.refusal);
      taken = true;
      return isDone(telemetry);
    };
  }

  /** Gives the last order again, for one that runs out. */
  repeat(action: Action): void {
    this.operator.act(action);
  }

  stop(reason: string): void {
    this.checkInterruption();
    this.orders++;
    if (!this.inCharge) return;
    this.stopping = true;
    this.operator.act({ kind: 'stop', reason });
  }

  /** Hands the craft back, and waits until it is disarmed. With a failure, the rig's `operator_lost` decides how. */
  async release(failure: { error: unknown } | null): Promise<void> {
    const cutShort = this.interruption !== null;
    if (!failure && !cutShort) this.stop('The script has ended.');
    const wasInCharge = this.inCharge;
    this.interrupt('closed', 'The script has ended.');
    const settled = (holds: Condition) =>
      this.closed || holds(this.craft.telemetry())
        ? undefined
        : this.waits.add((telemetry) => this.closed || holds(telemetry));
    try {
      if (cutShort) await settled(({ mode }) => mode !== 'return');
      this.present = false;
      this.operator.leave(failure ? `The script has failed: ${messageOf(failure.error)}` : undefined);
      // In lockstep there is nobody who could end a hold.
      const isLockstep = () => this.craft.lockstep?.isStill() ?? false;
      if (wasInCharge) await settled(({ armed, mode }) => !armed || (isLockstep() && mode !== 'return'));
    } finally {
      this.watching.unsubscribe();
    }
  }

  private hear({ kind, text, mode, code, reason }: ControlEvent): void {
    if (kind === 'refused') this.refusal = text;
    if (kind === 'takeover' && this.inCharge) this.interrupt('takeover', text);
    if (kind !== 'mode' || code === undefined) return;
    const isOwn = code === 'chosen' || code === 'done' || (code === 'stopped' && this.stopping);
    if (this.inCharge && !isOwn) this.interrupt(code, reason ?? text);
    if (mode === 'disarmed') this.inCharge = this.stopping = false;
    else this.inCharge ||= this.craft.telemetry().operator === NAME;
  }

  private interrupt(code: ScriptInterrupted['code'], message: string): void {
    this.interruption ??= new ScriptInterrupted(code, message);
  }

  private checkInterruption(): void {
    if (this.interruption) throw this.interruption;
  }
}
