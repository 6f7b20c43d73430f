import type { ControlConfig } from '../control/config.js';
import type { TelemetryFrame } from './messages.js';

const FROZEN = 'The computer is frozen, so the controller is not running.';
const BOARD_STOPS = 'With the twinhelm firmware, the board stops the thrusters by itself.';

/** A frozen controller cannot say that it is frozen, and what it said last is not true any more. */
export function whileFrozen(frame: TelemetryFrame, { hasThrusters }: ControlConfig): TelemetryFrame {
  const { telemetry } = frame;
  const reason = hasThrusters ? `${FROZEN} ${BOARD_STOPS}` : FROZEN;
  return {
    ...frame,
    frozen: true,
    arming: { obstacle: reason, refusal: null, lastStop: null },
    homing: frame.homing && { ...frame.homing, vectors: null },
    telemetry: {
      ...telemetry,
      mode: 'disarmed',
      armed: false,
      ready: false,
      reason,
      warnings: [],
      marker: null,
      lock: 'off',
      command: { ...telemetry.command, armed: false, left: 0, right: 0, lock: 'off' },
    },
  };
}
