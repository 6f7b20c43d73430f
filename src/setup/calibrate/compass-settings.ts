// Turns the ellipse that a compass traced into the keys of [compass].
import { inverse, Matrix } from 'ml-matrix';
import { CHIP_AXES } from '../../config/rig-names.js';
import { toDeg, toRad } from '../../control/math/scalar.js';
import { addScaled3, cross3, dot3, length3, scale3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import type { ChipAxis, CompassConfig } from '../../hardware/config.js';
import { rounded } from '../statistics.js';
import type { Ellipse } from './compass-fit.js';

// Near the magnetic equator the vertical field is too weak to show which way up the chip is.
const MIN_VERTICAL_UT = 15;

const triple = ({ x, y, z }: Vec3): number[] => [x, y, z];

function unit(axis: ChipAxis): Vec3 {
  const part = (name: string): number => (axis.endsWith(name) ? Number(`${axis.charAt(0)}1`) : 0);
  return { x: part('x'), y: part('y'), z: part('z') };
}

const nearestAxis = (way: Vec3, axes: readonly ChipAxis[] = CHIP_AXES): ChipAxis =>
  axes.reduce((best, axis) => (dot3(unit(axis), way) > dot3(unit(best), way) ? axis : best));

/**
 * Against the gyro, a chip that is upside down turns backwards just as a mirrored one does. The vertical field
 * tells them apart if it is known. If not, the rig file's `up` stands. Either gives the right heading on the level.
 */
function isMirrored(
  upIfSound: Vec3,
  centreUt: Vec3,
  known: CompassConfig,
  verticalUt: number | null,
): boolean {
  if (verticalUt !== null && Math.abs(verticalUt) > MIN_VERTICAL_UT)
    return dot3(centreUt, upIfSound) * verticalUt < 0;
  return dot3(upIfSound, unit(known.up)) < -Math.SQRT1_2;
}

/** `earthUt` is east, north and up; null if the place is not known. */
export function compassSettings(ellipse: Ellipse, known: CompassConfig, earthUt: Vec3 | null) {
  const { centreUt, northUt, westUt, radiusUt } = ellipse;
  // With the bow to the west, north lies to starboard.
  const [bow, port] = [scale3(northUt, 1 / radiusUt), scale3(westUt, -1 / radiusUt)];
  const upIfSound = scale3(cross3(bow, port), 1 / length3(cross3(bow, port)));
  const mirrored = isMirrored(upIfSound, centreUt, known, earthUt?.z ?? null);
  const sky = scale3(upIfSound, mirrored ? -1 : 1);

  const up = nearestAxis(sky);
  const forward = nearestAxis(
    bow,
    CHIP_AXES.filter((axis) => axis[1] !== up[1]),
  );
  const ahead = unit(forward);
  const left = scale3(cross3(unit(up), ahead), mirrored ? -1 : 1);
  // The angle that leaves the soft iron with no turn in it.
  const yawDeg = rounded(
    toDeg(Math.atan2(dot3(port, ahead) - dot3(bow, left), dot3(bow, ahead) + dot3(port, left))),
    1,
  );
  const [cos, sin] = [Math.cos(toRad(yawDeg)), Math.sin(toRad(yawDeg))];
  const mounted = [
    addScaled3(scale3(ahead, cos), left, -sin),
    addScaled3(scale3(ahead, sin), left, cos),
    unit(up),
  ];

  // A level turn cannot tell the craft's vertical field from the Earth's, so without the model that offset stays.
  const gain = earthUt ? radiusUt / Math.hypot(earthUt.x, earthUt.y) : 1;
  const verticalUt = earthUt ? gain * earthUt.z : dot3(centreUt, sky) - dot3(known.hardIronUt, sky);
  const columns = (vectors: Vec3[]): Matrix => new Matrix(vectors.map(triple)).transpose();
  const softIron = columns(mounted)
    .mmul(inverse(columns([bow, port, sky])))
    .div(gain);
  return {
    forward,
    up,
    yaw_deg: yawDeg,
    mirrored,
    hard_iron_ut: triple(addScaled3(centreUt, sky, -verticalUt)).map((ut) => rounded(ut, 1)),
    soft_iron: softIron.to2DArray().map((row) => row.map((value) => rounded(value, 3))),
  };
}
