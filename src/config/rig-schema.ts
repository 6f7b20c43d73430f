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

// Every section of a rig file. docs/rig-file.md is made from this, and a key once released stays for good.

const gain = (loop: string) => between(0.05, 20).default(1).describe(`A factor on the ${loop} gain`);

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
    .describe('The hull. Control gains are derived from these figures. Only a turret on a desk has none'),
  thrusters: thrusters
    .optional()
    .describe('The two thrusters and their ESCs. Without these and `[craft]`, the rig is a turret on a desk'),
  turret: turret
    .optional()
    .describe(
      'The two servos that point the camera. Without them, the camera is fixed and looks along the bow',
    ),
  imu: imu
    .optional()
    .describe(
      'The gyro and accelerometer. Only a turret on a desk may leave this out; write type = "none" for a craft without one',
    ),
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
  spare_pins: sparePinsSchema,
  safety: safety.prefault({}).describe('Time and angle limits'),
  gains: table({ yaw_rate: gain('yaw-rate'), heading: gain('heading'), position: gain('position') })
    .prefault({})
    .describe('Factors on the derived gains'),
  gamepad: gamepad.prefault({}).describe('The gamepad'),
  sim: table({
    scenario: derived(
      text,
      '"follow", or "track" on a desk',
      "What `sim` runs when none is named: a built-in scenario, or a .toml file from the rig file's folder",
    ),
  })
    .prefault({})
    .describe('The simulator'),
  rc: rcSchema.optional().describe('An RC receiver, which drives the craft as a gamepad does'),
});

export type WrittenRig = z.output<typeof rigSchema>;

/** A checked file in which `withStandIns` has filled in the parts that the rig lacks. */
export type RigFile = WrittenRig &
  Required<Pick<WrittenRig, 'craft' | 'thrusters' | 'turret' | 'imu'>> & {
    follow: { standoff_m: number };
    hasTurret: boolean;
    hasThrusters: boolean;
  };
