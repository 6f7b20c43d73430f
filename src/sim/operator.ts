import type { Controls, DrivingMode } from '../control/inputs.js';
import type { Status } from '../control/outputs.js';
import type { Operator } from '../hardware/operator.js';
import type { SimButton, SimPad } from './devices/pad.js';
import type { StepEntry } from './scenario/schema.js';

/** A simulated person at the controls. Each call returns at once. */
export interface SimOperator {
  arm(): void;
  stop(): void;
  choose(mode: DrivingMode): void;
  /** Controls that are left out go to rest. */
  move(controls?: Partial<Controls>): void;
  /** Shows that somebody is still there, and changes nothing. */
  keepAlive(): void;
}

// Every simulated sensor has started by then, unless it is broken.
const SENSORS_START_WITHIN_S = 5;
// Time to let go of a boat and pick up the pad.
const AFLOAT_FOR_S = 6;

/** A careful operator lets the sensors start before arming, though the craft would arm without them. */
export const isTimeToArm = ({ ready, sensors, timeS }: Status, afloat = false): boolean =>
  ready &&
  (!afloat || timeS >= AFLOAT_FOR_S) &&
  (timeS > SENSORS_START_WITHIN_S || Object.values(sensors).every(({ state }) => state !== 'fault'));

const MODE_BUTTONS: Partial<Record<DrivingMode, SimButton>> = {
  manual: 'x',
  stabilized: 'y',
  follow: 'a',
  return: 'back',
  seek: 'dpadUp',
  path: 'dpadRight',
  hold: 'dpadDown',
};

function buttonFor(pad: SimPad, mode: DrivingMode): SimButton | null {
  const button = MODE_BUTTONS[mode];
  return button && pad.has(button) ? button : null;
}

/** Whether the pad has a control for all that these steps do. A rig's own mapping may have taken some away. */
export const suitsPad = (pad: SimPad, steps: readonly StepEntry[]): boolean =>
  steps.every(
    ({ mode, thrust, turn, keys, fly_through: points }) =>
      (!mode || buttonFor(pad, mode)) &&
      (!thrust || pad.has('leftY')) &&
      (!turn || pad.has('leftX')) &&
      (!(keys ?? points) || (pad.has('leftBumper') && pad.has('rightBumper'))),
  );

/** Uses the simulated gamepad, so that all it does reaches the controller as joydev records. */
export function padOperator(pad: SimPad): SimOperator {
  const held = { leftBumper: false, rightBumper: false };
  function key(bumper: keyof typeof held, down: boolean): void {
    if (down === held[bumper]) return;
    held[bumper] = down;
    if (down) pad.hold(bumper);
    else pad.release(bumper);
  }
  return {
    arm: () => pad.press('start'),
    stop: () => pad.press('b'),
    choose(mode) {
      const button = buttonFor(pad, mode);
      if (!button)
        throw new RangeError(
          `No button chooses ${mode}. Choose it in a scenario's step, or with craft.addOperator().`,
        );
      pad.press(button);
    },
    move({ thrust = 0, turn = 0, aimPan = 0, aimTilt = 0, leftKey = 0, rightKey = 0 } = {}) {
      pad.sticks({ thrust, turn, aimPan, aimTilt });
      key('leftBumper', leftKey === 1);
      key('rightBumper', rightKey === 1);
      pad.triggers(leftKey < 1 ? leftKey : 0, rightKey < 1 ? rightKey : 0);
    },
    // A tap on this button does nothing. Only a long press sets home.
    keepAlive: () => pad.press('dpadLeft'),
  };
}

/** Drives as a program does, and so can choose every mode. */
export function programOperator(operator: Operator): SimOperator {
  let controls: Partial<Controls> = {};
  operator.move();
  return {
    arm: () => operator.act({ kind: 'arm' }),
    stop: () => operator.act({ kind: 'stop' }),
    choose: (mode) => operator.act({ kind: 'mode', mode }),
    move: (next = {}) => operator.move((controls = next)),
    keepAlive: () => operator.move(controls),
  };
}
