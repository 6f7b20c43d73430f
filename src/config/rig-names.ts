// The fixed words and limits of the rig file, which its schema and the set-up commands share.

export const RIG_FORMAT = 1;
export const MAX_TRIM_US = 400;
export const THRUSTER_KINDS = ['reversible', 'forward-only', 'brake-first'] as const;
export const CHIP_AXES = ['+x', '-x', '+y', '-y', '+z', '-z'] as const;
export const DEVICE_TYPES = {
  imu: ['mpu6050', 'bno055', 'none'],
  tracker: ['pixy2', 'huskylens', 'camera', 'json-lines', 'none'],
  position: ['nmea', 'camera', 'json-lines'],
  compass: ['auto', 'qmc5883l', 'qmc5883p', 'hmc5883l', 'ist8310', 'ak8963', 'bno055', 'none'],
} as const;

/** A key of `[gamepad.mapping]`, and the control that it stands for. */
export const PAD_KEYS = {
  left_x: 'leftX',
  left_y: 'leftY',
  right_x: 'rightX',
  right_y: 'rightY',
  left_trigger: 'leftTrigger',
  right_trigger: 'rightTrigger',
  dpad_x: 'dpadX',
  dpad_y: 'dpadY',
  a: 'a',
  b: 'b',
  x: 'x',
  y: 'y',
  left_bumper: 'leftBumper',
  right_bumper: 'rightBumper',
  back: 'back',
  start: 'start',
  dpad_up: 'dpadUp',
  dpad_down: 'dpadDown',
  dpad_left: 'dpadLeft',
  dpad_right: 'dpadRight',
} as const;
