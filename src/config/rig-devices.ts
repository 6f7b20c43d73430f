// Rules for each sensor's type and connection.
import { adviseChoice, matchName } from './names.js';
import { MAX_TAG_ID } from './rig-camera.js';
import { DEVICE_TYPES } from './rig-names.js';
import { above, type File, is, type Problems } from './rig-rules.js';
import type { RigFile } from './rig-schema.js';
import { problem, type ValidPart } from './toml.js';

/** The type names of a program's own drivers, or `any` to take every name on trust. */
export type DriverTypes = readonly string[] | 'any';

export const hasOwnCamera = (driverTypes: DriverTypes): boolean =>
  driverTypes !== 'any' && matchName('camera', driverTypes) !== undefined;

export function* checkDevices(file: File, driverTypes: DriverTypes): Problems {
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

export function* checkCameras(file: File, driverTypes: DriverTypes): Problems {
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
