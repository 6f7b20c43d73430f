/** In the order that they run: the pad first, so that B works, the thrusters after the IMU, and the compass last, outdoors. */
export const STEP_NAMES = [
  'gamepad',
  'radio',
  'imu',
  'servos',
  'camera',
  'escs',
  'neutral',
  'thrusters',
  'compass',
] as const;
export type StepName = (typeof STEP_NAMES)[number];
