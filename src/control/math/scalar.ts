export const TURN_RAD = 2 * Math.PI;
export const GRAVITY_MPS2 = 9.80665;

export const clamp = (value: number, min: number, max: number): number =>
  value < min ? min : value > max ? max : value;

/** The same direction, between -pi and pi. */
export const wrapAngle = (angleRad: number): number => angleRad - TURN_RAD * Math.round(angleRad / TURN_RAD);

export const toRad = (angleDeg: number): number => (angleDeg * Math.PI) / 180;
export const toDeg = (angleRad: number): number => (angleRad * 180) / Math.PI;

/** One step of a first-order lag. Stable for any step, and for a lag of zero. */
export const lagToward = (value: number, target: number, lagS: number, dtS: number): number =>
  lagS > 0 ? value + (target - value) * (1 - Math.exp(-dtS / lagS)) : target;

export const moveToward = (value: number, target: number, maxStep: number): number =>
  value + clamp(target - value, -maxStep, maxStep);

/** A lag never quite reaches zero, and the tiny numbers on the way there are slow to compute with. */
export const settle = (value: number): number => (Math.abs(value) < 1e-9 ? 0 : value);
