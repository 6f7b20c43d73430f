// The rig file's board, hull, thrusters and turret.
import * as z from 'zod';
import { LOOP_HZ } from '../../hardware/loop-rate.js';
import { BOARD_TYPES } from '../../hardware/profiles.js';
import { MAX_TRIM_US, THRUSTER_KINDS } from '../rig-names.js';
import { choice } from '../toml.js';
import { between, derived, pin, table, text, whole } from './fields.js';

export const board = table({
  type: choice(BOARD_TYPES).describe('The model of Arduino. nano-old is a Nano with the old bootloader'),
  port: text.default('auto').describe('Its serial port. "auto" finds it on USB'),
  loop_hz: whole(LOOP_HZ.min, LOOP_HZ.max)
    .default(LOOP_HZ.usual)
    .describe('How often the control loop runs. It slows down by itself if the computer cannot keep up'),
  i2c_khz: derived(
    whole(50, 400),
    '400, or 100 with a HuskyLens or your own driver on the bus',
    'The speed of the I2C bus. Try 100 if a sensor is unreliable or its wires are long',
  ),
  unused_pins: derived(
    z.tuple([pin, pin]),
    'none',
    'Two unconnected pins that the firmware of release 0.1.0 may pulse instead of a missing turret or thrusters',
  ),
});

const drag = table({
  linear: between(0, 10_000).default(0).describe('Drag per unit of speed'),
  quadratic: between(0, 10_000).default(0).describe('Drag per unit of speed squared'),
});

export const craft = table({
  mass_kg: between(0.01, 1000).describe('The mass with everything on board'),
  inertia_kgm2: between(1e-6, 10_000).describe(
    'How hard it is to spin (its moment of inertia). For a box, use mass * (length^2 + width^2) / 12',
  ),
  surge_drag: drag.describe('Drag when moving forward, in N for a speed in m/s'),
  sway_drag: drag.describe('Drag when sliding sideways, in the same units'),
  yaw_drag: drag.describe('Drag when turning, in N m for a rate in rad/s'),
  max_speed_mps: between(0.01, 20).describe('The top speed that automatic modes use'),
});

const esc = table({
  pin: pin.describe("The ESC's signal pin"),
  reversed: z
    .boolean()
    .default(false)
    .describe(
      'Set this if the thruster pushes backward when it should push forward. It needs a reversible ESC',
    ),
});
const escPulse = whole(800, 2200);

export const thrusters = table({
  kind: choice(THRUSTER_KINDS).describe(
    'The type of ESC. The wrong type can run the motors when they should be stopped. brake-first is a car ESC that brakes before it reverses',
  ),
  left: esc.describe('The left thruster, looking toward the bow'),
  right: esc.describe('The right thruster'),
  separation_m: between(0.01, 10).describe('Distance between the two thrusters'),
  max_forward_n: between(0.001, 2000).describe('Full thrust of one thruster'),
  max_reverse_n: derived(
    between(0, 2000),
    'required, except for forward-only',
    'Full reverse thrust of one thruster',
  ),
  balance: between(-0.5, 0.5)
    .default(0)
    .describe(
      'For unequal thrusters: the left gives 1 + balance times that thrust, and the right 1 - balance',
    ),
  expo: between(0, 1)
    .default(0.65)
    .describe(
      'How curved the throttle response is. At throttle u, thrust = max * ((1 - expo) * u + expo * u^2)',
    ),
  spin_up_s: between(0, 5).default(0.1).describe('How long the thrust takes to respond (its time constant)'),
  slew_per_s: between(0.1, 100)
    .default(4)
    .describe('How fast the throttle may change, in full throttles per second. A stop is always instant'),
  min_us: escPulse.describe('The pulse for full reverse, or for stop on a forward-only ESC'),
  neutral_us: derived(escPulse, 'required, except for forward-only', 'The pulse that stops the motor'),
  max_us: escPulse.describe('The pulse for full forward'),
  deadband_us: between(0, 400).default(25).describe('How far from the stop pulse the motor starts'),
  pwm_hz: whole(50, 400)
    .default(50)
    .describe('Pulses per second. Every ESC accepts 50, and 400 responds sooner'),
  arming_s: between(0, 30).default(2).describe('How long the ESCs need the stop pulse before they will run'),
  brake_s: between(0.02, 2)
    .default(0.1)
    .describe('How long a brake-first ESC must brake, and then rest, before reversing. Some need over 0.3'),
});

const servoPulse = whole(500, 2500);
const servo = table({
  pin: pin.describe("The servo's signal pin"),
  min_us: servoPulse.describe('The shortest pulse'),
  max_us: servoPulse.describe('The longest pulse'),
  min_deg: between(-180, 180).describe('The angle at min_us'),
  max_deg: between(-180, 180).describe('The angle at max_us'),
  reversed: z
    .boolean()
    .default(false)
    .describe('Set this if the servo turns the wrong way, so that min_deg is at max_us'),
  trim_us: whole(-MAX_TRIM_US, MAX_TRIM_US)
    .default(0)
    .describe('Added to every pulse, for a horn that sits off centre'),
  park_deg: derived(between(-180, 180), 'the angle nearest 0', 'Where it rests'),
  speed_dps: between(10, 3000).default(350).describe("The servo's top speed"),
  lag_s: between(0, 1).default(0.02).describe('How long it takes to respond (its time constant)'),
  deadband_deg: between(0, 10).default(0.5).describe('The smallest change that moves it'),
});

export const turret = table({
  pan: servo.describe('The servo that turns the camera. Left is positive'),
  tilt: servo.describe('The servo that tilts it. Up is positive'),
});
