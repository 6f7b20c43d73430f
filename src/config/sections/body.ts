// The rig file's board, hull, thrusters and turret.
import * as z from 'zod';
import { LOOP_HZ } from '../../hardware/loop-rate.js';
import { BOARD_TYPES } from '../../hardware/profiles.js';
import { MAX_TRIM_US, THRUSTER_KINDS } from '../rig-names.js';
import { choice } from '../toml.js';
import { between, derived, pin, table, text, whole } from './fields.js';

export const board = table({
  type: choice(BOARD_TYPES).describe('The Arduino; nano-old is a Nano with the old bootloader'),
  port: text.default('auto').describe('Its serial port; "auto" finds it by its USB identity'),
  loop_hz: whole(LOOP_HZ.min, LOOP_HZ.max)
    .default(LOOP_HZ.usual)
    .describe("The control loop's rate; it falls by itself on a computer that cannot keep up"),
  i2c_khz: derived(
    whole(50, 400),
    '400, or 100 with a HuskyLens or your own driver on the bus',
    'The I2C clock; try 100 if a sensor gives broken answers, or its wires are long',
  ),
  unused_pins: derived(
    z.tuple([pin, pin]),
    'none',
    'With no turret or no thrusters: two pins with nothing connected, which the firmware of release 0.1.0 may pulse in their place',
  ),
});

const drag = table({
  linear: between(0, 10_000).default(0).describe('Drag per unit of speed'),
  quadratic: between(0, 10_000).default(0).describe('Drag per unit of speed squared'),
});

export const craft = table({
  mass_kg: between(0.01, 1000).describe('Mass, ready to go'),
  inertia_kgm2: between(1e-6, 10_000).describe(
    'Moment of inertia in yaw; for a box, mass * (length^2 + width^2) / 12',
  ),
  surge_drag: drag.describe('Drag along the bow, in N at a speed in m/s'),
  sway_drag: drag.describe('Drag sideways, in N at a speed in m/s'),
  yaw_drag: drag.describe('Drag in a turn, in N m at a rate in rad/s'),
  max_speed_mps: between(0.01, 20).describe('The top speed that automatic modes use'),
});

const esc = table({
  pin: pin.describe("The ESC's signal pin"),
  reversed: z
    .boolean()
    .default(false)
    .describe("True if the ESC's forward pushes astern; reversible ESCs only"),
});
const escPulse = whole(800, 2200);

export const thrusters = table({
  kind: choice(THRUSTER_KINDS).describe(
    'The kind of ESC; brake-first is a car ESC that brakes before it reverses',
  ),
  left: esc.describe('The left thruster, looking toward the bow'),
  right: esc.describe('The right thruster'),
  separation_m: between(0.01, 10).describe('Distance between the two thrusters'),
  max_forward_n: between(0.001, 2000).describe('Full thrust of one thruster'),
  max_reverse_n: derived(between(0, 2000), 'required, except for forward-only', 'Full reverse thrust of one'),
  balance: between(-0.5, 0.5)
    .default(0)
    .describe('The left gives 1 + balance of that thrust, the right 1 - balance'),
  expo: between(0, 1).default(0.65).describe('Thrust = max * ((1 - expo) * u + expo * u^2) at throttle u'),
  spin_up_s: between(0, 5).default(0.1).describe("The thrust's first-order lag"),
  slew_per_s: between(0.1, 100).default(4).describe('Full throttles per second; a stop is never slewed'),
  min_us: escPulse.describe('The pulse for full reverse; a forward-only ESC stops here'),
  neutral_us: derived(escPulse, 'required, except for forward-only', 'The pulse that stops the motor'),
  max_us: escPulse.describe('The pulse for full forward'),
  deadband_us: between(0, 400).default(25).describe('How far from the stop pulse the motor starts'),
  pwm_hz: whole(50, 400).default(50).describe('Pulses a second; every ESC takes 50, and 400 answers sooner'),
  arming_s: between(0, 30).default(2).describe('The stop pulse is held this long before the first thrust'),
  brake_s: between(0.02, 2)
    .default(0.1)
    .describe('How long a brake-first ESC needs the brake, and then neutral; some need over 0.3'),
});

const servoPulse = whole(500, 2500);
const servo = table({
  pin: pin.describe("The servo's signal pin"),
  min_us: servoPulse.describe('The shortest pulse'),
  max_us: servoPulse.describe('The longest pulse'),
  min_deg: between(-180, 180).describe('The angle at min_us'),
  max_deg: between(-180, 180).describe('The angle at max_us'),
  reversed: z.boolean().default(false).describe('True if min_deg is at max_us and max_deg at min_us'),
  trim_us: whole(-MAX_TRIM_US, MAX_TRIM_US)
    .default(0)
    .describe('Added to every pulse, for a horn that sits off centre'),
  park_deg: derived(between(-180, 180), 'the angle nearest 0', 'Where it rests'),
  speed_dps: between(10, 3000).default(350).describe("The servo's top speed"),
  lag_s: between(0, 1).default(0.02).describe('Its first-order lag'),
  deadband_deg: between(0, 10).default(0.5).describe('The smallest change that moves it'),
});

export const turret = table({
  pan: servo.describe('The pan servo; left is positive'),
  tilt: servo.describe('The tilt servo; up is positive'),
});
