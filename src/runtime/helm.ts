import type { Action, Controls, OperatorInput } from '../control/inputs.js';
import type { Clock } from '../hardware/host.js';
import type { Operator } from '../hardware/operator.js';
import { checkAction, checkOptions, cleanControls, cleanReason, isAtRest } from './operator-input.js';
import type { OperatorOptions } from './types.js';

interface SeatOptions extends OperatorOptions {
  /** A pad, whose axes may be numbered wrongly and so look held from the moment that it is plugged in. */
  readonly mayArriveHeld?: boolean;
}

interface Seat extends SeatOptions {
  readonly name: string;
  arrivedAtS: number;
  heldSinceArrival: boolean;
  input: OperatorInput;
}

export interface HelmListener {
  /** Something that must not wait for the next tick. */
  urgent(): void;
  refused(text: string): void;
}

const NOBODY: OperatorInput = {
  present: false,
  reason: 'Nobody is at the controls: plug in a gamepad or open the cockpit.',
};
const NO_ACTIONS: readonly Action[] = [];
// More than any hand can make in one tick.
const MAX_ACTIONS = 32;
// Time for a pad to say where its controls are.
const ARRIVAL_S = 0.5;

/** Decides whose controls reach the craft: whoever armed it drives, and anyone may stop it. */
export class Helm {
  private readonly present = new Set<Seat>();
  private driver: Seat | null = null;
  private armed = false;
  /** The driver's departure, kept until a tick has seen it. */
  private departure: OperatorInput | null = null;
  /** Once a person has stepped in, a demonstration never arms or steers again. */
  private demonstrationOver = false;
  private actions: Action[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly listener: HelmListener,
  ) {}

  get driverName(): string | null {
    return this.driver?.input.present ? this.driver.name : null;
  }

  addOperator(name: string, options: SeatOptions = {}): Operator {
    checkOptions(name, options);
    const seat: Seat = { ...options, name, input: NOBODY, arrivedAtS: 0, heldSinceArrival: false };
    return {
      move: (controls) => this.move(seat, cleanControls(controls)),
      act: (action) => this.act(seat, checkAction(action)),
      leave: (reason) => {
        if (this.leave(seat, cleanReason(reason) ?? `The ${name} has left the controls.`))
          this.listener.urgent();
      },
    };
  }

  /** An action that comes from the rig or the command line, not from an operator. */
  enqueue(action: Action): void {
    if (this.actions.length < MAX_ACTIONS || action.kind === 'stop') this.actions.push(action);
  }

  drain(timeS: number): { operator: OperatorInput; actions: readonly Action[] } {
    for (const seat of this.present) {
      if (seat.timeoutS !== undefined && seat.input.present && timeS - seat.input.heardAtS > seat.timeoutS) {
        this.leave(
          seat,
          `Nothing was heard from the ${seat.name} for ${seat.timeoutS} s: check its connection.`,
        );
      }
    }
    if (!this.taken && !this.driver?.input.present) this.driver = [...this.present].at(-1) ?? this.driver;
    const operator = this.departure ?? this.driver?.input ?? NOBODY;
    this.departure = null;
    if (this.actions.length === 0) return { operator, actions: NO_ACTIONS };
    const { actions } = this;
    this.actions = [];
    return { operator, actions };
  }

  setArmed(armed: boolean): void {
    this.armed = armed;
  }

  // From the press of Start, so that the sticks which the arming check sees are those of whoever pressed it.
  private get taken(): boolean {
    return this.armed || (this.actions.length > 0 && this.actions.some((action) => action.kind === 'arm'));
  }

  private move(seat: Seat, controls: Controls): void {
    const nowS = this.clock.nowS();
    const held = !isAtRest(controls);
    if (!seat.input.present) seat.arrivedAtS = nowS;
    seat.heldSinceArrival = held && (seat.heldSinceArrival || nowS - seat.arrivedAtS < ARRIVAL_S);
    seat.input = { present: true, controls, heardAtS: nowS };
    this.present.add(seat);
    if (held) this.claim(seat);
  }

  private act(seat: Seat, action: Action): void {
    this.move(seat, seat.input.present ? seat.input.controls : cleanControls());
    if (action.kind === 'stop') {
      if (!seat.yields) this.demonstrationOver = true;
      this.enqueue(action);
      this.listener.urgent();
      return;
    }
    const isSetting = action.kind !== 'arm' && action.kind !== 'mode';
    if ((isSetting && this.driver?.yields) || this.claim(seat)) this.enqueue(action);
    else if (this.driver && !seat.yields) {
      this.listener.refused(
        `The ${this.driver.name} is driving: stop the craft to take over from the ${seat.name}.`,
      );
    }
  }

  private claim(seat: Seat): boolean {
    if (seat.yields && this.demonstrationOver) return false;
    if (seat === this.driver) return true;
    if (this.taken && (seat.yields || !this.driver?.yields)) return false;
    if (this.taken) this.demonstrationOver = true;
    // A takeover skips the arming check, and this pad would not have passed it.
    if (this.taken && seat.mayArriveHeld && seat.heldSinceArrival) {
      this.enqueue({ kind: 'stop', reason: `The ${seat.name} was plugged in with a control held.` });
    }
    this.driver = seat;
    return true;
  }

  /** True when the craft has just lost its driver. */
  private leave(seat: Seat, reason: string): boolean {
    const wasPresent = this.present.delete(seat);
    seat.input = { present: false, reason };
    this.driver ??= seat;
    if (!wasPresent || seat !== this.driver || !this.taken) return false;
    this.departure = seat.input;
    return true;
  }
}
