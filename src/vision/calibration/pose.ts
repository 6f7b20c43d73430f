import { Matrix, solve } from 'ml-matrix';
import { addScaled3, cross3, dot3, length3, scale3, unit3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import { type Lens, pixelOf, rayOf } from '../lens.js';
import type { BoardView } from './board.js';

/** Where the board's middle is in the lens's axes, in cells, and unit vectors along its rows and down its columns. */
export interface BoardPose {
  readonly middle: Vec3;
  readonly across: Vec3;
  readonly down: Vec3;
}

export const POSE_UNKNOWNS = 6;
const LOST_PX = 1e4;

function squared(middle: Vec3, across: Vec3, down: Vec3): BoardPose {
  const first = unit3(across);
  return { middle, across: first, down: unit3(addScaled3(down, first, -dot3(down, first))) };
}

/** From the homography between the board and the rays to it. */
export function roughPose(lens: Lens, view: BoardView): BoardPose {
  const rows = view.flatMap(({ across, down, xPx, yPx }) => {
    const { x, y, z } = rayOf(lens, xPx, yPx);
    return [
      [x * across, x * down, x, 0, 0, 0, -y * across, -y * down, y],
      [0, 0, 0, x * across, x * down, x, -z * across, -z * down, z],
    ];
  });
  const solution = solve(
    new Matrix(rows.map((row) => row.slice(0, 8))),
    new Matrix(rows.map((row) => row.slice(8))),
  );
  const term = (index: number) => solution.get(index, 0);
  const across = { x: term(6), y: term(0), z: term(3) };
  const down = { x: term(7), y: term(1), z: term(4) };
  return squared(
    scale3({ x: 1, y: term(2), z: term(5) }, 2 / (length3(across) + length3(down))),
    across,
    down,
  );
}

/** After a small turn, and a shift in shares of the board's distance. */
export function movedPose({ middle, across, down }: BoardPose, step: readonly number[]): BoardPose {
  const [x = 0, y = 0, z = 0, ahead = 0, left = 0, up = 0] = step;
  const turn = (v: Vec3) => addScaled3(v, cross3({ x, y, z }, v), 1);
  return squared(addScaled3(middle, { x: ahead, y: left, z: up }, length3(middle)), turn(across), turn(down));
}

/** For each corner, how far right and down the lens would put it from where it was seen. */
export function errorsPx(lens: Lens, pose: BoardPose, view: BoardView): Float64Array {
  const errors = new Float64Array(2 * view.length);
  view.forEach(({ across, down, xPx, yPx }, index) => {
    const pixel = pixelOf(lens, addScaled3(addScaled3(pose.middle, pose.across, across), pose.down, down));
    errors[2 * index] = pixel ? pixel.xPx - xPx : LOST_PX;
    errors[2 * index + 1] = pixel ? pixel.yPx - yPx : LOST_PX;
  });
  return errors;
}
