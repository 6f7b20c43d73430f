// A tag's direction and range from its corners. However a square is tilted, one line through its centre is square to
// the line of sight and is not foreshortened. So the range follows from the most that the picture stretches the tag.
import { cross3, dot3, unit3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import type { Corners } from '../detection.js';
import type { Pixel } from '../frame.js';
import { anglesOf, type Lens, rayOf } from '../lens.js';
import { Homography } from './homography.js';

export function locateTag(lens: Lens, corners: Corners, sizeM: number) {
  const ray = ({ xPx, yPx }: Pixel): Vec3 => rayOf(lens, xPx, yPx);
  const [a, b, c, d] = [ray(corners[0]), ray(corners[1]), ray(corners[2]), ray(corners[3])];
  // The diagonals cross at the centre.
  const centre = unit3(cross3(cross3(a, c), cross3(b, d)));
  const left = unit3({ x: -centre.y, y: centre.x, z: 0 });
  const up = cross3(centre, left);
  // As a pinhole camera with a focal length of 1 would see it, if it were aimed at the centre.
  const faced = (corner: Vec3): Pixel => ({
    xPx: -dot3(corner, left) / dot3(corner, centre),
    yPx: -dot3(corner, up) / dot3(corner, centre),
  });
  const map = new Homography([faced(a), faced(b), faced(c), faced(d)]);
  const NUDGE = 1e-5;
  const across = map.at(0.5 + NUDGE, 0.5);
  const down = map.at(0.5, 0.5 + NUDGE);
  // The larger singular value of a 2x2 matrix.
  const stretch =
    (Math.hypot(across.xPx + down.yPx, across.yPx - down.xPx) +
      Math.hypot(across.xPx - down.yPx, across.yPx + down.xPx)) /
    (2 * NUDGE);
  return { ...anglesOf(centre), rangeM: sizeM / stretch };
}
