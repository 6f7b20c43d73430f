import type { ControlConfig } from '../control/config.js';
import { cross3, dot3 } from '../control/math/space.js';
import { toRad } from '../control/math/scalar.js';
import type { CompassConfig, Connection } from '../hardware/config.js';
import { matchName } from './names.js';
import type { RigFile } from './rig-schema.js';
import { vec3 } from './sections/fields.js';
import { type Problem, problem, type ValidPart } from './toml.js';

// The rig file's [compass]: its checks, and what control and the hardware layer are told of it.

type Compass = NonNullable<RigFile['compass']>;

const IMU_THAT_HOLDS = { ak8963: 'mpu6050', bno055: 'bno055' };
const NO_SOFT_IRON: NonNullable<Compass['soft_iron']> = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
// A correction that shrinks the field's volume further than this leaves little but noise on one axis.
const MIN_DETERMINANT = 0.05;

const fitted = ({ compass }: RigFile): Compass | null =>
  compass && compass.type !== 'none' ? compass : null;
const declinationRad = ({ declination_deg: deg }: Compass): number | null =>
  deg === undefined ? null : toRad(deg);

function isInsideImu({ compass, imu }: ValidPart<RigFile>): boolean {
  return Object.entries(IMU_THAT_HOLDS).some(
    ([chip, holder]) =>
      matchName(compass?.type ?? '', [chip]) &&
      matchName(imu?.type ?? '', [holder]) &&
      // Two BNO055s at two addresses are two parts.
      (chip !== holder || (compass?.address ?? imu?.address) === (imu?.address ?? compass?.address)),
  );
}

function mounting(file: ValidPart<RigFile>): Pick<CompassConfig, 'forward' | 'up'> {
  const imu = isInsideImu(file) ? file.imu : undefined;
  return { forward: file.compass?.forward ?? imu?.forward ?? '+x', up: file.compass?.up ?? imu?.up ?? '+z' };
}

export function* checkCompass(file: ValidPart<RigFile>): Generator<Problem> {
  const { compass, imu, tracker } = file;
  if (!compass) return;
  const fix = 'Run "twinhelm calibrate compass" to find it.';
  const { forward, up } = mounting(file);
  if (forward[1] === up[1] && (compass.forward ?? compass.up)) {
    const message = `has "${forward}" as forward and "${up}" as up, but they must be two different axes. Give both keys.`;
    yield problem('compass', message);
  }
  if (compass.soft_iron) {
    const [a, b, c] = compass.soft_iron;
    if (!(dot3(vec3(a), cross3(vec3(b), vec3(c))) >= MIN_DETERMINANT))
      yield problem('compass.soft_iron', `would flatten or mirror the magnetic field. Remove it. ${fix}`);
  }
  const others = [isInsideImu(file) ? undefined : imu?.address, tracker?.address];
  if (compass.address !== undefined && others.includes(compass.address))
    yield problem(
      'compass.address',
      "is the same as another device's address. Give each device an address of its own.",
    );
}

export function compassControl(file: RigFile): ControlConfig['compass'] {
  const compass = fitted(file);
  return (
    compass && { calibrated: compass.hard_iron_ut !== undefined, declinationRad: declinationRad(compass) }
  );
}

export function compassHardware(
  file: RigFile,
  connect: (device: Compass) => Connection,
): CompassConfig | null {
  const compass = fitted(file);
  if (!compass) return null;
  const insideImu = isInsideImu(file);
  const [a, b, c] = compass.soft_iron ?? NO_SOFT_IRON;
  const sharedAddress = insideImu && compass.type === file.imu.type ? file.imu.address : undefined;
  return {
    type: compass.type,
    connection: connect({ ...compass, address: compass.address ?? sharedAddress }),
    insideImu,
    ...mounting(file),
    yawRad: toRad(compass.yaw_deg),
    mirrored: compass.mirrored,
    hardIronUt: vec3(compass.hard_iron_ut ?? [0, 0, 0]),
    softIron: [vec3(a), vec3(b), vec3(c)],
    declinationRad: declinationRad(compass),
  };
}
