// The rig file's sensors.
import * as z from 'zod';
import { overheadCameraKeys, turretCameraKeys } from '../rig-camera.js';
import { CHIP_AXES, DEVICE_TYPES } from '../rig-names.js';
import { choice } from '../toml.js';
import { analogPin, between, derived, table, text, triple, upTo, whole } from './fields.js';

const deviceType = (names: readonly string[], description: string) => text.meta({ names, description });
const baud = derived(whole(300, 4_000_000), "the device's own", 'Speed of the serial port');
const connection = {
  address: derived(whole(0x08, 0x77), 'tries each usual one', "Its address on the board's I2C bus"),
  port: derived(text, "none: it is on the board's I2C bus", 'A serial port or named pipe of the Pi'),
  baud,
};

export const imu = table({
  type: deviceType(DEVICE_TYPES.imu, 'The chip. mpu6050 also covers its clones and relatives'),
  ...connection,
  forward: choice(CHIP_AXES).default('+x').describe("The chip's axis that points at the bow"),
  up: choice(CHIP_AXES).default('+z').describe("The chip's axis that points at the sky"),
  gyro_bias_dps: triple(60)
    .default([0, 0, 0])
    .describe("What the gyro reads at rest, on the chip's x, y and z"),
});

export const compass = table({
  type: deviceType(
    DEVICE_TYPES.compass,
    'The chip. auto finds any of the next four, and ak8963 is the one inside an MPU-9250',
  ),
  ...connection,
  forward: derived(
    choice(CHIP_AXES),
    `"+x", or the IMU's if it is inside that`,
    "The chip's axis that points at the bow",
  ),
  up: derived(
    choice(CHIP_AXES),
    `"+z", or the IMU's if it is inside that`,
    "The chip's axis that points at the sky",
  ),
  yaw_deg: between(-180, 180)
    .default(0)
    .describe('How far to the left of the bow that forward axis really points'),
  mirrored: z.boolean().default(false).describe('Set this if the axis across the craft reads backwards'),
  hard_iron_ut: derived(
    triple(5000),
    'none: it is not calibrated',
    "The craft's own magnetic field in microtesla, on the chip's x, y and z",
  ),
  soft_iron: derived(
    z.tuple([triple(5), triple(5), triple(5)]),
    'no correction',
    "A matrix, by rows and in the chip's axes, that multiplies the reading after hard_iron_ut is subtracted",
  ),
  declination_deg: derived(
    between(-180, 180),
    "from the GPS's place and date",
    'How far east of true north the needle points',
  ),
});

export const tracker = table({
  type: deviceType(DEVICE_TYPES.tracker, 'The kind of tracker. "camera" is a Pi camera or a webcam'),
  ...connection,
  horizontal_fov_deg: between(10, 170)
    .default(60)
    .describe('Width of the view: 60 for a Pixy2, 80 for a Pixy 2.1'),
  vertical_fov_deg: derived(between(5, 170), "from the picture's shape", 'Height of the view'),
  // Any later, and a marker would count as lost before its next frame came.
  delay_s: between(0, 0.25).default(0.03).describe('The time from taking a picture to having its result'),
  algorithm: choice(['colour', 'color', 'tag']).default('colour').describe('What a HuskyLens looks for'),
  offset_m: triple(5)
    .default([0, 0, 0])
    .describe("How far the camera is forward, left and up from the craft's centre"),
  tilt_deg: derived(between(-60, 60), '0', 'How far a fixed camera is tilted up'),
  ...turretCameraKeys,
});

export const position = table({
  type: deviceType(
    DEVICE_TYPES.position,
    'An NMEA 0183 GPS, an overhead camera, or JSON lines from an overhead tracker',
  ),
  port: derived(text, 'required, except for a camera', 'A serial port or named pipe of the Pi'),
  baud,
  configure: z
    .boolean()
    .default(true)
    .describe(
      "Finds the GPS's baud rate and speeds up a slow u-blox to 5 Hz. With false, twinhelm only listens",
    ),
  kind: derived(
    choice(['gps', 'overhead']),
    '"gps" for nmea, else "overhead"',
    'What sort of source your own driver is',
  ),
  delay_s: derived(between(0, 1.5), '0.1 for a GPS, else 0.03', 'How old a position is when it arrives'),
  noise_m: derived(
    upTo(50),
    '0.5 for a GPS, else 0.01',
    'The typical error of a position (one standard deviation)',
  ),
  origin: derived(
    table({
      lat_deg: between(-89, 89).describe('Latitude, north positive'),
      lon_deg: between(-180, 180).describe('Longitude, east positive'),
    }),
    'the first fix',
    "Where a GPS's metres east (x) and north (y) are counted from",
  ),
  ...overheadCameraKeys,
});

export const battery = table({
  pin: analogPin.describe('The analog pin that the divider feeds, as "A0"'),
  divider: between(1, 100).describe(
    "The battery's voltage divided by the pin's. It is 4.03 for 10 k and 3.3 k resistors",
  ),
  low_v: upTo(100).describe('The battery is low below this'),
  critical_v: derived(upTo(100), '0.94 of low_v', 'The battery is empty below this'),
});
