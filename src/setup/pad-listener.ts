import type { Controls } from '../control/inputs.js';
import type { GamepadConfig } from '../hardware/config.js';
import type { PadEvent } from '../hardware/gamepad/joydev.js';
import type { Bindings } from '../hardware/gamepad/layouts.js';
import { PadState } from '../hardware/gamepad/pad-state.js';
import { watchPad } from '../hardware/gamepad/watch.js';
import type { Cancel, Host, PadIdentity } from '../hardware/host.js';

/** Where one axis or button is, and has been since the last mark. */
export interface Travel extends Pick<PadEvent, 'kind' | 'number' | 'value'> {
  readonly start: number;
  readonly min: number;
  readonly max: number;
}

const CONTROL_NAMES: Record<keyof Controls, string> = {
  thrust: 'the left stick',
  turn: 'the left stick',
  leftKey: 'the left trigger or bumper',
  rightKey: 'the right trigger or bumper',
  aimPan: 'the right stick',
  aimTilt: 'the right stick',
};

const unmoved = ({ kind, number, value }: Pick<PadEvent, 'kind' | 'number' | 'value'>): Travel => ({
  kind,
  number,
  value,
  start: value,
  min: 0,
  max: 0,
});

/** Follows a pad's raw axes and buttons, before any layout gives them a meaning. */
export class PadListener {
  /** Why there is no pad; null while there is one. */
  absence: string | null = 'The gamepad has not answered. Check that it is connected and switched on.';
  path: string | null = null;
  identity: PadIdentity | null = null;
  readonly close: Cancel;
  private readonly inputs = new Map<string, Travel>();

  constructor(config: GamepadConfig, host: Host) {
    this.close = watchPad(config, host, {
      connected: (path, identity) => {
        this.absence = null;
        this.path = path;
        this.identity = identity;
        this.inputs.clear();
      },
      events: (events) => events.forEach((event) => this.note(event)),
      absent: (reason) => (this.absence = reason),
    });
  }

  travels(): Travel[] {
    return [...this.inputs.values()];
  }

  mark(): void {
    for (const [key, input] of this.inputs) this.inputs.set(key, unmoved(input));
  }

  /** Names a control that would seem to be held under these bindings; null if all are at rest. */
  notAtRest(bindings: Bindings, deadZone: number): string | null {
    const state = new PadState(bindings, deadZone);
    for (const input of this.inputs.values()) state.apply({ ...input, initial: true });
    const controls = state.controls();
    return Object.entries(CONTROL_NAMES).find(([key]) => controls[key as keyof Controls] !== 0)?.[1] ?? null;
  }

  private note(event: PadEvent): void {
    const key = `${event.kind} ${event.number}`;
    const { value, initial } = event;
    const was = this.inputs.get(key) ?? unmoved({ ...event, value: 0 });
    const moved = { ...was, value, min: Math.min(was.min, value), max: Math.max(was.max, value) };
    this.inputs.set(key, initial ? unmoved(event) : moved);
  }
}
