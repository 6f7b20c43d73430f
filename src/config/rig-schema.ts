import { z } from 'zod';
import { MAX_WAYPOINTS } from '../control/paths/limits.js';
import { MAX_FENCE_CORNERS, MISSION_ENDS } from '../control/paths/route.js';
import { BOARD_TYPES } from '../hardware/profiles.js';
import { overheadCameraKeys, turretCameraKeys } from './rig-camera.js';
import { CHIP_AXES, DEVICE_TYPES, MAX_TRIM_US, PAD_KEYS, RIG_FORMAT, THRUSTER_KINDS } from './rig-names.js';
import { rcSchema } from './rig-rc.js';
import { choice } from './toml.js';

// Every key of a rig file. docs/rig-file.md is made from this, and a key once released stays for good.

const table = z.strictObject;
const between = (min: number, max: number) => z.number().min(min).max(max);
const upTo = (max: number) => z.number().positive().max(max);
const whole = (min: number, max: number) => z.int().min(min).max(max);
const text = z.string().trim().min(1).max(4096);
const metres = between(-100_000, 100_000);
const point = z.tuple([metres, metres]);
const triple = (max: number) => z.tuple([between(-max, max), between(-max, max), between(-max, max)]);
const pin = whole(0, 69);
const markerId = whole(0, 65535);

/** An optional key whose default follows from other keys. `fallback` says how, for the reference. */
const derived = <Schema extends z.ZodType>(schema: Schema, fallback: string, description: string) =>
  schema.optional().meta({ fallback, description });

const board = table({
  type: choice(BOARD_TYPES).describe('The Arduino; nano-old is a Nano with the old bootloader'),
  port: text.default('auto').describe('Its serial port; "auto" finds it by its USB identity'),
  i2c_khz: derived(
    whole(50, 400),
    '400, or 100 with a HuskyLens or your own driver on the bus',
    'The I2C clock; try 100 if a sensor gives broken answers, or its wires are long',
  ),
});

const drag = table({
  linear: between(0, 10_000).default(0).describe('Drag per unit of speed'),
  quadratic: between(0, 10_000).default(0).describe('Drag per unit of speed squared'),
});

const craft = table({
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

const thrusters = table({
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

const turret = table({
  pan: servo.describe('The pan servo; left is positive'),
  tilt: servo.describe('The tilt servo; up is positive'),
});

const deviceType = (names: readonly string[], description: string) => text.meta({ names, description });
const baud = derived(whole(300, 4_000_000), "the device's own", 'Speed of the serial port');
const connection = {
  address: derived(whole(0x08, 0x77), 'each that the device can have', "Its address on the board's I2C bus"),
  port: derived(text, "none: it is on the board's I2C bus", 'A serial port or named pipe of the Pi'),
  baud,
};

const imu = table({
  type: deviceType(DEVICE_TYPES.imu, "The IMU; mpu6050 covers that chip's clones and relatives"),
  ...connection,
  forward: choice(CHIP_AXES).default('+x').describe("The chip's axis that points at the bow"),
  up: choice(CHIP_AXES).default('+z').describe("The chip's axis that points at the sky"),
  gyro_bias_dps: triple(60)
    .default([0, 0, 0])
    .describe("What the gyro reads at rest, on the chip's x, y and z"),
});

const compass = table({
  type: deviceType(
    DEVICE_TYPES.compass,
    'The chip; auto finds any of the next four, and ak8963 is the one in an MPU-9250',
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
  mirrored: z
    .boolean()
    .default(false)
    .describe('True if the remaining axis, across the craft, reads backwards'),
  hard_iron_ut: derived(
    triple(5000),
    'none: it is not calibrated',
    "The craft's own field in microtesla, on the chip's x, y and z",
  ),
  soft_iron: derived(
    z.tuple([triple(5), triple(5), triple(5)]),
    'no correction',
    "Three rows of a matrix that multiplies the reading, in the chip's axes, once the hard iron is off",
  ),
  declination_deg: derived(
    between(-180, 180),
    "from the GPS's place and date",
    'How far east of true north the needle points',
  ),
});

const tracker = table({
  type: deviceType(DEVICE_TYPES.tracker, 'The camera on the turret; "camera" is a Pi camera or a webcam'),
  ...connection,
  horizontal_fov_deg: between(10, 170)
    .default(60)
    .describe('Width of the view: 60 for a Pixy2, 80 for a Pixy 2.1'),
  vertical_fov_deg: derived(between(5, 170), "from the picture's shape", 'Height of the view'),
  // Any later, and a marker would count as lost before its next frame came.
  delay_s: between(0, 0.25).default(0.03).describe('From exposure until the result can be read'),
  algorithm: choice(['colour', 'color', 'tag']).default('colour').describe('What a HuskyLens looks for'),
  offset_m: triple(5)
    .default([0, 0, 0])
    .describe("The camera's place from the craft's centre: forward, left, up"),
  ...turretCameraKeys,
});

const markerSize = between(0.005, 10);
const standoff = between(0.05, 100);

const follow = table({
  marker_id: markerId.describe("The marker's signature or id in the tracker"),
  marker_size_m: markerSize.describe(
    "The marker's width: a ball, a square that faces the craft, or a tag's black square",
  ),
  standoff_m: standoff.describe("How far from the marker the craft's centre stops"),
  law: choice(['steering', 'turn-rate']).default('steering').describe('The homing law'),
  search_s: between(1, 3600).default(20).describe('How long an unseen marker is searched for'),
});

const seek = table({
  marker_id: derived(markerId, "follow's", 'The marker to look for'),
  marker_size_m: derived(markerSize, "follow's", 'Its width'),
  max_distance_m: derived(upTo(10_000), '10 standoffs', 'It turns for home this far out'),
  max_time_s: derived(
    upTo(86_400),
    '60 s, plus twice that distance at top speed',
    'It turns for home after this',
  ),
});

const hold = table({
  radius_m: between(0, 1000)
    .default(0)
    .describe('Holding a position, the craft drifts with its motors off until it is this far away'),
});

const home = table({
  type: derived(
    choice(['marker', 'arming-position']),
    '"marker"',
    'A marker, or the launch: where the craft was first armed',
  ),
  marker_id: derived(markerId, 'required for a marker', "The home marker's own id"),
  marker_size_m: derived(markerSize, "follow's", 'Its width'),
  standoff_m: derived(standoff, "follow's", 'How far from it the craft stops'),
});

const position = table({
  type: deviceType(
    DEVICE_TYPES.position,
    'An NMEA 0183 GPS, an overhead camera, or JSON lines from an overhead tracker',
  ),
  port: derived(text, 'required, except for a camera', 'A serial port or named pipe of the Pi'),
  baud,
  configure: z
    .boolean()
    .default(true)
    .describe("Finds a GPS's baud, and sets a slow u-blox to 5 Hz; false only listens"),
  kind: derived(choice(['gps', 'overhead']), '"gps" for nmea, else "overhead"', 'For a driver of your own'),
  delay_s: derived(between(0, 1.5), '0.1 for a GPS, else 0.03', 'How old a fix is when it arrives'),
  noise_m: derived(upTo(50), '0.5 for a GPS, else 0.01', "One standard deviation of a fix's error"),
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

const fence = table({
  radius_m: derived(upTo(100_000), 'no circle', 'How far from the centre the craft may go'),
  centre_m: derived(point, 'the launch', 'The centre, as [x, y]'),
  corners_m: derived(
    z.array(point).min(3).max(MAX_FENCE_CORNERS),
    'none',
    'A polygon to stay inside, as [[x, y], ...]',
  ),
  corners_deg: derived(
    z
      .array(z.tuple([between(-90, 90), between(-180, 180)]))
      .min(3)
      .max(MAX_FENCE_CORNERS),
    'none',
    'Or its corners as [[latitude, longitude], ...]',
  ),
  file: derived(text, 'none', "Or a file that holds it, such as KML or a .plan, from the rig file's folder"),
}).refine(
  ({ radius_m, corners_m, corners_deg, file }) => radius_m ?? corners_m ?? corners_deg ?? file,
  'needs radius_m for a circle, or file, corners_m or corners_deg for a polygon.',
);

const mission = table({
  file: derived(text, 'none', "A route file, from the rig file's folder"),
  waypoints_m: derived(z.array(point).min(1).max(MAX_WAYPOINTS), 'none', 'The route, as [[x, y], ...]'),
  speed_mps: derived(upTo(20), 'half the top speed', 'Speed on a leg that has none of its own, and for goto'),
  end: derived(choice(MISSION_ENDS), `the file's own, or "hold"`, 'What follows the last waypoint'),
  max_distance_m: upTo(100_000).default(500).describe('A leg or a goto that is longer than this is refused'),
});

const terms = z
  .array(
    table({
      wave: choice(['sin', 'cos']).describe(
        'The term is amplitude * wave(numerator / denominator * t + phase)',
      ),
      amplitude_m: metres.describe('Its size'),
      numerator: whole(-100, 100).default(1).describe('Top of its frequency'),
      denominator: whole(1, 100).default(1).describe('Bottom of its frequency'),
      phase_deg: between(-360, 360).default(0).describe('Its phase'),
    }),
  )
  .max(32);

const path = table({
  speed_mps: derived(upTo(20), 'half the top speed', 'Speed along the path'),
  file: derived(text, 'none', "A waypoint file, from the rig file's folder"),
  waypoints_m: derived(z.array(point).min(3).max(10_000), 'none', 'A closed loop through [[x, y], ...]'),
  x_terms: derived(terms, 'none', 'Sines and cosines that add up to x'),
  y_terms: derived(terms, 'none', 'Sines and cosines that add up to y'),
  max_distance_m: upTo(100_000)
    .default(500)
    .describe('A path that is farther than this from the craft is refused'),
  offset_m: point.default([0, 0]).describe('Added to the terms, as [x, y]'),
});

const fuel = table({
  capacity_s: upTo(1e7).describe('A full tank: seconds of one thruster at full thrust'),
  warn_below_percent: between(0, 100).default(30).describe('Warns below this'),
  return_below_percent: between(0, 100).default(20).describe('Sends the craft home below this'),
});

const health = table({
  threshold: between(0, 100).default(0.3).describe('Impacts (0.8 * m/s + 0.2 * rad/s) below this are free'),
  multiplier: between(0, 10_000).default(25).describe('Health lost, of 100, per unit of impact'),
});

const battery = table({
  pin: z
    .string()
    .trim()
    .regex(/^a\d{1,2}$/i, 'must name an analog pin, as "A0".')
    .describe('The analog pin that the divider feeds, as "A0"'),
  divider: between(1, 100).describe('Battery volts per volt at the pin: 4.03 for 10 k over 3.3 k'),
  low_v: upTo(100).describe('The battery is low below this'),
  critical_v: derived(upTo(100), '0.94 of low_v', 'The battery is empty below this'),
});

const safety = table({
  held_silence_s: between(1, 3600)
    .default(15)
    .describe('Thrust stops when a pad is silent this long with it held'),
  unattended_s: between(1, 86_400)
    .default(300)
    .describe('An automatic mode ends after this long with no operator'),
  operator_lost: choice(['stop', 'hold', 'return', 'continue'])
    .default('stop')
    .describe('What the craft does when its operator is gone'),
  disarm_at_home_s: between(1, 86_400)
    .default(60)
    .describe('A craft that is home with no operator disarms after this'),
  capsize_deg: between(10, 170).default(70).describe('A deck that leans this far has capsized'),
  stuck_s: between(1, 600).default(8).describe('Thrust with no motion for this long means stuck'),
});

const gain = (loop: string) => between(0.05, 20).default(1).describe(`A factor on the ${loop} gain`);

const binding = table({
  axis: whole(0, 63).optional(),
  button: whole(0, 255).optional(),
  inverted: z.boolean().default(false),
}).optional();
const bindings = Object.fromEntries(Object.keys(PAD_KEYS).map((key) => [key, binding]));

const gamepad = table({
  path: text.default('auto').describe('A joydev node or a FIFO; "auto" takes the first pad'),
  dead_zone: between(0, 0.5).default(0.12).describe("The share of a stick's travel that counts as at rest"),
  mapped_for: derived(
    z
      .string()
      .trim()
      .regex(/^[0-9a-f]{4}:[0-9a-f]{4}$/i, 'must be a vendor and product id, as "046d:c218".'),
    'any pad',
    'The one model of pad that the mapping is for, as "046d:c218"',
  ),
  mapping: table(bindings as Record<keyof typeof PAD_KEYS, typeof binding>)
    .prefault({})
    .meta({
      form: `${Object.keys(PAD_KEYS).join(', ')}: each \`{ axis = N }\` or \`{ button = N }\`, with an optional \`inverted = true\``,
      fallback: "from the pad's identity",
      description: "Replaces parts of the pad's layout",
    }),
});

export const rigSchema = table({
  format: z
    .int()
    .min(1)
    .max(RIG_FORMAT, 'says that this file is for a newer twinhelm. Update twinhelm to read it.')
    .default(1)
    .describe('The version of the file format'),
  name: z.string().trim().max(100).default('craft').describe('Shown in the cockpit and kept in logs'),
  board: board.describe('The Arduino'),
  craft: craft.describe('The hull. Control gains are derived from these figures'),
  thrusters: thrusters.describe('The two thrusters and their ESCs'),
  turret: turret.describe('The two servos that point the camera'),
  imu: imu.describe('The gyro and accelerometer. Write type = "none" for a craft without one'),
  tracker: tracker.describe('The camera. Write type = "none" for a craft without one'),
  follow: follow.describe('The marker to follow'),
  seek: seek.prefault({}).describe('Limits of the seek mode'),
  hold: hold.prefault({}).describe('The hold mode'),
  home: home.optional().describe('Where the craft returns to. Without it, seek and return refuse'),
  position: position.optional().describe('A position source. Without it, path refuses'),
  compass: compass.optional().describe('A compass. The craft goes on without it if it fails'),
  fence: fence.optional().describe('A circle, a polygon or both. It needs a position source'),
  path: path.prefault({}).describe('The path to travel: a file, waypoints, or terms'),
  mission: mission.prefault({}).describe('The route to drive, in straight legs'),
  tune: table({
    max_range_m: derived(upTo(1000), '5 standoffs', 'The manoeuvres keep within this range of the marker'),
  })
    .prefault({})
    .describe('Limits of the tune manoeuvres'),
  fuel: fuel.optional().describe('A budget of thrust'),
  health: health.optional().describe('Damage from impacts. An empty section switches it on'),
  battery: battery.optional().describe('Battery sensing through a voltage divider'),
  kill_switch: table({
    pin: pin.describe('The switch holds this pin to ground; open or cut, the thrusters stop'),
  })
    .optional()
    .describe('A switch that the board itself obeys'),
  lock_led: table({
    red_pin: derived(pin, 'none', 'Lit while looking for the marker'),
    green_pin: derived(pin, 'none', 'Lit once locked'),
  })
    .optional()
    .describe('The lock indicator'),
  safety: safety.prefault({}).describe('Time and angle limits'),
  gains: table({ yaw_rate: gain('yaw-rate'), heading: gain('heading'), position: gain('position') })
    .prefault({})
    .describe('Factors on the derived gains'),
  gamepad: gamepad.prefault({}).describe('The gamepad'),
  rc: rcSchema.optional().describe('An RC receiver, which drives the craft as a gamepad does'),
});

export type RigFile = z.output<typeof rigSchema>;
