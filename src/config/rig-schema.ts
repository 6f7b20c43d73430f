import * as z from 'zod';
import { RIG_FORMAT } from './rig-names.js';
import { rcSchema } from './rig-rc.js';
import { sparePinsSchema } from './rig-spare.js';
import { board, craft, thrusters, turret } from './sections/body.js';
import { between, derived, pin, table, text, upTo } from './sections/fields.js';
import { gamepad } from './sections/gamepad.js';
import { fence, fuel, health, safety } from './sections/limits.js';
import { follow, hold, home, mission, path, seek } from './sections/modes.js';
import { battery, compass, imu, position, tracker } from './sections/sensors.js';

// Every section of a rig file. docs/rig-reference.md is made from this, and a key once released stays for good.

const gain = (loop: string) => between(0.05, 20).default(1).describe(`Multiplies the ${loop} gain`);

export const rigSchema = table({
  format: z
    .int()
    .min(1)
    .max(RIG_FORMAT, 'says that this file is for a newer twinhelm. Update twinhelm to read it.')
    .default(1)
    .describe('The version of the file format'),
  name: z.string().trim().max(100).default('craft').describe('Shown in the cockpit and kept in logs'),
  board: board.describe('The Arduino'),
  craft: craft
    .optional()
    .describe(
      'The steering is worked out from these values for the hull. Only a turret on a desk may leave them out',
    ),
  thrusters: thrusters
    .optional()
    .describe(
      'The two thrusters and their ESCs, which are controlled by the length of a pulse. Without these and `[craft]`, the rig is a turret on a desk',
    ),
  turret: turret
    .optional()
    .describe(
      'The two servos that point the camera. Without them, the camera is fixed and looks straight ahead',
    ),
  imu: imu
    .optional()
    .describe(
      'The gyro and accelerometer. If the craft has none, write type = "none". Only a turret on a desk may leave the section out',
    ),
  tracker: tracker.describe('The camera that finds markers. If the craft has none, write type = "none"'),
  follow: follow.describe('The marker to follow'),
  seek: seek.prefault({}).describe('Limits of the seek mode'),
  hold: hold.prefault({}).describe('The hold mode'),
  home: home.optional().describe('Where the craft returns to. The seek and return modes need it'),
  position: position.optional().describe('A GPS or an overhead camera. Paths, routes and fences need it'),
  compass: compass.optional().describe('A compass. If it fails, the craft carries on without it'),
  fence: fence
    .optional()
    .describe('A circle, a polygon or both that the craft must stay inside. It needs `[position]`'),
  path: path.prefault({}).describe('A smooth loop for the path mode. Give a file, waypoints or terms'),
  mission: mission.prefault({}).describe('A route of straight legs for the mission mode'),
  tune: table({
    max_range_m: derived(upTo(1000), '5 standoffs', 'The manoeuvres keep within this range of the marker'),
  })
    .prefault({})
    .describe('Limits of the tune manoeuvres'),
  fuel: fuel.optional().describe('Imaginary fuel, which thrust uses up'),
  health: health
    .optional()
    .describe('Counts damage from impacts. An empty section is enough to switch it on'),
  battery: battery.optional().describe('Measures the battery through a voltage divider'),
  kill_switch: table({
    pin: pin.describe(
      'The switch connects this pin to ground. If it opens or its wire breaks, the thrusters stop',
    ),
  })
    .optional()
    .describe('A stop switch that the Arduino obeys directly'),
  lock_led: table({
    red_pin: derived(pin, 'none', 'Lit while looking for the marker'),
    green_pin: derived(pin, 'none', 'Lit while the camera is locked on to it'),
  })
    .optional()
    .describe('An LED that shows whether the camera has the marker'),
  spare_pins: sparePinsSchema,
  safety: safety.prefault({}).describe('Limits for the [failsafes](safety.md)'),
  gains: table({ yaw_rate: gain('yaw-rate'), heading: gain('heading'), position: gain('position') })
    .prefault({})
    .describe('Makes the steering keener (above 1) or gentler (below 1) than twinhelm worked out'),
  gamepad: gamepad.prefault({}).describe('The gamepad'),
  sim: table({
    scenario: derived(
      text,
      '"follow", or "track" on a desk',
      'The built-in scenario or .toml file that `sim` runs by default',
    ),
  })
    .prefault({})
    .describe('The simulator'),
  rc: rcSchema
    .optional()
    .describe('A [radio-control receiver](radio.md), which drives the craft as a gamepad does'),
});

export type WrittenRig = z.output<typeof rigSchema>;

/** A checked file in which `withStandIns` has filled in the parts that the rig lacks. */
export type RigFile = WrittenRig &
  Required<Pick<WrittenRig, 'craft' | 'thrusters' | 'turret' | 'imu'>> & {
    follow: { standoff_m: number };
    hasTurret: boolean;
    hasThrusters: boolean;
  };
