// A rig may lack its turret, or its hull and thrusters. These are the rules for that, and what stands in for them.
import { NO_PIN } from '../hardware/config.js';
import type { RigFile, WrittenRig } from './rig-schema.js';
import { craft, thrusters, turret } from './sections/body.js';
import { imu } from './sections/sensors.js';
import { type Problem, problem, type ValidPart } from './toml.js';

export function* checkForm(file: ValidPart<WrittenRig>): Generator<Problem> {
  const forDesk = 'For a turret on a desk, remove';
  if (file.thrusters && !file.craft)
    yield problem('craft', `is missing, and the thrusters need the hull's values. ${forDesk} [thrusters].`);
  if (file.craft && !file.thrusters)
    yield problem('thrusters', `is missing, and the craft needs them to move. ${forDesk} [craft].`);
  if (file.turret && file.tracker?.tilt_deg !== undefined)
    yield problem('tracker.tilt_deg', 'is for a fixed camera, but this one is on a turret. Remove it.');

  if (file.craft ?? file.thrusters) {
    if (!file.imu)
      yield problem('imu', 'is missing. Add [imu], with type = "none" for a craft that has no IMU.');
    if (file.follow && file.follow.standoff_m === undefined)
      yield problem(
        'follow.standoff_m',
        "is missing. Give the distance from the marker at which the craft's centre should stop.",
      );
  } else if (!file.turret) {
    yield problem('turret', 'is missing, and so is [thrusters], so nothing could move. Add either or both.');
  }
}

/** A fixed camera is a turret with no travel, so the same geometry serves both. */
function fixedMount(tiltDeg: number): RigFile['turret'] {
  const servo = { pin: 0, min_us: 1000, max_us: 2000, min_deg: 0, max_deg: 0, lag_s: 0 };
  const { pan } = turret.parse({ pan: servo, tilt: servo });
  const at = (deg: number) => ({ ...pan, pin: NO_PIN, min_deg: deg, max_deg: deg });
  return { pan: at(0), tilt: at(tiltDeg) };
}

/** A desk is a hull that nothing moves. Its thrusters are on no pin, and are never given a throttle. */
function desk(): Pick<RigFile, 'craft' | 'thrusters'> {
  const drag = { linear: 100 };
  const esc = { pin: NO_PIN, reversed: false };
  return {
    craft: craft.parse({
      mass_kg: 10,
      // The map draws a hull at the size that follows from this: about 12 cm across.
      inertia_kgm2: 0.02,
      surge_drag: drag,
      sway_drag: drag,
      yaw_drag: drag,
      // A walk, which is what a marker in somebody's hand moves at.
      max_speed_mps: 0.9,
    }),
    thrusters: {
      ...thrusters.parse({
        kind: 'reversible',
        left: { pin: 0 },
        right: { pin: 0 },
        separation_m: 0.1,
        max_forward_n: 1,
        max_reverse_n: 1,
        min_us: 1000,
        neutral_us: 1500,
        max_us: 2000,
        arming_s: 0,
      }),
      left: esc,
      right: esc,
    },
  };
}

// Nothing on a desk keeps a standoff, but scenarios and the map are scaled by it. At this many
// widths a marker is as large in the picture as on the boat preset.
const DESK_RANGE_WIDTHS = 6;

/** A checked file, with a stand-in for each part that the rig lacks. */
export function withStandIns(file: WrittenRig): RigFile {
  const { follow } = file;
  return {
    ...file,
    ...(file.craft && file.thrusters ? { craft: file.craft, thrusters: file.thrusters } : desk()),
    turret: file.turret ?? fixedMount(file.tracker.tilt_deg ?? 0),
    imu: file.imu ?? imu.parse({ type: 'none' }),
    follow: { ...follow, standoff_m: follow.standoff_m ?? DESK_RANGE_WIDTHS * follow.marker_size_m },
    hasTurret: file.turret !== undefined,
    hasThrusters: file.thrusters !== undefined,
  };
}
