// Rules between keys, for the craft and its modes.
import { curveOf } from '../control/paths/curve.js';
import { matchName } from './names.js';
import { checkCompass } from './rig-compass.js';
import { pathShape } from './rig-control.js';
import { checkCameras, checkDevices, type DriverTypes } from './rig-devices.js';
import { checkForm } from './rig-forms.js';
import { checkLoopRate } from './rig-loop.js';
import { checkPins } from './rig-pins.js';
import { checkFence, checkMission } from './rig-places.js';
import { checkRc } from './rig-rc.js';
import { above, atLeast, type File, is, type Problems } from './rig-rules.js';
import { type Problem, problem, showValue } from './toml.js';

function* checkThrusters({ thrusters = {} }: File): Problems {
  const { kind, min_us: minUs, neutral_us: neutralUs, max_us: maxUs, max_reverse_n: reverseN } = thrusters;
  if (atLeast(minUs, maxUs)) {
    yield problem(
      'thrusters.min_us',
      `${is(minUs)} must be below max_us (${showValue(maxUs)}). Swap the two.`,
    );
    return;
  }
  if (kind === undefined) return;
  for (const side of ['left', 'right'] as const) {
    if (kind === 'reversible' || !thrusters[side]?.reversed) continue;
    const fix = "Remove it, and swap two of the motor's wires instead.";
    yield problem(`thrusters.${side}.reversed`, `cannot be true for a ${kind} ESC. ${fix}`);
  }
  if (kind === 'forward-only') {
    // The wrong kind is dangerous: a forward-only ESC's stop pulse is a reversible one's full reverse.
    const fix =
      'The wrong kind of ESC makes the motors run when they should be stopped. If the ESCs run one ' +
      'way only, remove this setting. If they can reverse, set kind = "reversible".';
    if (neutralUs !== undefined && neutralUs !== minUs) {
      yield problem('thrusters.neutral_us', `${is(neutralUs)} a forward-only ESC stops at min_us. ${fix}`);
    }
    if (reverseN)
      yield problem('thrusters.max_reverse_n', `${is(reverseN)} these ESCs have no reverse. ${fix}`);
  } else {
    if (!reverseN) {
      const state = reverseN === undefined ? 'is missing' : 'is 0';
      const fix = 'Give the reverse thrust of one thruster, often 0.75 of max_forward_n.';
      yield problem('thrusters.max_reverse_n', `${state}, but a ${kind} ESC reverses. ${fix}`);
    }
    const fix = 'Remove the propellers, find the pulse that stops the motor (often 1500), and enter that.';
    if (neutralUs === undefined) {
      yield problem('thrusters.neutral_us', `is missing, and a ${kind} ESC needs it. ${fix}`);
      return;
    }
    if (atLeast(minUs, neutralUs) || atLeast(neutralUs, maxUs)) {
      yield problem('thrusters.neutral_us', `${is(neutralUs)} must lie between min_us and max_us. ${fix}`);
      return;
    }
  }
  if (minUs === undefined || maxUs === undefined) return;
  const spanUs =
    kind === 'forward-only' || neutralUs === undefined
      ? maxUs - minUs
      : Math.min(maxUs - neutralUs, neutralUs - minUs);
  if (atLeast(thrusters.deadband_us, spanUs)) {
    const message = `must be below the ${spanUs} us from stop to full throttle. It is often 25.`;
    yield problem('thrusters.deadband_us', `${is(thrusters.deadband_us)} ${message}`);
  }
}

function* checkTurret({ turret }: File): Problems {
  for (const name of ['pan', 'tilt'] as const) {
    const servo = turret?.[name] ?? {};
    for (const unit of ['us', 'deg'] as const) {
      const min = servo[`min_${unit}`];
      if (!atLeast(min, servo[`max_${unit}`])) continue;
      const fix = 'For a servo that turns the other way, add reversed = true.';
      yield problem(`turret.${name}.min_${unit}`, `${is(min)} must be below max_${unit}. ${fix}`);
    }
    const halfUs = ((servo.max_us ?? NaN) - (servo.min_us ?? NaN)) / 2;
    if (halfUs > 0 && atLeast(Math.abs(servo.trim_us ?? 0), halfUs)) {
      yield problem(
        `turret.${name}.trim_us`,
        `${is(servo.trim_us)} that is half of the servo's travel or more. ` +
          "Refit the horn (the servo's arm) nearer the centre instead.",
      );
    }
    if (above(servo.park_deg, servo.max_deg) || above(servo.min_deg, servo.park_deg)) {
      yield problem(`turret.${name}.park_deg`, `${is(servo.park_deg)} must lie from min_deg to max_deg.`);
    }
  }
}

function* checkMarkers({ tracker, follow = {}, seek = {}, home, position }: File): Problems {
  const pixy = matchName(tracker?.type ?? '', ['pixy2']);
  for (const [name, id] of Object.entries({
    follow: follow.marker_id,
    seek: seek.marker_id,
    home: home?.marker_id,
  })) {
    if (pixy && id === 0)
      yield problem(
        `${name}.marker_id`,
        "is 0, but a Pixy2's signatures start at 1. Use the number of the signature that you taught it.",
      );
  }
  if (atLeast((follow.marker_size_m ?? 0) / 2, follow.standoff_m)) {
    const message = 'that is inside the marker. Check that marker_size_m is in metres.';
    yield problem('follow.standoff_m', `${is(follow.standoff_m)} ${message}`);
  }
  const seeksFollowed = (seek.marker_id ?? follow.marker_id) === follow.marker_id;
  if (seeksFollowed && (seek.marker_size_m ?? follow.marker_size_m) !== follow.marker_size_m) {
    yield problem(
      'seek.marker_size_m',
      'differs from follow.marker_size_m, but both modes use the same marker. Remove it.',
    );
  }
  if (home?.type === 'arming-position') {
    if (!position) yield problem('home.type', 'is "arming-position", which needs a [position] section.');
    if (home.marker_id !== undefined)
      yield problem('home.marker_id', 'only applies with type = "marker". Remove it, or change the type.');
  } else if (home && home.marker_id === undefined) {
    yield problem(
      'home.marker_id',
      'is missing. Give the home marker\'s id, or set type = "arming-position".',
    );
  } else if (home && [follow.marker_id, seek.marker_id].includes(home.marker_id)) {
    yield problem(
      'home.marker_id',
      'is the same as the marker for follow or seek. Give home an id of its own.',
    );
  }
}

function* checkPath({ path = {}, craft }: File): Problems {
  const terms = path.x_terms ?? path.y_terms;
  if ([path.file, path.waypoints_m, terms].filter(Boolean).length > 1) {
    yield problem(
      'path',
      'has more than one of file, waypoints_m and terms. Keep one of them, and remove the rest.',
    );
  }
  try {
    const shape = pathShape({ ...path, offset_m: path.offset_m ?? [0, 0] });
    if (shape) curveOf(shape);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    yield problem('path', `does not make a loop. ${error.message}`);
  }
  if (above(path.speed_mps, craft?.max_speed_mps)) {
    yield problem('path.speed_mps', `${is(path.speed_mps)} must be at most craft.max_speed_mps.`);
  }
}

function* checkLimits({ craft, fuel, battery, tune, follow, lock_led: led, gamepad }: File): Problems {
  if (above(fuel?.return_below_percent, fuel?.warn_below_percent)) {
    const message = 'must be at least return_below_percent, so that the warning comes first.';
    yield problem('fuel.warn_below_percent', `${is(fuel?.warn_below_percent)} ${message}`);
  }
  if (atLeast(battery?.critical_v, battery?.low_v)) {
    yield problem('battery.critical_v', `${is(battery?.critical_v)} must be below low_v.`);
  }
  // The board's analog inputs read up to 5 V.
  if (battery?.divider !== undefined && atLeast(battery.low_v, 5 * battery.divider)) {
    const message =
      'the battery would then put over 5 V on the pin. Fit a voltage divider with a larger ratio.';
    yield problem('battery.divider', `${is(battery.divider)} ${message}`);
  }
  if (above(follow?.speed_mps, craft?.max_speed_mps)) {
    yield problem('follow.speed_mps', `${is(follow?.speed_mps)} must be at most craft.max_speed_mps.`);
  }
  if (atLeast(follow?.standoff_m, tune?.max_range_m)) {
    yield problem('tune.max_range_m', `${is(tune?.max_range_m)} must be beyond follow.standoff_m.`);
  }
  if (led && led.red_pin === undefined && led.green_pin === undefined) {
    yield problem('lock_led', 'names no pin. Give red_pin, green_pin or both.');
  }
  for (const [key, binding] of Object.entries<{ axis?: number; button?: number } | undefined>(
    gamepad?.mapping ?? {},
  )) {
    if (!binding || (binding.axis === undefined) !== (binding.button === undefined)) continue;
    yield problem(`gamepad.mapping.${key}`, 'needs either an axis or a button, such as { axis = 1 }.');
  }
}

export const checkRig = (file: File, driverTypes: DriverTypes): Problem[] => [
  ...checkForm(file),
  ...checkPins(file),
  ...checkThrusters(file),
  ...checkTurret(file),
  ...checkDevices(file, driverTypes),
  ...checkLoopRate(file),
  ...checkCameras(file, driverTypes),
  ...checkCompass(file),
  ...checkRc(file.rc),
  ...checkMarkers(file),
  ...checkFence(file),
  ...checkPath(file),
  ...checkMission(file),
  ...checkLimits(file),
];
