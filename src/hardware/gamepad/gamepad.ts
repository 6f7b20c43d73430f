import type { Action } from '../../control/inputs.js';
import type { GamepadConfig } from '../config.js';
import type { Cancel, Host } from '../host.js';
import type { Operator } from '../operator.js';
import { layoutFor } from './layouts.js';
import { type PadButton, PadState } from './pad-state.js';
import { watchPad } from './watch.js';

const ACTIONS: Partial<Record<PadButton, Action>> = {
  start: { kind: 'arm' },
  b: { kind: 'stop' },
  x: { kind: 'mode', mode: 'manual' },
  y: { kind: 'mode', mode: 'stabilized' },
  a: { kind: 'mode', mode: 'follow' },
  back: { kind: 'mode', mode: 'return' },
  dpadUp: { kind: 'mode', mode: 'seek' },
  dpadRight: { kind: 'mode', mode: 'path' },
  dpadDown: { kind: 'mode', mode: 'hold' },
};

// What must never happen by a slip of the thumb needs a long press.
const HOLDS: Partial<Record<PadButton, { readonly forS: number; readonly action: Action }>> = {
  b: { forS: 3, action: { kind: 'reset' } },
  dpadLeft: { forS: 2, action: { kind: 'set-home' } },
};

/** Drives an operator from a gamepad. The operator is moved only when the pad speaks: control judges its silence. */
export function startGamepad(config: GamepadConfig, host: Host, operator: Operator): Cancel {
  /** Null while there is no pad that may drive. */
  let pad: PadState | null = null;
  const holds = new Map<PadButton, Cancel>();

  const beginHold = (button: PadButton): void => {
    const hold = HOLDS[button];
    if (!hold) return;
    holds.get(button)?.();
    holds.set(
      button,
      host.clock.after(hold.forS, () => operator.act(hold.action)),
    );
  };
  const endReleasedHolds = (): void => {
    for (const [button, cancel] of holds) {
      if (pad?.isDown(button)) continue;
      cancel();
      holds.delete(button);
    }
  };
  const forgetPad = (): void => {
    pad = null;
    endReleasedHolds();
  };
  const absent = (reason: string): void => {
    forgetPad();
    operator.leave(reason);
  };

  const stopWatching = watchPad(config, host, {
    connected(_path, identity) {
      const { bindings, problem } = layoutFor(identity, config);
      if (problem !== null) {
        absent(problem);
        return;
      }
      pad = new PadState(bindings, config.deadZone);
      // A pipe need not say where its controls are, and its first record may be the press of Start.
      operator.move();
    },

    events(events) {
      if (!pad) return;
      const pressed = new Set<PadButton>();
      for (const event of events) {
        for (const button of pad.apply(event)) {
          // An initial record is no press. But one that shows B down may stand for a stop that was lost.
          if (event.initial && button !== 'b') continue;
          pressed.delete(button);
          pressed.add(button);
          if (!event.initial) beginHold(button);
        }
      }
      endReleasedHolds();
      // The sticks go first, so that arming is judged by where they are now.
      operator.move(pad.controls());
      for (const button of pressed) if (ACTIONS[button]) operator.act(ACTIONS[button]);
    },

    absent,
  });

  return () => {
    forgetPad();
    stopWatching();
  };
}
