import { toRad } from '../control/math/scalar.js';
import type {
  Connection,
  HardwareConfig,
  PadBinding,
  PadControl,
  ServoWiring,
  TrackerConfig,
} from '../hardware/config.js';
import { cameraSettings } from './rig-camera.js';
import { compassHardware } from './rig-compass.js';
import { parkRad, positionDelayS, stopUs } from './rig-control.js';
import { PAD_KEYS } from './rig-names.js';
import { rcHardware } from './rig-rc.js';
import type { RigFile } from './rig-schema.js';
import { sparePins } from './rig-spare.js';
import { analogChannel, vec3 } from './sections/fields.js';

const unlessAuto = (path: string): string | null => (path.toLowerCase() === 'auto' ? null : path);

const servoWiring = (servo: RigFile['turret']['pan']): ServoWiring => ({
  pin: servo.pin,
  minUs: servo.min_us,
  maxUs: servo.max_us,
  minRad: toRad(servo.min_deg),
  maxRad: toRad(servo.max_deg),
  parkRad: parkRad(servo),
  reversed: servo.reversed,
  trimUs: servo.trim_us,
});

const connection = (device: { port?: string; baud?: number; address?: number }): Connection =>
  device.port === undefined
    ? { kind: 'i2c', address: device.address ?? null }
    : { kind: 'serial', path: device.port, baud: device.baud ?? null };

function markers({ follow, seek, home }: RigFile): TrackerConfig['markers'] {
  const sizesM = new Map<number, number>();
  for (const { marker_id: id, marker_size_m: sizeM } of [follow, seek, home ?? follow]) {
    if (id !== undefined && !sizesM.has(id)) sizesM.set(id, sizeM ?? follow.marker_size_m);
  }
  return [...sizesM].map(([id, sizeM]) => ({ id, sizeM }));
}

function overheadCamera(position: NonNullable<RigFile['position']>, folder: string) {
  const { marker_id: id, marker_size_m: sizeM } = position;
  const markers = sizeM === undefined ? [] : [{ id, sizeM }];
  return cameraSettings(position, { delayS: positionDelayS(position), markers }, folder);
}

function padMapping({ gamepad }: RigFile): Partial<Record<PadControl, PadBinding>> {
  const mapping: Partial<Record<PadControl, PadBinding>> = {};
  for (const key of Object.keys(PAD_KEYS) as (keyof typeof PAD_KEYS)[]) {
    const { axis, button, inverted = false } = gamepad.mapping[key] ?? {};
    if (axis !== undefined) mapping[PAD_KEYS[key]] = { kind: 'axis', number: axis, inverted };
    if (button !== undefined) mapping[PAD_KEYS[key]] = { kind: 'button', number: button, inverted };
  }
  return mapping;
}

/**
 * What the hardware layer knows of a checked rig file, which lies in `folder`.
 * A program's own driver named "camera" takes the built-in one's place, and keeps its port or address.
 */
export function hardwareConfig(file: RigFile, folder = '.', ownCamera = false): HardwareConfig {
  const { thrusters, imu, tracker, position, battery, lock_led: led, gamepad } = file;
  const isBuiltIn = (type: string) => type === 'camera' && !ownCamera;
  const [biasX, biasY, biasZ] = imu.gyro_bias_dps;
  const compass = compassHardware(file, connection);
  return {
    board: {
      type: file.board.type,
      port: unlessAuto(file.board.port),
      loopHz: file.board.loop_hz,
      i2cKhz: file.board.i2c_khz,
      unusedPins: file.board.unused_pins,
    },
    escs: {
      kind: thrusters.kind,
      left: thrusters.left,
      right: thrusters.right,
      minUs: thrusters.min_us,
      stopUs: stopUs(thrusters),
      maxUs: thrusters.max_us,
      deadbandUs: thrusters.deadband_us,
      pulseHz: thrusters.pwm_hz,
    },
    pan: servoWiring(file.turret.pan),
    tilt: servoWiring(file.turret.tilt),
    killSwitch: file.kill_switch ?? null,
    battery: battery ? { channel: analogChannel(battery.pin), divider: battery.divider } : null,
    lockLed: led ? { redPin: led.red_pin ?? null, greenPin: led.green_pin ?? null } : null,
    sparePins: sparePins(file.spare_pins),
    imu:
      imu.type === 'none'
        ? null
        : {
            type: imu.type,
            connection: connection(imu),
            forward: imu.forward,
            up: imu.up,
            gyroBiasRadps: vec3([toRad(biasX), toRad(biasY), toRad(biasZ)]),
            ...(compass?.connection.kind === 'i2c' && { compass: compass.insideImu ? 'inside' : 'beside' }),
          },
    tracker:
      tracker.type === 'none'
        ? null
        : {
            type: tracker.type,
            connection: isBuiltIn(tracker.type)
              ? {
                  kind: 'camera',
                  camera: cameraSettings(
                    tracker,
                    { delayS: tracker.delay_s, markers: markers(file) },
                    folder,
                  ),
                }
              : connection(tracker),
            horizontalFovRad: toRad(tracker.horizontal_fov_deg),
            delayS: tracker.delay_s,
            algorithm: tracker.algorithm === 'tag' ? 'tag' : 'colour',
            markers: markers(file),
          },
    position: position
      ? {
          type: position.type,
          connection: isBuiltIn(position.type)
            ? { kind: 'camera', camera: overheadCamera(position, folder) }
            : connection(position),
          delayS: positionDelayS(position),
          configure: position.configure,
        }
      : null,
    compass,
    gamepad: {
      path: unlessAuto(gamepad.path),
      deadZone: gamepad.dead_zone,
      mapping: padMapping(file),
      mappedFor: gamepad.mapped_for?.toLowerCase() ?? null,
    },
    rc: file.rc ? rcHardware(file.rc, position !== undefined) : null,
  };
}
