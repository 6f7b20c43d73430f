import type { Controls } from '../../control/inputs.js';
import type { PadControl } from '../config.js';
import type { PadEvent } from './joydev.js';
import type { Bindings } from './layouts.js';

const BUTTONS = ['a', 'b', 'x', 'y', 'back', 'start', 'dpadUp', 'dpadRight', 'dpadDown', 'dpadLeft'] as const;
export type PadButton = (typeof BUTTONS)[number];

// A trigger rests at -1, but can read 0, which is half pressed, until it first moves. It is believed
// once it has been this far from 0.
const TRIGGER_PROOF = 0.25;

/** Where every control of one pad is. */
export class PadState {
  private readonly values = new Map<PadControl, number>();
  private readonly controlsByInput = new Map<number, PadControl[]>();

  constructor(
    private readonly bindings: Bindings,
    private readonly deadZone: number,
  ) {
    for (const [control, binding] of Object.entries(bindings)) {
      const key = keyOf(binding);
      this.controlsByInput.set(key, [...(this.controlsByInput.get(key) ?? []), control as PadControl]);
    }
  }

  /** Returns the buttons that the event puts down. */
  apply(event: PadEvent): PadButton[] {
    const controls = this.controlsByInput.get(keyOf(event)) ?? [];
    // A pad sends only changes, so a button's own record is a press even if its release was missed.
    const changed = event.kind === 'button' && !event.initial ? controls : [];
    const wereUp = BUTTONS.filter((button) => !this.isDown(button) || changed.includes(button));
    for (const control of controls) {
      const inverted = this.bindings[control]?.inverted;
      const value = !inverted ? event.value : event.kind === 'axis' ? -event.value : 1 - event.value;
      const travels = event.kind === 'axis' && /Trigger|Bumper/.test(control);
      if (!travels) this.values.set(control, value);
      else if (this.values.has(control) || Math.abs(value) > TRIGGER_PROOF)
        this.values.set(control, (value + 1) / 2);
    }
    return wereUp.filter((button) => this.isDown(button));
  }

  isDown(button: PadButton): boolean {
    if (this.value(button) > 0.5) return true;
    if (button === 'dpadUp') return this.value('dpadY') < -0.5;
    if (button === 'dpadDown') return this.value('dpadY') > 0.5;
    if (button === 'dpadLeft') return this.value('dpadX') < -0.5;
    return button === 'dpadRight' && this.value('dpadX') > 0.5;
  }

  controls(): Controls {
    // The pad counts right and down as positive; the craft, left and forward.
    return {
      thrust: this.shape(-this.value('leftY')),
      turn: this.shape(-this.value('leftX')),
      leftKey: this.shape(Math.max(this.value('leftBumper'), this.value('leftTrigger'))),
      rightKey: this.shape(Math.max(this.value('rightBumper'), this.value('rightTrigger'))),
      aimPan: this.shape(-this.value('rightX')),
      aimTilt: this.shape(-this.value('rightY')),
    };
  }

  private value(control: PadControl): number {
    return this.values.get(control) ?? 0;
  }

  /** Zero inside the dead zone, and from there smoothly up to full. */
  private shape(value: number): number {
    const beyond = Math.abs(value) - this.deadZone;
    return beyond > 0 ? (Math.sign(value) * beyond) / (1 - this.deadZone) : 0;
  }
}

const keyOf = ({ kind, number }: Pick<PadEvent, 'kind' | 'number'>): number =>
  2 * number + (kind === 'axis' ? 1 : 0);
