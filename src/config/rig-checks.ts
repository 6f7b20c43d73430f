import { curveOf } from '../control/paths/curve.js';
import { adviseChoice, matchName } from './names.js';
import { MAX_TAG_ID } from './rig-camera.js';
import { checkCompass } from './rig-compass.js';
import { pathShape } from './rig-control.js';
import { checkForm } from './rig-forms.js';
import { checkLoopRate } from './rig-loop.js';
import { checkPins } from './rig-pins.js';
import { checkFence, checkMission } from './rig-places.js';
import { DEVICE_TYPES } from './rig-names.js';
import { checkRc } from './rig-rc.js';
import type { RigFile } from './rig-schema.js';
import { type Problem, problem, showValue, type ValidPart } from './toml.js';

// Rules between keys. Any value may be absent here, having failed a check of its own.

type File = ValidPart<RigFile>;
type Problems = Generator<Problem>;

/** The type names of a program's own drivers, or `any` to take every name on trust. */
export type DriverTypes = readonly string[] | 'any';

export const hasOwnCamera = (driverTypes: DriverTypes): boolean =>
  driverTypes !== 'any' && matchName('camera', driverTypes) !== undefined;

/** True only when both are known. */
const atLeast = (value: number | undefined, limit: number | undefined) =>
  value !== undefined && limit !== undefined && value >= limit;
const above = (value: number | undefined, limit: number | undefined) =>
  atLeast(value, limit) && value !== limit;
const is = (value: unknown) => `is ${showValue(value)}, but`;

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

function* checkDevices(file: File, driverTypes: DriverTypes): Problems {
  const portUsers = new Map([[file.board?.port, 'board']]);
  for (const name of ['imu', 'tracker', 'position', 'compass'] as const) {
    const device: ValidPart<Pick<RigFile['imu'], 'type' | 'port' | 'baud' | 'address'>> = file[name] ?? {};
    if (device.type === undefined) continue;
    const type = matchName(device.type, DEVICE_TYPES[name]);
    if (type === 'none' || (type === 'camera' && !hasOwnCamera(driverTypes))) continue;
    if (!type && driverTypes !== 'any' && !matchName(device.type, driverTypes)) {
      const advice = adviseChoice(device.type, [...DEVICE_TYPES[name], ...driverTypes]);
      const own =
        driverTypes.length === 0
          ? ' To use a driver of your own, give --drivers FILE to run, doctor, calibrate or tune.'
          : '';
      yield problem(`${name}.type`, `${is(device.type)} ${advice}${own}`);
    }
    if (device.port === undefined) {
      const fix = 'Name the serial port, such as port = "/dev/serial0".';
      if (type === 'json-lines')
        yield problem(`${name}.port`, `is missing, and a json-lines device needs it. ${fix}`);
      else if (name === 'position') yield problem('position.port', `is missing. ${fix}`);
      else if (device.baud !== undefined)
        yield problem(`${name}.port`, `is missing, though baud is given. ${fix}`);
      continue;
    }
    const user = portUsers.get(device.port);
    portUsers.set(device.port, name);
    if (device.port.toLowerCase() === 'auto') {
      yield problem(`${name}.port`, 'cannot be found automatically. Name the port, such as "/dev/serial0".');
    } else if (user) {
      yield problem(`${name}.port`, `is the same as ${user}.port. Give each device a port of its own.`);
    } else if ((name === 'imu' || name === 'compass') && type) {
      yield problem(`${name}.port`, `is given, but the ${type} is read on the board's I2C bus. Remove it.`);
    } else if (device.address !== undefined) {
      yield problem(`${name}.address`, 'is for I2C, but port is for a serial line. Keep one of the two.');
    }
  }
  const { imu, tracker, rc } = file;
  if (rc?.port?.toLowerCase() === 'auto') {
    yield problem('rc.port', 'cannot be found automatically. Name the port, such as "/dev/serial0".');
  } else if (rc?.port !== undefined && portUsers.has(rc.port)) {
    yield problem(
      'rc.port',
      `is the same as ${portUsers.get(rc.port) ?? ''}.port. Give each device a port of its own.`,
    );
  }
  if (imu?.address !== undefined && imu.address === tracker?.address) {
    yield problem(
      'tracker.address',
      "is the same as the IMU's address. Give each device an address of its own.",
    );
  }
  if (imu?.forward && imu.forward[1] === imu.up?.[1]) {
    const fix = 'Run "twinhelm calibrate imu" to find both.';
    yield problem(
      'imu.forward',
      `${is(imu.forward)} must be a different axis from up ("${imu.up ?? ''}"). ${fix}`,
    );
  }
}

function* checkCameras(file: File, driverTypes: DriverTypes): Problems {
  // With `any`, "camera" may be the name of a program's own driver.
  if (driverTypes === 'any' || hasOwnCamera(driverTypes)) return;
  const isCamera = (device?: { type?: string }) => matchName(device?.type ?? '', ['camera']) !== undefined;
  const { tracker, position, follow } = file;
  for (const name of ['tracker', 'position'] as const) {
    const device: { type?: string; port?: string; baud?: number; address?: number } = file[name] ?? {};
    for (const key of ['port', 'baud', 'address'] as const) {
      if (!isCamera(device) || device[key] === undefined) continue;
      yield problem(
        `${name}.${key}`,
        'does not apply to a camera. Remove it, and name the camera with the source setting.',
      );
    }
  }
  if (isCamera(position)) {
    if (position?.marker_size_m === undefined)
      yield problem(
        'position.marker_size_m',
        "is missing. Give the side of the black square on the craft's tag.",
      );
    if (position?.kind === 'gps')
      yield problem(
        'position.kind',
        'is "gps", but a camera gives an overhead position, not a GPS one. Remove this setting.',
      );
  }
  if (!isCamera(tracker)) return;
  if (isCamera(position) && position?.source !== undefined && position.source === tracker?.source)
    yield problem('position.source', 'is the same as tracker.source. Each needs a camera of its own.');
  for (const name of ['follow', 'seek', 'home'] as const) {
    const id = file[name]?.marker_id;
    if (!above(id, MAX_TAG_ID) || (tracker?.marker === 'ball' && id === follow?.marker_id)) continue;
    yield problem(`${name}.marker_id`, `${is(id)} a tag's id is from 0 to ${MAX_TAG_ID}.`);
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
