import type { DrivingMode } from '../control/inputs.js';
import { UserError } from '../errors.js';
import type { Rig } from '../runtime/types.js';
import type { SimRadio } from './devices/rc/radio.js';
import type { SimOperator } from './operator.js';
import type { StepEntry } from './scenario/schema.js';
import type { Workbench } from './workbench.js';

// A switch that is already where it is wanted must go away for this long and come back.
const ARM_FLICK_S = 0.1;
const MODE_FLICK_S = 0.25;

function positionOf({ config: { modes } }: SimRadio, mode: DrivingMode): number {
  if (modes.includes(mode)) return modes.indexOf(mode);
  throw new UserError(`The radio's switch has ${modes.join(', ')}, but not ${mode}. Add it to rc.modes.`);
}

/** A scenario is played on the radio if it is about the radio, or else if the radio has the controls for it. */
export function suitsRadio(radio: SimRadio, steps: readonly StepEntry[]): boolean {
  const { modes, thrust: throttle } = radio.config;
  if (steps.some(({ fault }) => fault?.startsWith('radio-'))) {
    for (const { mode } of steps) if (mode) positionOf(radio, mode);
    return true;
  }
  return steps.every(
    ({ mode, keys, fly_through, fault, thrust = 0 }) =>
      (mode === undefined || modes.includes(mode)) &&
      (thrust >= 0 || throttle.centreUs !== null) &&
      !(keys ?? fly_through ?? fault?.startsWith('pad-')),
  );
}

/** Switches the simulated transmitter on, so that all it does reaches the controller as the receiver's bytes. */
export function radioOperator({ radio, clock }: Workbench, { hardware }: Rig): SimOperator {
  if (!radio) throw new UserError('The rig has no radio to operate. Add [rc] to the rig file.');
  const { deadZone } = radio.config;
  const switches = { armed: false, mode: 0 };
  const setArm = (on: boolean) => radio.armSwitch((switches.armed = on));
  const setMode = (position: number) => radio.modeSwitch((switches.mode = position));
  // Scenarios are written for the pad's sticks, so each must ask here for as much as it would there.
  function deflection(padStick = 0): number {
    const share = (Math.abs(padStick) - hardware.gamepad.deadZone) / (1 - hardware.gamepad.deadZone);
    return share > 0 ? Math.sign(padStick) * (deadZone + share * (1 - deadZone)) : 0;
  }
  const flicks: Partial<Record<keyof typeof switches, () => void>> = {};
  radio.power(true);
  return {
    arm() {
      flicks.armed?.();
      if (switches.armed) flicks.armed = clock.after(ARM_FLICK_S, () => setArm(true));
      setArm(!switches.armed);
    },
    stop() {
      flicks.armed?.();
      setArm(false);
    },
    choose(mode: DrivingMode) {
      const position = positionOf(radio, mode);
      flicks.mode?.();
      const isThere = position === switches.mode;
      if (isThere) flicks.mode = clock.after(MODE_FLICK_S, () => setMode(position));
      setMode(isThere ? Number(position === 0) : position);
    },
    move: ({ thrust, turn, aimPan, aimTilt } = {}) =>
      radio.sticks({
        thrust: deflection(thrust),
        turn: -deflection(turn),
        pan: -deflection(aimPan),
        tilt: deflection(aimTilt),
      }),
    keepAlive: () => undefined,
  };
}
