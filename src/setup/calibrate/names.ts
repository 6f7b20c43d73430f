/** In the order that they run: the pad first, so that B works, and the thrusters last, since they need the IMU. */
export const STEP_NAMES = ['gamepad', 'imu', 'servos', 'camera', 'escs', 'neutral', 'thrusters'] as const;
export type StepName = (typeof STEP_NAMES)[number];
