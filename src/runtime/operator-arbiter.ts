import type { Action, Controls, OperatorInput, RigAction } from '../control/inputs.js';
import { isPage, titleOf } from '../control/operator-names.js';
import { capitalised } from '../control/sentences.js';
import type { Clock } from '../hardware/host.js';
import type { Operator } from '../hardware/operator.js';
import {
  checkAction,
  checkOptions,
  cleanControls,
  cleanReason,
  holdsThrust,
  isAtRest,
} from './operator-input.js';
import type { SlotOptions } from './types.js';

interface OperatorSlot extends SlotOptions {
  readonly name: string;
  arrivedAtS: number;
  arrivedArmed: boolean;
  heldSinceArrival: boolean;
  /** Held when somebody else armed the craft, and not let go since. */
  heldSinceArming: boolean;
  refusedAtS: number;
  /** As the operator last set them. */
  controls: Controls;
  input: OperatorInput;
}

export interface ArbiterListener {
  /** Something that must not wait for the next tick. */
  urgent(): void;
  refused(text: string): void;
  /** Whether this is a simulation that has been paused. */
  isPaused?(): boolean;
  /** Somebody has taken the controls from a program. */
  tookOver(text: string): void;
  /** A stop that changes no mode, so the controller makes no event of it. */
  stoppedWhileDisarmed?(reason: string): void;
}

const NOBODY: OperatorInput = {
  present: false,
  reason: 'Nobody is at the controls. Plug in a gamepad, or open the cockpit.',
};
const NO_ACTIONS: readonly RigAction[] = [];
// More than any hand can make in one tick.
const MAX_ACTIONS = 32;
// Time for a pad to say where its controls are.
const ARRIVAL_S = 0.5;
// A program may repeat an order many times a second, and is told only this often.
const REFUSE_EVERY_S = 2;
const ORDERS: readonly RigAction['kind'][] = ['mode', 'goto', 'steer'];

/**
 * Decides whose controls reach the craft: whoever armed it drives, a person may take over from a program,
 * and anyone may stop it.
 */
export class OperatorArbiter {
  private readonly present = new Set<OperatorSlot>();
  private driver: OperatorSlot | null = null;
  private armed = false;
  /** The driver's departure, kept until a tick has seen it. */
  private departure: OperatorInput | null = null;
  /** Once a person has stepped in, a demonstration never arms or steers again. */
  private demonstrationOver = false;
  /** Once a person has taken over, no program drives until the craft has been disarmed, even if they are lost. */
  private programsBarred = false;
  private actions: RigAction[] = [];
  private overflowed = false;

  constructor(
    private readonly clock: Clock,
    private readonly listener: ArbiterListener,
  ) {}

  get driverName(): string | null {
    return this.driver?.input.present ? this.driver.name : null;
  }

  addOperator(name: string, options: SlotOptions = {}): Operator {
    checkOptions(name, options);
    const slot: OperatorSlot = {
      ...options,
      name,
      input: NOBODY,
      controls: cleanControls(),
      arrivedAtS: 0,
      arrivedArmed: false,
      heldSinceArrival: false,
      heldSinceArming: false,
      refusedAtS: -Infinity,
    };
    return {
      move: (controls) => this.move(slot, cleanControls(controls)),
      act: (action) => this.act(slot, checkAction(action)),
      leave: (reason) => {
        if (this.leave(slot, cleanReason(reason) ?? `${capitalised(titleOf(name))} has left the controls.`))
          this.listener.urgent();
      },
    };
  }

  /** An action that comes from the rig or the command line, not from an operator. */
  enqueue(action: RigAction): void {
    if (this.actions.length < MAX_ACTIONS || action.kind === 'stop') this.actions.push(action);
    else if (!this.overflowed) {
      // Once a tick, so that a flood of actions does not become a flood of events.
      this.overflowed = true;
      this.listener.refused(
        `More than ${MAX_ACTIONS} actions came in one tick, so "${action.kind}" and those after it were dropped, ` +
          'except for a stop. Send fewer at a time.',
      );
    }
  }

  drain(timeS: number): { operator: OperatorInput; actions: readonly RigAction[] } {
    for (const slot of this.present) {
      if (slot.timeoutS !== undefined && slot.input.present && timeS - slot.input.heardAtS > slot.timeoutS) {
        this.leave(
          slot,
          `Nothing was heard from ${titleOf(slot.name)} for ${slot.timeoutS} s. Check its connection.`,
        );
      }
    }
    if (!this.taken && !this.driver?.input.present)
      this.driver = [...this.present].at(-1) ?? (this.driver?.transient ? null : this.driver);
    const operator = this.departure ?? this.driver?.input ?? NOBODY;
    this.departure = null;
    if (this.actions.length === 0) return { operator, actions: NO_ACTIONS };
    const { actions } = this;
    this.actions = [];
    this.overflowed = false;
    return { operator, actions };
  }

  setArmed(armed: boolean): void {
    if (armed && !this.armed)
      for (const slot of this.present) slot.heldSinceArming = holdsThrust(slot.controls);
    this.armed = armed;
    this.programsBarred &&= armed;
  }

  /** Armed, or about to be: the sticks which the arming check sees must be those of whoever pressed Start. */
  get taken(): boolean {
    return this.armed || (this.actions.length > 0 && this.actions.some((action) => action.kind === 'arm'));
  }

  private move(slot: OperatorSlot, controls: Controls): void {
    const nowS = this.clock.nowS();
    const held = !isAtRest(controls);
    if (!slot.input.present) Object.assign(slot, { arrivedAtS: nowS, arrivedArmed: this.armed });
    const thrusts = holdsThrust(controls);
    const startsThrust = thrusts && !holdsThrust(slot.controls);
    slot.controls = controls;
    slot.heldSinceArming &&= thrusts;
    slot.heldSinceArrival = held && (slot.heldSinceArrival || nowS - slot.arrivedAtS < ARRIVAL_S);
    // A pad that comes back to an armed craft skips the arming check, so its controls count once they have been at rest.
    const unchecked =
      this.armed && slot.arrivedArmed && slot === this.driver && slot.mayArriveHeld && slot.heldSinceArrival;
    slot.input = { present: true, controls: unchecked ? cleanControls() : controls, heardAtS: nowS };
    this.present.add(slot);
    if (held && !this.claim(slot, thrusts) && slot.transient && startsThrust) this.refuse(slot);
  }

  private act(slot: OperatorSlot, action: Action): void {
    if (slot.input.present) this.move(slot, slot.controls);
    else if (action.kind !== 'stop' || !slot.transient) this.move(slot, cleanControls());
    if (action.kind === 'stop') {
      if (!slot.yields) this.demonstrationOver = true;
      if (!this.armed) this.listener.stoppedWhileDisarmed?.(action.reason ?? 'Stopped by the operator.');
      this.enqueue(action);
      this.listener.urgent();
      return;
    }
    // Kept until time ran again, it would surprise whoever had long forgotten the press.
    if (slot.person && !slot.yields && this.listener.isPaused?.()) {
      this.listener.refused(
        'Cannot do that while the simulation is paused. Press Play (P in the terminal) first.',
      );
      return;
    }
    const isOrder = ORDERS.includes(action.kind);
    const isSetting = !isOrder && action.kind !== 'arm';
    if ((isSetting && this.driver?.yields) || this.claim(slot, isOrder)) this.enqueue(action);
    else this.refuse(slot);
  }

  private refuse(slot: OperatorSlot): void {
    const { driver } = this;
    if (!driver || slot.yields) return;
    const nowS = this.clock.nowS();
    if (!slot.person && nowS - slot.refusedAtS < REFUSE_EVERY_S) return;
    slot.refusedAtS = nowS;
    const how = slot.person && !driver.person ? 'drive by hand or choose a mode' : 'stop the craft';
    const who = driver.input.present ? 'is driving' : 'took the controls';
    const other = isPage(slot.name) && isPage(driver.name) ? 'another one' : titleOf(slot.name);
    this.listener.refused(`${capitalised(titleOf(driver.name))} ${who}. To take over with ${other}, ${how}.`);
  }

  /** `drives` is false for what leaves the craft's course alone, such as aiming the camera or pressing Start. */
  private claim(slot: OperatorSlot, drives: boolean): boolean {
    if (slot.yields && this.demonstrationOver) return false;
    const last = this.driver;
    if (slot === last) return true;
    if (!this.taken) {
      this.driver = slot;
      return true;
    }
    if (slot.yields || (this.programsBarred && !slot.person)) return false;
    const program = last && !last.person ? last : null;
    // A craft that has lost its driver may still be armed, and then anyone may take it.
    const isFree = !last?.input.present || last.yields;
    if (!isFree && !(program && slot.person && drives)) return false;
    this.demonstrationOver = true;
    this.driver = slot;
    // A takeover skips the arming check, and these controls would not have passed it.
    if (slot.mayArriveHeld && slot.heldSinceArrival) {
      this.enqueue({
        kind: 'stop',
        reason: `${capitalised(titleOf(slot.name))} was connected with a control held.`,
      });
    } else if (slot.heldSinceArming && last?.input.present) {
      this.enqueue({
        kind: 'stop',
        reason: `A control of ${titleOf(slot.name)} was held as the craft was armed.`,
      });
    } else if (program?.input.present) {
      this.actions = this.actions.filter(({ kind }) => !ORDERS.includes(kind));
      this.programsBarred = slot.person ?? false;
      this.listener.tookOver(
        `${capitalised(titleOf(slot.name))} has taken over from ${titleOf(program.name)}.`,
      );
    }
    return true;
  }

  /** True when the craft has just lost its driver. */
  private leave(slot: OperatorSlot, reason: string): boolean {
    const wasPresent = this.present.delete(slot);
    slot.input = { present: false, reason };
    this.driver ??= slot;
    if (!wasPresent || slot !== this.driver || !this.taken) return false;
    this.departure = slot.input;
    return true;
  }
}
