// As a level craft turns, its compass traces an ellipse. The centre is the hard iron and the shape the soft iron.
// With the gyro's angle for each point the fit is linear: field = centre + north * cos(heading) + west * sin(heading).
import { Matrix, solve } from 'ml-matrix';
import { toDeg, TURN_RAD } from '../../control/math/scalar.js';
import { cross3, dot3, length3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import type { CirclePoint } from './compass-circles.js';

/** In the compass's own axes. */
export interface Ellipse {
  readonly centreUt: Vec3;
  /** From the centre, with the bow to magnetic north, and to magnetic west. */
  readonly northUt: Vec3;
  readonly westUt: Vec3;
  /** Of a circle with the same area. */
  readonly radiusUt: number;
  /** The root mean square of the points' level distance from it, over the radius: about the error in heading. */
  readonly errorRad: number;
}

// An MPU-6050's scale may be 3% out, which over two circles is 22 degrees.
const GYRO_SCALES = Array.from({ length: 101 }, (_, step) => 0.9 + 0.002 * step);
// A lean that is smaller than this throughout says nothing, and must not be used to explain noise.
const LEAN_FLOOR_RAD = 0.005;
const SECTORS = 24;
const MIN_PER_SECTOR = 2;
// The level part of the Earth's field is above this everywhere but near the magnetic poles.
const MIN_RADIUS_UT = 4;
// Guesses. A steady hand in a clear place gives about 0.02, and a hull's own steel stretches the circle by a tenth.
const MAX_ERROR_RAD = 0.07;
const MAX_STRETCH = 1.6;

function fitWith(points: readonly CirclePoint[], startRad: number, gyroScale: number): Ellipse {
  const terms = new Matrix(
    points.map(({ turnRad, leanRad: lean }) => {
      const headingRad = startRad + turnRad / gyroScale;
      // A lean tips part of the vertical field into the ellipse's plane.
      return [1, Math.cos(headingRad), Math.sin(headingRad), lean.x, lean.y, lean.z];
    }),
  );
  const fields = new Matrix(points.map(({ fieldUt: { x, y, z } }) => [x, y, z]));
  const floor = points.length * LEAN_FLOOR_RAD ** 2;
  const normal = terms
    .transpose()
    .mmul(terms)
    .add(Matrix.diag([0, 0, 0, floor, floor, floor]));
  const weights = solve(normal, terms.transpose().mmul(fields), true);
  const rowOf = (matrix: Matrix, row: number): Vec3 => ({
    x: matrix.get(row, 0),
    y: matrix.get(row, 1),
    z: matrix.get(row, 2),
  });

  const [northUt, westUt] = [rowOf(weights, 1), rowOf(weights, 2)];
  const axis = cross3(northUt, westUt);
  const radiusUt = Math.sqrt(length3(axis));
  const misses = fields.sub(terms.mmul(weights));
  const squares = points.reduce((sum, _point, row) => {
    const miss = rowOf(misses, row);
    return sum + dot3(miss, miss) - dot3(miss, axis) ** 2 / dot3(axis, axis);
  }, 0);
  return {
    centreUt: rowOf(weights, 0),
    northUt,
    westUt,
    radiusUt,
    errorRad: Math.sqrt(squares / points.length) / radiusUt,
  };
}

/** The long axis over the short one. */
function stretchOf({ northUt, westUt, radiusUt }: Ellipse): number {
  const half = (dot3(northUt, northUt) + dot3(westUt, westUt)) / (2 * radiusUt ** 2);
  return half + Math.sqrt(Math.max(half ** 2 - 1, 0));
}

function coversTheCircle(points: readonly CirclePoint[]): boolean {
  const sectorOf = ({ turnRad }: CirclePoint): number =>
    Math.floor(SECTORS * (turnRad / TURN_RAD - Math.floor(turnRad / TURN_RAD)));
  const counts = Array.from(
    { length: SECTORS },
    (_, sector) => points.filter((point) => sectorOf(point) === sector).length,
  );
  return Math.min(...counts) >= MIN_PER_SECTOR;
}

/** `startRad` is how far left of magnetic north the bow began. A string says why there is no fit, and what to do. */
export function fitEllipse(points: readonly CirclePoint[], startRad: number): Ellipse | string {
  if (!coversTheCircle(points))
    return (
      'The craft was tilted or turned too fast for part of the circle. ' +
      'Keep the deck level, and take ten seconds or more over each circle.'
    );
  const best = GYRO_SCALES.map((scale) => fitWith(points, startRad, scale)).reduce((a, b) =>
    b.errorRad < a.errorRad ? b : a,
  );
  if (!(best.radiusUt >= MIN_RADIUS_UT))
    return 'The compass did not follow the turn. Check that it is fixed to the craft, and run `twinhelm calibrate imu`.';
  if (!(best.errorRad <= MAX_ERROR_RAD)) {
    return (
      `The compass disagrees with the gyro by ${Math.round(toDeg(best.errorRad))} degrees, and ` +
      `${Math.round(toDeg(MAX_ERROR_RAD))} is the limit. Move away from cars, railings and concrete ` +
      'with steel in it, put your phone down, and turn more evenly.'
    );
  }
  if (stretchOf(best) > MAX_STRETCH)
    return (
      `Iron on board stretches the magnetic field ${stretchOf(best).toFixed(1)} times. ` +
      'Move the compass away from motors and steel.'
    );
  return best;
}
