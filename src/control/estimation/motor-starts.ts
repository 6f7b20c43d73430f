import type { Pair } from '../model/thrust-curve.js';

// A cheap ESC has no sensor on its motor, and gives no thrust for a moment while it starts or reverses it.

interface Motor {
  /** The way that it last turned: 1 is ahead. */
  readonly direction: number;
  readonly drivenS: number;
  readonly idleS: number;
}

export interface MotorStarts {
  readonly left: Motor;
  readonly right: Motor;
}

// Typical of sensorless ESCs. After a shorter rest than the second, the propeller is still turning. A guess.
const STARTING_S = 0.35;
const FREEWHEEL_S = 0.25;

const AT_REST: Motor = { direction: 0, drivenS: 0, idleS: 0 };
export const MOTORS_AT_REST: MotorStarts = { left: AT_REST, right: AT_REST };

function stepMotor(last: Motor, throttle: number, dtS: number): Motor {
  const direction = Math.sign(throttle);
  if (direction !== 0)
    return { direction, drivenS: direction === last.direction ? last.drivenS + dtS : 0, idleS: 0 };
  if (last.direction === 0) return last;
  return {
    direction: last.idleS > FREEWHEEL_S ? 0 : last.direction,
    drivenS: last.drivenS,
    idleS: last.idleS + dtS,
  };
}

export const stepMotorStarts = (last: MotorStarts, throttles: Pair, dtS: number): MotorStarts => ({
  left: stepMotor(last.left, throttles.left, dtS),
  right: stepMotor(last.right, throttles.right, dtS),
});

const whileStarting = ({ direction, drivenS }: Motor, thrustN: number): number =>
  drivenS < STARTING_S && direction * thrustN >= 0 ? thrustN : 0;

/** The part of the modelled thrust that such an ESC would not give. */
export const startingThrustN = ({ left, right }: MotorStarts, thrustN: Pair): number =>
  whileStarting(left, thrustN.left) + whileStarting(right, thrustN.right);
