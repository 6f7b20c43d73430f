import type { Action } from '../../control/inputs.js';
import type { GamepadConfig } from '../config.js';
import type { Cancel, Host } from '../host.js';
import type { Operator } from '../operator.js';
import { layoutFor } from './layouts.js';
import { type PadButton, PadState } from './pad-state.js';
import { watchPad } from './watch.js';

const RESET_HOLD_S = 3;

const ACTIONS: Record<PadButton, Action> = {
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

/** Drives an operator from a gamepad. The operator is moved only when the pad speaks: control judges its silence. */
export function startGamepad(config: GamepadConfig, host: Host, operator: Operator): Cancel {
  let pad = new PadState({}, config.deadZone);
  let cancelReset: Cancel | null = null;

  const forgetReset = (): void => {
    cancelReset?.();
    cancelReset = null;
  };

  const stopWatching = watchPad(config.path, host, {
    connected(_path, identity) {
      pad = new PadState(layoutFor(identity, config.mapping).bindings, config.deadZone);
      // A pipe need not say where its controls are, and its first record may be the press of Start.
      operator.move();
    },

    events(events) {
      const pressed = new Set<PadButton>();
      for (const event of events) {
        for (const button of pad.apply(event)) {
          // An initial record is no press. But one that shows B down may stand for a stop that was lost.
          if (event.initial && button !== 'b') continue;
          pressed.delete(button);
          pressed.add(button);
          if (button === 'b' && !event.initial) {
            forgetReset();
            cancelReset = host.clock.after(RESET_HOLD_S, () => operator.act({ kind: 'reset' }));
          }
        }
      }
      if (!pad.isDown('b')) forgetReset();
      // The sticks go first, so that arming is judged by where they are now.
      operator.move(pad.controls());
      for (const button of pressed) operator.act(ACTIONS[button]);
    },

    absent(reason) {
      forgetReset();
      operator.leave(reason);
    },
  });

  return () => {
    forgetReset();
    stopWatching();
  };
}
